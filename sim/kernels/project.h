/* Between the velocity, on the launch's grid, and the pressure, on the other: the finest chequerboard. */
#include "sim/kernels/board.h"

/* The pressure's source is -scale x each cell's outflow. In variant 1, here and in `measure`, that is less the
 * expansion: the outflow aimed for. Reports |source|^2, the largest speed, and the largest expansion. */
STRUCT(diverge_Args) { float scale; };
#define diverge_FIELDS(F)    \
    F(WRITE, red, HERE)      \
    F(WRITE, black, HERE)    \
    F(READ, u, FLAT)         \
    F(READ, v, FLAT)         \
    F(READ, w, NEAR)         \
    F(READ, expansion, HERE) \
    F(READ, kinds, HERE)
DECLARE(diverge, RUNS, SLOT(SUM_A) | SLOT(PEAK_A) | SLOT(PEAK_B));

/* Subtracts scale x the pressure's gradient, and reports the largest speed. */
STRUCT(project_Args) { float scale; };
#define project_FIELDS(F) \
    F(WRITE, u, EDITED)   \
    F(WRITE, v, EDITED)   \
    F(WRITE, w, EDITED)   \
    F(READ, red, NEAR)    \
    F(READ, black, NEAR)  \
    F(READ, kinds, HERE)
DECLARE(project, RUNS, SLOT(PEAK_A));

/* Projects likewise, but keeps only the mirror images of `carried` and `flow` in the result (Narain, Zehnder and
 * Thomaszewski 2019): the velocity to advect next, and the flow that carries it, whose largest speed it reports. */
STRUCT(mirror_Args) { float scale; };
#define mirror_FIELDS(F)        \
    F(WRITE, carried_u, EDITED) \
    F(WRITE, carried_v, EDITED) \
    F(WRITE, carried_w, EDITED) \
    F(WRITE, flow_u, EDITED)    \
    F(WRITE, flow_v, EDITED)    \
    F(WRITE, flow_w, EDITED)    \
    F(READ, u, HERE)            \
    F(READ, v, HERE)            \
    F(READ, w, HERE)            \
    F(READ, red, NEAR)          \
    F(READ, black, NEAR)        \
    F(READ, kinds, HERE)
DECLARE(mirror, RUNS, SLOT(PEAK_A));

/* Reports the sum of density, of outflow squared and of energy, and the largest speed, density and |temperature|.
 */
STRUCT(measure_Args) { int unused; };
#define measure_FIELDS(F)      \
    F(READ, u, FLAT)           \
    F(READ, v, FLAT)           \
    F(READ, w, NEAR)           \
    F(READ, density, HERE)     \
    F(READ, temperature, HERE) \
    F(READ, expansion, HERE)   \
    F(READ, kinds, HERE)
DECLARE(measure, RUNS, SLOT(TALLY_SLOTS) - 1);

/* Reports the number of fluid cells, and a field's largest magnitude in them. */
STRUCT(survey_Args) { int unused; };
#define survey_FIELDS(F)  \
    F(READ, values, HERE) \
    F(READ, kinds, HERE)
DECLARE(survey, RUNS, SLOT(SUM_A) | SLOT(PEAK_A));

#ifdef KERNEL_BODIES

STRUCT(Faces) { Lanes u, v, w; };

FN Lanes outflow(Field u, Field v, Field w, Place at, Ints kinds, Lanes aim) {
    return only(has(kinds, FLUID), stretch(u, at, 0) + stretch(v, at, 1) + stretch(w, at, 2) - aim);
}

FN Lanes both_squares(Field f, Place at, int axis) {
    Lanes low = load(f, at.i), high = along(f, at, axis, 1);
    return mad(low, low, high * high);
}

FN Faces faces_at(Field u, Field v, Field w, int i) {
    Faces s = {load(u, i), load(v, i), load(w, i)};
    return s;
}

FN void store_faces(Field u, Field v, Field w, int i, Faces s) {
    store(u, i, s.u);
    store(v, i, s.v);
    store(w, i, s.w);
}

FN Faces where_live(Ints kinds, Faces yes, Faces no) {
    Faces s = {pick(has(kinds, LIVE_FACE), yes.u, no.u), pick(has(kinds, LIVE_FACE << 1), yes.v, no.v),
               pick(has(kinds, LIVE_FACE << 2), yes.w, no.w)};
    return s;
}

FN Lanes fastest(Ints kinds, Faces s) {
    Faces still = {zeros(), zeros(), zeros()};
    s = where_live(kinds, s, still);
    return most(most(magnitude(s.u), magnitude(s.v)), magnitude(s.w));
}

FN Faces projected(Faces s, Field red, Field black, Place at, Ints kinds, float scale) {
    int i = index_of(at.other, at.x >> 1, at.y, at.z), parity = colour_of(0, at.y, at.z);
    Lanes p = load_woven(red, black, i, parity, 0);
    Faces next = {mad(splat(scale), load_woven(red, black, i, parity, -1) - p, s.u),
                  mad(splat(scale), load_woven(red, black, i - at.other.pitch, 1 - parity, 0) - p, s.v),
                  mad(splat(scale), load_woven(red, black, i - at.other.plane, 1 - parity, 0) - p, s.w)};
    return where_live(kinds, next, s);
}

FN Faces mirrored(Faces s, Faces centre) {
    Faces image = {centre.u + (centre.u - s.u), centre.v + (centre.v - s.v), centre.w + (centre.w - s.w)};
    return image;
}

KERNEL(diverge) {
    Ints kinds = load_bytes(f.kinds, at.i);
    Lanes aim = variant == 1 ? only(has(kinds, FLUID), load(f.expansion, at.i)) : zeros();
    Lanes source = -a.scale * outflow(f.u, f.v, f.w, at, kinds, aim);
    REPORT(PEAK_B, aim);
    REPORT(SUM_A, source * source);
    REPORT(PEAK_A, fastest(kinds, faces_at(f.u, f.v, f.w, at.i)));
    store_woven(f.red, f.black, index_of(at.other, at.x >> 1, at.y, at.z), colour_of(0, at.y, at.z), source);
}

KERNEL(project) {
    Ints kinds = load_bytes(f.kinds, at.i);
    Faces s = projected(faces_at(f.u, f.v, f.w, at.i), f.red, f.black, at, kinds, a.scale);
    REPORT(PEAK_A, fastest(kinds, s));
    store_faces(f.u, f.v, f.w, at.i, s);
}

KERNEL(mirror) {
    Ints kinds = load_bytes(f.kinds, at.i);
    Faces s = projected(faces_at(f.u, f.v, f.w, at.i), f.red, f.black, at, kinds, a.scale);
    Faces carried = mirrored(faces_at(f.carried_u, f.carried_v, f.carried_w, at.i), s);
    Faces flow = mirrored(faces_at(f.flow_u, f.flow_v, f.flow_w, at.i), s);
    REPORT(PEAK_A, fastest(kinds, flow));
    store_faces(f.carried_u, f.carried_v, f.carried_w, at.i, carried);
    store_faces(f.flow_u, f.flow_v, f.flow_w, at.i, flow);
}

KERNEL(measure) {
    Ints kinds = load_bytes(f.kinds, at.i);
    Mask fluid = has(kinds, FLUID);
    Lanes loss = outflow(f.u, f.v, f.w, at, kinds, variant == 1 ? load(f.expansion, at.i) : zeros());
    Lanes density = only(fluid, load(f.density, at.i));
    REPORT(SUM_A, density);
    REPORT(SUM_B, loss * loss);
    REPORT(SUM_C,
           only(fluid, 0.25f * (both_squares(f.u, at, 0) + both_squares(f.v, at, 1) + both_squares(f.w, at, 2))));
    REPORT(PEAK_A, fastest(kinds, faces_at(f.u, f.v, f.w, at.i)));
    REPORT(PEAK_B, density);
    REPORT(PEAK_C, only(fluid, load(f.temperature, at.i)));
}

KERNEL(survey) {
    Mask fluid = has(load_bytes(f.kinds, at.i), FLUID);
    REPORT(SUM_A, only(fluid, splat(1.0f)));
    REPORT(PEAK_A, only(fluid, load(f.values, at.i)));
}

#endif
