/* Bodies on the grid: where they are, and how they move. */
#ifndef BW_BODIES_H
#define BW_BODIES_H

#include "sim/models.h"

/* `parts` is as for bw_model_of. */
Shape bw_shape_in_cells(const bw_sim *sim, const bw_body *body, unsigned parts);

/* Shrinks or squares a shape, so that the cover of its soft edge adds up to its volume. */
void bw_match_volume(Shape *shape);

/* The cells that a shape can touch; with `faces`, also the faces of the far walls. */
bw_box bw_shape_bounds(const bw_sim *sim, const Shape *shape, bool faces);

/* The farthest that a part of a body within the domain goes, in cells, by moving, turning and growing. */
double bw_travel(const bw_sim *sim, const bw_body *from, const bw_body *to);

/* That move x `rate`, as velocities round a body in cells. */
Motion bw_motion_between(const bw_sim *sim, const Body *b, const bw_body *from, const bw_body *to, double rate);

bool bw_same_body(const bw_body *p, const bw_body *q);

static inline Vec bw_vec(const double v[3], double scale) {
    return (Vec){(float)(v[0] * scale), (float)(v[1] * scale), (float)(v[2] * scale)};
}

#endif
