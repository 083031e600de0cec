/* The kernels of KERNEL_HEADER as GLSL, once the C preprocessor has run.
 * A shader is an API's memory.glsl, primitives.glsl, this, and the API's main.glsl. */
#define GLSL
#define KERNEL_BODIES
#define FN
#define KERNEL(name) void name##_body(int variant, Place at, name##_Args a, name##_Fields f)
#define REPORT(slot, value) report[slot] = (value)
#define Lanes vec4
#define Ints ivec4
#define Mask bvec4

#define sqrtf sqrt
#define floorf floor
#define fabsf abs
#define expf exp
#define powf pow
#define to_int int
#define to_float float
#define float_bits floatBitsToInt
#define bits_float intBitsToFloat

#define splat vec4
#define splat_int ivec4
#define bits_of floatBitsToInt
#define truncated ivec4
#define to_lanes vec4
#define magnitude abs
#define less lessThan
#define less_ints lessThan
#define some any
#define least min
#define most max
#define least_ints min
#define mad fma
#define root sqrt
#define rounded roundEven
#define inverse(v) (1.0f / (v))
#define quotient(p, q) int(uint(p) / uint(q))

#include "sim/kernels/range.h"
#include "glsl/tally.glsl"
#include KERNEL_HEADER

int lanes_of(int shape) { return shape == RUNS ? 4 : 1; }
