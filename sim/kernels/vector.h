/* Three floats. C has no operators for them. */
#ifndef BW_VECTOR_H
#define BW_VECTOR_H

#include "sim/kernels/common.h"

STRUCT(Vec) { float x, y, z; };

#ifdef KERNEL_BODIES

FN Vec vec(float x, float y, float z) {
    Vec v = {x, y, z};
    return v;
}

FN Vec thrice(float v) { return vec(v, v, v); }
FN Vec plus(Vec p, Vec q) { return vec(p.x + q.x, p.y + q.y, p.z + q.z); }
FN Vec minus(Vec p, Vec q) { return vec(p.x - q.x, p.y - q.y, p.z - q.z); }
FN Vec times(Vec p, Vec q) { return vec(p.x * q.x, p.y * q.y, p.z * q.z); }
FN Vec scaled(Vec v, float s) { return vec(v.x * s, v.y * s, v.z * s); }
FN Vec plus_scaled(Vec p, Vec q, float s) { return plus(p, scaled(q, s)); }
FN float inner(Vec p, Vec q) { return p.x * q.x + p.y * q.y + p.z * q.z; }
FN float norm(Vec v) { return sqrtf(inner(v, v)); }
FN Vec unit(Vec v) { return scaled(v, 1.0f / larger(norm(v), 1e-20f)); }
FN float part(Vec v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

#endif
#endif
