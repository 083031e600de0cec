// The primitives of the kernel subset that GLSL has no function for. An API's memory.glsl has those that they rest on.

struct Pair { int first, second; };

void put(Field f, int i, float v) { put_int(f, i, floatBitsToInt(v)); }
Pair get_pair(Field f, int i) { return Pair(get_int(f, 2 * i), get_int(f, 2 * i + 1)); }

ivec4 lane_numbers() { return ivec4(0, 1, 2, 3); }
bvec4 both(bvec4 p, bvec4 q) { return bvec4(ivec4(p) & ivec4(q)); }
vec4 pick(bvec4 m, vec4 p, vec4 q) { return mix(q, p, m); }
ivec4 pick_ints(bvec4 m, ivec4 p, ivec4 q) { return q + (p - q) * ivec4(m); }

vec4 gather(Field f, int i, ivec4 offsets) {
    ivec4 j = i + lane_numbers() + offsets;
    return vec4(get(f, j.x), get(f, j.y), get(f, j.z), get(f, j.w));
}

// dx is a constant.
vec4 load_beside(Field f, int i, int dx) {
    vec4 own = load(f, i), side = load(f, i + 4 * sign(dx));
    return dx == 0    ? own
           : dx == -2 ? vec4(side.zw, own.xy)
           : dx == -1 ? vec4(side.w, own.xyz)
           : dx == 1  ? vec4(own.yzw, side.x)
                      : vec4(own.zw, side.xy);
}

ivec4 load_bytes(Field f, int i) { return (ivec4(get_int(f, i >> 2)) >> 8 * lane_numbers()) & 255; }

vec4 load_towards(Field f, int i, int way) {
    vec4 own = load(f, i), side = load(f, i + 4 * way);
    return mix(vec4(own.yzw, side.x), vec4(side.w, own.xyz), bvec4(way < 0));
}

ivec4 load_bytes_towards(Field f, int i, int way) {
    ivec4 own = load_bytes(f, i);
    int side = get_byte(f, i + (way < 0 ? -1 : 4));
    return way < 0 ? ivec4(side, own.xyz) : ivec4(own.yzw, side);
}

// These choose values and not blocks, since a block's number must be the same in all invocations.
vec4 load_woven(Field red, Field black, int i, int parity, int dx) {
    vec4 v = vec4(load_two(red, i), load_two(black, i));
    v = mix(v.xzyw, v.zxwy, bvec4(parity != 0));
    return dx == 0  ? v
           : dx < 0 ? vec4(mix(get(black, i - 1), get(red, i - 1), parity != 0), v.xyz)
                    : vec4(v.yzw, mix(get(red, i + 2), get(black, i + 2), parity != 0));
}

void store_woven(Field red, Field black, int i, int parity, vec4 v) {
    v = mix(v.xzyw, v.ywxz, bvec4(parity != 0));
    store_two(red, i, v.xy);
    store_two(black, i, v.zw);
}
