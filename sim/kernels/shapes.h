/* The shapes of emitters, colliders and forces. Lengths are in cells. */
#ifndef BW_SHAPES_H
#define BW_SHAPES_H

#include "sim/kernels/models.h"

/* The values of bw_shape. */
#define SPHERE 0
#define BOX 1
#define CYLINDER 2
#define CAPSULE 3
#define TORUS 4
#define MESH 5
#define VOLUME 6
#define CLOUD 7

/* Cells cannot sample anything round that is thinner, so a square of the same area stands in for it. */
#define LEAST_ROUND 1.4f

/* The centre is a whole cell's low corner plus an offset, which keeps its precision on any grid. */
STRUCT(Body) {
    int shape;
    int cell[3];
    Vec offset;
    Vec extent; /* half the sides of the box round it */
    Vec axes[3];
};

STRUCT(Shape) {
    Body body;
    Model model; /* from MESH on */
};

/* The velocity in m/s at p in a body's frame is centre + p.x x slopes[0] + ..., and `morph` x its item's move. */
STRUCT(Motion) {
    Vec centre, slopes[3];
    float morph;
};

#ifdef KERNEL_BODIES

FN Vec turned_into(Body b, Vec v) { return vec(inner(v, b.axes[0]), inner(v, b.axes[1]), inner(v, b.axes[2])); }
FN Vec turned_out_of(Body b, Vec v) { return weighted(b.axes[0], b.axes[1], b.axes[2], v); }

/* A point measured from a cell's low corner, in the body's frame. */
FN Vec seen_from(Body b, Place at, Vec spot) {
    Vec cells = vec(to_float(at.x - b.cell[0]), to_float(at.y - b.cell[1]), to_float(at.z - b.cell[2]));
    return turned_into(b, plus(cells, minus(spot, b.offset)));
}

/* The middle of a cell, moved along an axis. */
FN Vec spot_along(int axis, float shift) {
    return vec(axis == 0 ? 0.5f + shift : 0.5f, axis == 1 ? 0.5f + shift : 0.5f, axis == 2 ? 0.5f + shift : 0.5f);
}

FN Vec velocity_of(Body b, Motion m, Vec p, Vec move) {
    return plus_scaled(plus(m.centre, weighted(m.slopes[0], m.slopes[1], m.slopes[2], p)), turned_out_of(b, move),
                       m.morph);
}

FN float off_axis(Vec p) { return sqrtf(p.x * p.x + p.z * p.z); }

/* Negative inside. From MESH on, to the box round it. */
FN float distance_to(int shape, Vec extent, Vec p) {
    if (shape == SPHERE)
        return norm(p) - extent.x;
    if (shape == CAPSULE)
        return norm(vec(p.x, larger(fabsf(p.y) - (extent.y - extent.x), 0.0f), p.z)) - extent.x;
    if (shape == TORUS)
        return norm(vec(off_axis(p) - (extent.x - extent.y), p.y, 0.0f)) - extent.y;
    Vec q = minus(vec(fabsf(p.x), fabsf(p.y), fabsf(p.z)), extent);
    if (shape == CYLINDER)
        q = vec(off_axis(p) - extent.x, q.y, -1e30f);
    return norm(vec(larger(q.x, 0.0f), larger(q.y, 0.0f), larger(q.z, 0.0f))) +
           smaller(larger(q.x, larger(q.y, q.z)), 0.0f);
}

FN float overlap(float p, float extent) { return larger(smaller(p + 0.5f, extent) - larger(p - 0.5f, -extent), 0.0f); }

/* How much of a cell-sized cube round a point is inside; and a hold that is 1 wherever the point is inside, fades
 * outside, and is 1 in some cell however small the body. */
STRUCT(Cover) { float share, hold; };

FN Cover primitive_cover(int shape, Vec e, Vec p) {
    if (shape == BOX) {
        Cover box = {1.0f, 1.0f};
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            box.share *= overlap(part(p, axis), part(e, axis));
            box.hold *= bounded(2.0f * (larger(part(e, axis), 0.5f) - fabsf(part(p, axis))) + 1.0f, 0.0f, 1.0f);
        }
        return box;
    }
    float away = distance_to(shape, e, p), slack = larger(0.7f - e.y, 0.0f);
    Cover c = {bounded(0.5f - away, 0.0f, 1.0f), bounded(1.0f - 2.0f * (away - slack), 0.0f, 1.0f)};
    if (shape == CYLINDER)
        c.share = overlap(p.y, e.y) * overlap(off_axis(p), e.x);
    if (shape == TORUS && e.y < LEAST_ROUND)
        c.share = overlap(p.y, e.y) * overlap(off_axis(p) - (e.x - e.y), e.y);
    return c;
}

FN Cover cloud_cover(Field atlas, Model m, Vec p) {
    Cover c = {0.0f, 0.0f};
    Vec own = scaled(p, 1.0f / m.scale);
    float reach = (m.radius + 1.0f) / m.scale;
    for (int node = leaf_near(atlas, m, 0, own, reach); node < m.node_count && (c.share < 1.0f || c.hold < 1.0f);
         node = leaf_near(atlas, m, node + 1, own, reach)) {
        Pair items = items_in(atlas, m, node);
        for (int k = items.first; k < items.second; k++) {
            Cover one = primitive_cover(m.radius < LEAST_ROUND ? BOX : SPHERE, thrice(m.radius),
                                        scaled(minus(own, corner_of(atlas, m, k)), m.scale));
            c.share = smaller(c.share + one.share, 1.0f);
            c.hold = larger(c.hold, one.hold);
        }
    }
    return c;
}

FN Cover cover_of(Field atlas, Shape s, Vec p) {
    if (s.body.shape < MESH)
        return primitive_cover(s.body.shape, s.body.extent, p);
    if (s.body.shape == CLOUD)
        return cloud_cover(atlas, s.model, p);
    float share = voxels_at(atlas, s.model, p);
    Cover c = {share, smaller(2.0f * share / s.model.peak, 1.0f)};
    return c;
}

#endif
#endif
