/* How a kernel is declared. docs/architecture.md describes the subset of C that kernels are written in.
 *
 * A back end includes its dialect first, which defines KERNEL_BODIES. Host code includes no dialect and sees
 * only the declarations. */
#ifndef BW_KERNEL_H
#define BW_KERNEL_H

#include "sim/kernels/place.h"

#ifndef KERNEL_BODIES
typedef struct bw_array *Field;
#endif

#define KERNEL_MEMBER(access, name, reach) Field name;

/* Needs name_Args, a struct of ints and floats, and name_FIELDS(F), a list of F(access, name, reach). Access is
 * READ, WRITE, or GATHER for a field that a RUNS kernel reads in single words: lane by lane, or as bytes.
 * `tallies` has a bit for each slot that the kernel reports to. */
#ifdef GLSL
#define DECLARE(name, shape, tallies) \
    STRUCT(name##_Fields) { name##_FIELDS(KERNEL_MEMBER) }
#else
#define DECLARE(name, shape, tallies)                    \
    STRUCT(name##_Fields){name##_FIELDS(KERNEL_MEMBER)}; \
    enum { name##_SHAPE = shape, name##_TALLIES = tallies }
#endif

/* A kernel list has K(name, variants); each variant is compiled apart, with `variant` as a constant. */
#define VARIANTS_1(DO, name) DO(name, 0)
#define VARIANTS_2(DO, name) VARIANTS_1(DO, name) DO(name, 1)
#define VARIANTS_3(DO, name) VARIANTS_2(DO, name) DO(name, 2)
#define VARIANTS_4(DO, name) VARIANTS_3(DO, name) DO(name, 3)
#define VARIANTS_7(DO, name) VARIANTS_4(DO, name) DO(name, 4) DO(name, 5) DO(name, 6)

#endif
