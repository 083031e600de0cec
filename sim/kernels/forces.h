/* Buoyancy, weight and vorticity confinement (Fedkiw, Stam and Jensen 2001). */
#include "sim/kernels/common.h"

/* Vorticity x cell size at cell centres, and its length; zero beside walls, where it has no central difference. */
STRUCT(curl_Args) { int unused; };
#define curl_FIELDS(F)     \
    F(WRITE, curl_x, HERE) \
    F(WRITE, curl_y, HERE) \
    F(WRITE, curl_z, HERE) \
    F(WRITE, swirl, HERE)  \
    F(READ, u, NEAR)       \
    F(READ, v, NEAR)       \
    F(READ, w, NEAR)       \
    F(READ, kinds, HERE)
DECLARE(curl, RUNS, 0);

/* Variant 1 has confinement. The factors include the length of the step. */
STRUCT(accelerate_Args) {
    float lift, sink, confinement;
    float outside[3];
};
#define accelerate_FIELDS(F)   \
    F(WRITE, new_u, HERE)      \
    F(WRITE, new_v, HERE)      \
    F(WRITE, new_w, HERE)      \
    F(READ, u, HERE)           \
    F(READ, v, HERE)           \
    F(READ, w, HERE)           \
    F(READ, density, FLAT)     \
    F(READ, temperature, FLAT) \
    F(READ, curl_x, NEAR)      \
    F(READ, curl_y, NEAR)      \
    F(READ, curl_z, FLAT)      \
    F(READ, swirl, NEAR)       \
    F(READ, kinds, HERE)
DECLARE(accelerate, RUNS, 0);

#ifdef KERNEL_BODIES

/* The central difference along `axis` of the mean of a run and the one `k` cells along `across`. */
FN Lanes shear(Field f, Place at, int axis, int across, int k) {
    return 0.25f * ((along(f, at, axis, 1) - along(f, at, axis, -1)) +
                    (diagonal(f, at, axis, 1, across, k) - diagonal(f, at, axis, -1, across, k)));
}

FN Lanes length_of(Lanes x, Lanes y, Lanes z) { return root(mad(x, x, mad(y, y, z * z))); }

KERNEL(curl) {
    expect(f.u, at);
    expect(f.v, at);
    expect(f.w, at);
    expect_bytes(f.kinds, at);
    Mask inner = has(load_bytes(f.kinds, at.i), INNER);
    Lanes x = only(inner, shear(f.w, at, 1, 2, 1) - shear(f.v, at, 2, 1, 1));
    Lanes y = only(inner, shear(f.u, at, 2, 0, 1) - shear(f.w, at, 0, 2, 1));
    Lanes z = only(inner, shear(f.v, at, 0, 1, 1) - shear(f.u, at, 1, 0, 1));
    store(f.curl_x, at.i, x);
    store(f.curl_y, at.i, y);
    store(f.curl_z, at.i, z);
    store(f.swirl, at.i, length_of(x, y, z));
}

/* This face's component of N x curl, N being the way in which the swirl grows. */
FN Lanes confinement(accelerate_Fields f, Place at, int face) {
    int p = (face + 1) % 3, q = (face + 2) % 3;
    Lanes grow_p = shear(f.swirl, at, p, face, -1), grow_q = shear(f.swirl, at, q, face, -1);
    Lanes growth = length_of(load(f.swirl, at.i) - along(f.swirl, at, face, -1), grow_p, grow_q);
    Lanes curl_p = at_face(component(f.curl_x, f.curl_y, f.curl_z, p), at, face);
    Lanes curl_q = at_face(component(f.curl_x, f.curl_y, f.curl_z, q), at, face);
    return (grow_p * curl_q - grow_q * curl_p) * inverse(growth + 1e-12f);
}

KERNEL(accelerate) {
    Ints kinds = load_bytes(f.kinds, at.i);
    Lanes u = load(f.u, at.i), w = load(f.w, at.i);
    Lanes v = load(f.v, at.i) + (a.lift * at_face(f.temperature, at, 1) - a.sink * at_face(f.density, at, 1));
    if (variant == 1) {
        u = mad(splat(a.confinement), confinement(f, at, 0), u);
        v = mad(splat(a.confinement), confinement(f, at, 1), v);
        w = mad(splat(a.confinement), confinement(f, at, 2), w);
    }
    u = on_faces(kinds, 0, u, a.outside[0], load(f.u, at.i));
    v = on_faces(kinds, 1, v, a.outside[1], load(f.v, at.i));
    w = on_faces(kinds, 2, w, a.outside[2], load(f.w, at.i));
    store(f.new_u, at.i, u);
    store(f.new_v, at.i, v);
    store(f.new_w, at.i, w);
}

#endif
