// The primitives of the kernel subset that GLSL has no function for.

// A bw_range, and from START_WORD on the byte at which each field's index 0 lies.
layout(location = 0) uniform ivec4 launch[LAUNCH_QUADS];
#define LAUNCH(word) launch[(word) >> 2][(word) & 3]
#define START(f) LAUNCH(START_WORD + f)

vec4 report[TALLY_SLOTS];

// A block has one type, and a run's loads must be 16 bytes wide.
#if SHAPE == RUNS
layout(std430, binding = 1) buffer Block { ivec4 quad[]; } blocks[FIELD_COUNT];
#define WORD(f, w) blocks[f].quad[(w) >> 2][(w) & 3]
#define QUAD(f, w) blocks[f].quad[(w) >> 2]
#else
layout(std430, binding = 1) buffer Block { int word[]; } blocks[FIELD_COUNT];
#define WORD(f, w) blocks[f].word[w]
#endif

// One cell

struct Pair { int first, second; };

int word_of(int f, int i) { return (START(f) >> 2) + i; }
int get_int(int f, int i) { return WORD(f, word_of(f, i)); }
void put_int(int f, int i, int v) { WORD(f, word_of(f, i)) = v; }
float get(int f, int i) { return intBitsToFloat(get_int(f, i)); }
void put(int f, int i, float v) { put_int(f, i, floatBitsToInt(v)); }
int get_byte(int f, int i) { return (get_int(f, i >> 2) >> 8 * (i & 3)) & 255; }
Pair get_pair(int f, int i) { return Pair(get_int(f, 2 * i), get_int(f, 2 * i + 1)); }

// Four invocations share a word.
void put_byte(int f, int i, int v) {
#if SHAPE != RUNS
    atomicAnd(WORD(f, word_of(f, i >> 2)), ~(255 << 8 * (i & 3)));
    atomicOr(WORD(f, word_of(f, i >> 2)), v << 8 * (i & 3));
#endif
}

// A run of cells. Kernels of other shapes only have to parse these.

#if SHAPE == RUNS
vec4 load(int f, int i) { return intBitsToFloat(QUAD(f, word_of(f, i))); }
void store(int f, int i, vec4 v) { QUAD(f, word_of(f, i)) = floatBitsToInt(v); }

void store_two(int f, int i, vec2 v) {
    int w = word_of(f, i);
    if ((w & 2) == 0)
        QUAD(f, w).xy = floatBitsToInt(v);
    else
        QUAD(f, w).zw = floatBitsToInt(v);
}
#else
vec4 load(int f, int i) { return vec4(0); }
void store(int f, int i, vec4 v) {}
void store_two(int f, int i, vec2 v) {}
#endif

ivec4 lane_numbers() { return ivec4(0, 1, 2, 3); }
bvec4 both(bvec4 p, bvec4 q) { return bvec4(p.x && q.x, p.y && q.y, p.z && q.z, p.w && q.w); }
vec4 pick(bvec4 m, vec4 p, vec4 q) { return vec4(m.x ? p.x : q.x, m.y ? p.y : q.y, m.z ? p.z : q.z, m.w ? p.w : q.w); }
ivec4 pick_ints(bvec4 m, ivec4 p, ivec4 q) {
    return ivec4(m.x ? p.x : q.x, m.y ? p.y : q.y, m.z ? p.z : q.z, m.w ? p.w : q.w);
}

vec4 gather(int f, int i, ivec4 offsets) {
    ivec4 j = i + lane_numbers() + offsets;
    return vec4(get(f, j.x), get(f, j.y), get(f, j.z), get(f, j.w));
}

vec4 load_beside(int f, int i, int dx) {
    vec4 own = load(f, i);
    if (dx == 0)
        return own;
    vec4 side = load(f, dx < 0 ? i - 4 : i + 4);
    return dx == -2   ? vec4(side.zw, own.xy)
           : dx == -1 ? vec4(side.w, own.xyz)
           : dx == 1  ? vec4(own.yzw, side.x)
                      : vec4(own.zw, side.xy);
}

ivec4 load_bytes(int f, int i) { return (ivec4(get_int(f, i >> 2)) >> 8 * lane_numbers()) & 255; }

ivec4 load_bytes_beside(int f, int i, int dx) {
    ivec4 own = load_bytes(f, i);
    return dx < 0 ? ivec4(get_byte(f, i - 1), own.xyz) : dx > 0 ? ivec4(own.yzw, get_byte(f, i + 4)) : own;
}

vec2 load_two(int f, int i) {
    vec4 quad = load(f, i);
    return (word_of(f, i) & 2) == 0 ? quad.xy : quad.zw;
}

// These choose values and not blocks, since a block's number must be the same in all invocations.
vec4 load_woven(int red, int black, int i, int parity, int dx) {
    vec2 reds = load_two(red, i), blacks = load_two(black, i);
    vec4 v = parity == 0 ? vec4(reds, blacks).xzyw : vec4(blacks, reds).xzyw;
    if (dx < 0)
        return vec4(parity == 0 ? get(black, i - 1) : get(red, i - 1), v.xyz);
    return dx > 0 ? vec4(v.yzw, parity == 0 ? get(red, i + 2) : get(black, i + 2)) : v;
}

void store_woven(int red, int black, int i, int parity, vec4 v) {
    store_two(red, i, parity == 0 ? v.xz : v.yw);
    store_two(black, i, parity == 0 ? v.yw : v.xz);
}
