// Loads and stores. A field is the number of a storage block.
#define Field int
#define UNROLL
#define expect(f, at)
#define expect_bytes(f, at)

// A Range, and from START_WORD on the byte at which each field's index 0 lies.
layout(location = 0) uniform ivec4 launch[LAUNCH_QUADS];
#define LAUNCH(word) launch[(word) >> 2][(word) & 3]
#define START(f) LAUNCH(START_WORD + f)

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

int get_byte(int f, int i) { return (get_int(f, i >> 2) >> 8 * (i & 3)) & 255; }
