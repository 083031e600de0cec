// Loads and stores. A field is a device address.
#define Field int64_t
#define UNROLL [[unroll]]
#define expect(f, at)
#define expect_bytes(f, at)

layout(buffer_reference, buffer_reference_align = 16) buffer Quad { vec4 value; };
layout(buffer_reference, buffer_reference_align = 8) buffer Two { vec2 value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Word { int value; };
layout(buffer_reference, buffer_reference_align = 1) buffer Byte { uint8_t value; };

#define AT(Type, f, i, bytes) Type(uint64_t(f + int64_t(i) * bytes)).value

vec4 load(Field f, int i) { return AT(Quad, f, i, 4); }
void store(Field f, int i, vec4 v) { AT(Quad, f, i, 4) = v; }
vec2 load_two(Field f, int i) { return AT(Two, f, i, 4); }
void store_two(Field f, int i, vec2 v) { AT(Two, f, i, 4) = v; }
int get_int(Field f, int i) { return AT(Word, f, i, 4); }
void put_int(Field f, int i, int v) { AT(Word, f, i, 4) = v; }
float get(Field f, int i) { return intBitsToFloat(get_int(f, i)); }
int get_byte(Field f, int i) { return int(uint(AT(Byte, f, i, 1))); }
void put_byte(Field f, int i, int v) { AT(Byte, f, i, 1) = uint8_t(uint(v)); }
