// The primitives of the kernel subset that GLSL has no function for.

// A Range, and from START_WORD on the byte at which each field's index 0 lies.
layout(location = 0) uniform ivec4 launch[LAUNCH_QUADS];
#define LAUNCH(word) launch[(word) >> 2][(word) & 3]
#define START(f) LAUNCH(START_WORD + f)

vec4 report[TALLY_SLOTS];

struct Pair { int first, second; };

int word_of(int f, int i) { return (START(f) >> 2) + i; }

// A block has one type, and a run's loads must be 16 bytes wide. Each shape's kernels only have to parse the other's
// stores. Values are chosen with mix: branches, early returns and variable subscripts of vectors all cost dearly.
#if SHAPE == RUNS
layout(std430, binding = 1) buffer Block { vec4 quad[]; } blocks[FIELD_COUNT];

vec4 load(int f, int i) { return blocks[f].quad[word_of(f, i) >> 2]; }
void store(int f, int i, vec4 v) { blocks[f].quad[word_of(f, i) >> 2] = v; }

vec2 load_two(int f, int i) {
    vec4 quad = load(f, i);
    return mix(quad.xy, quad.zw, bvec2((word_of(f, i) & 2) != 0));
}

void store_two(int f, int i, vec2 v) {
    int w = word_of(f, i);
    if ((w & 2) == 0)
        blocks[f].quad[w >> 2].xy = v;
    else
        blocks[f].quad[w >> 2].zw = v;
}

float get_from_quad(int f, int i) {
    vec2 two = load_two(f, i);
    return mix(two.x, two.y, (word_of(f, i) & 1) != 0);
}

#if WORD_BLOCKS > 0
layout(std430, binding = FIRST_WORD_BLOCK) readonly buffer Words { float word[]; } words[WORD_BLOCKS];

float get(int f, int i) {
    int block = min(bitCount(GATHERED & ((1 << f) - 1)), WORD_BLOCKS - 1);
    return (GATHERED >> f & 1) != 0 ? words[block].word[word_of(f, i)] : get_from_quad(f, i);
}
#else
float get(int f, int i) { return get_from_quad(f, i); }
#endif

int get_int(int f, int i) { return floatBitsToInt(get(f, i)); }
void put_int(int f, int i, int v) {}
void put_byte(int f, int i, int v) {}
#else
layout(std430, binding = 1) buffer Block { int word[]; } blocks[FIELD_COUNT];

int get_int(int f, int i) { return blocks[f].word[word_of(f, i)]; }
void put_int(int f, int i, int v) { blocks[f].word[word_of(f, i)] = v; }
float get(int f, int i) { return intBitsToFloat(get_int(f, i)); }

// Four invocations share a word.
void put_byte(int f, int i, int v) {
    atomicAnd(blocks[f].word[word_of(f, i >> 2)], ~(255 << 8 * (i & 3)));
    atomicOr(blocks[f].word[word_of(f, i >> 2)], v << 8 * (i & 3));
}

vec4 load(int f, int i) { return vec4(0); }
vec2 load_two(int f, int i) { return vec2(0); }
void store(int f, int i, vec4 v) {}
void store_two(int f, int i, vec2 v) {}
#endif

void put(int f, int i, float v) { put_int(f, i, floatBitsToInt(v)); }
int get_byte(int f, int i) { return (get_int(f, i >> 2) >> 8 * (i & 3)) & 255; }
Pair get_pair(int f, int i) { return Pair(get_int(f, 2 * i), get_int(f, 2 * i + 1)); }

ivec4 lane_numbers() { return ivec4(0, 1, 2, 3); }
bvec4 both(bvec4 p, bvec4 q) { return bvec4(ivec4(p) & ivec4(q)); }
vec4 pick(bvec4 m, vec4 p, vec4 q) { return mix(q, p, m); }
ivec4 pick_ints(bvec4 m, ivec4 p, ivec4 q) { return q + (p - q) * ivec4(m); }

vec4 gather(int f, int i, ivec4 offsets) {
    ivec4 j = i + lane_numbers() + offsets;
    return vec4(get(f, j.x), get(f, j.y), get(f, j.z), get(f, j.w));
}

// dx is a constant.
vec4 load_beside(int f, int i, int dx) {
    vec4 own = load(f, i), side = load(f, i + 4 * sign(dx));
    return dx == 0    ? own
           : dx == -2 ? vec4(side.zw, own.xy)
           : dx == -1 ? vec4(side.w, own.xyz)
           : dx == 1  ? vec4(own.yzw, side.x)
                      : vec4(own.zw, side.xy);
}

ivec4 load_bytes(int f, int i) { return (ivec4(get_int(f, i >> 2)) >> 8 * lane_numbers()) & 255; }

vec4 load_towards(int f, int i, int way) {
    vec4 own = load(f, i), side = load(f, i + 4 * way);
    return mix(vec4(own.yzw, side.x), vec4(side.w, own.xyz), bvec4(way < 0));
}

ivec4 load_bytes_towards(int f, int i, int way) {
    ivec4 own = load_bytes(f, i);
    int side = get_byte(f, i + (way < 0 ? -1 : 4));
    return way < 0 ? ivec4(side, own.xyz) : ivec4(own.yzw, side);
}

// These choose values and not blocks, since a block's number must be the same in all invocations.
vec4 load_woven(int red, int black, int i, int parity, int dx) {
    vec4 v = vec4(load_two(red, i), load_two(black, i));
    v = mix(v.xzyw, v.zxwy, bvec4(parity != 0));
    return dx == 0  ? v
           : dx < 0 ? vec4(mix(get(black, i - 1), get(red, i - 1), parity != 0), v.xyz)
                    : vec4(v.yzw, mix(get(red, i + 2), get(black, i + 2), parity != 0));
}

void store_woven(int red, int black, int i, int parity, vec4 v) {
    v = mix(v.xzyw, v.ywxz, bvec4(parity != 0));
    store_two(red, i, v.xy);
    store_two(black, i, v.zw);
}
