/* Meshes, points and volumes, as they lie in the atlas: one array of words that every slab holds whole.
 *
 * Positions there are in the geometry's own units, about the centre of its box. Items, which are triangles or points,
 * hang in a tree of boxes in depth-first order. A walk needs no stack: it goes on to the next node, or past all of a
 * node's descendants. */
#ifndef BW_MODELS_H
#define BW_MODELS_H

#include "sim/kernels/vector.h"

/* A node's words: its low corner, its high one, the node after its descendants, and in a leaf its first item x 8 + how
 * many it has. */
#define NODE_WORDS 8
#define NODE_SKIP 6
#define NODE_ITEMS 7
#define LEAF_ITEMS 4

/* A normal is three numbers of 10 bits, with this for zero. */
#define NORMAL_ZERO 511

/* The peak of voxels that are all zero. */
#define LEAST_PEAK 1e-30f

/* Where the parts start in the atlas. One that is missing starts at 0. */
STRUCT(Model) {
    int nodes, node_count;
    int corners; /* three floats each; a triangle has three and a point one */
    int moves;   /* likewise, from each corner to its place in the next file of a sequence. The boxes hold both */
    int normals; /* a word for each corner */
    int voxels;  /* floats, X fastest, about a cell wide or wider, and zero all round. Their box has the same centre */
    int size[3];
    Vec per_cell;   /* voxels */
    float peak;     /* their largest value */
    float scale;    /* cells in a unit */
    float progress; /* towards the next file */
    float radius;   /* of each point, in cells */
};

#ifdef KERNEL_BODIES

FN Vec vec_at(Field f, int i) { return vec(get(f, i), get(f, i + 1), get(f, i + 2)); }
FN Vec crossed(Vec p, Vec q) { return vec(p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x); }

FN Vec move_of(Field atlas, Model m, int corner) {
    return m.moves == 0 ? thrice(0.0f) : vec_at(atlas, m.moves + 3 * corner);
}

FN Vec corner_of(Field atlas, Model m, int corner) {
    return plus_scaled(vec_at(atlas, m.corners + 3 * corner), move_of(atlas, m, corner), m.progress);
}

FN Vec normal_of(Field atlas, Model m, int corner) {
    int word = get_int(atlas, m.normals + corner);
    Vec n = vec(to_float(word & 1023), to_float((word >> 10) & 1023), to_float(word >> 20));
    return scaled(minus(n, thrice(to_float(NORMAL_ZERO))), 1.0f / NORMAL_ZERO);
}

/* The first leaf from `node` on whose box comes within `reach` of p along every axis, or node_count. */
FN int leaf_near(Field atlas, Model m, int node, Vec p, float reach) {
    while (node < m.node_count) {
        int i = m.nodes + NODE_WORDS * node;
        Vec under = minus(vec_at(atlas, i), p), over = minus(p, vec_at(atlas, i + 3));
        float gap = larger(larger(larger(under.x, over.x), larger(under.y, over.y)), larger(under.z, over.z));
        if (gap <= reach && get_int(atlas, i + NODE_ITEMS) != 0)
            break;
        node = gap <= reach ? node + 1 : get_int(atlas, i + NODE_SKIP);
    }
    return node;
}

/* A leaf's items run from `first` up to `second`. */
FN Pair items_in(Field atlas, Model m, int node) {
    int word = get_int(atlas, m.nodes + NODE_WORDS * node + NODE_ITEMS);
    Pair items = {word >> 3, (word >> 3) + (word & 7)};
    return items;
}

/* How far from p to q the origin's nearest point lies. */
FN float nearest_along(Vec p, Vec q) {
    Vec edge = minus(q, p);
    return bounded(-inner(p, edge) / larger(inner(edge, edge), 1e-30f), 0.0f, 1.0f);
}

FN Vec weighted(Vec p, Vec q, Vec r, Vec w) { return plus_scaled(plus_scaled(scaled(p, w.x), q, w.y), r, w.z); }

/* The weights of a triangle's point nearest to the origin. The triangle may have no area. */
FN Vec nearest_in_triangle(Vec p, Vec q, Vec r) {
    Vec n = crossed(minus(q, p), minus(r, p));
    Vec w =
        vec(inner(n, crossed(q, minus(r, q))), inner(n, crossed(r, minus(p, r))), inner(n, crossed(p, minus(q, p))));
    if (smaller(w.x, smaller(w.y, w.z)) > 1e-30f)
        return scaled(w, 1.0f / (w.x + w.y + w.z));
    float s = nearest_along(p, q), t = nearest_along(q, r), u = nearest_along(r, p);
    Vec first = vec(1.0f - s, s, 0.0f), second = vec(0.0f, 1.0f - t, t), third = vec(u, 0.0f, 1.0f - u);
    Vec best = norm(weighted(p, q, r, first)) < norm(weighted(p, q, r, second)) ? first : second;
    return norm(weighted(p, q, r, best)) < norm(weighted(p, q, r, third)) ? best : third;
}

/* Whether an item is near, and how that part of it moves on to the next file. */
STRUCT(Touch) {
    bool found;
    Vec move;
};

/* Of the first item within `reach` of p. Both are in cells. */
FN Touch touch_near(Field atlas, Model m, bool triangles, Vec p, float reach) {
    Touch touch = {false, thrice(0.0f)};
    Vec own = scaled(p, 1.0f / m.scale);
    for (int node = 0; !touch.found; node++) {
        node = leaf_near(atlas, m, node, own, reach / m.scale);
        if (node >= m.node_count)
            break;
        Pair items = items_in(atlas, m, node);
        for (int k = items.first; k < items.second && !touch.found; k++) {
            int i = triangles ? 3 * k : k, next = triangles ? 1 : 0;
            Vec q = scaled(minus(corner_of(atlas, m, i), own), m.scale);
            Vec r = scaled(minus(corner_of(atlas, m, i + next), own), m.scale);
            Vec s = scaled(minus(corner_of(atlas, m, i + 2 * next), own), m.scale);
            Vec w = triangles ? nearest_in_triangle(q, r, s) : vec(1.0f, 0.0f, 0.0f);
            touch.found = norm(weighted(q, r, s, w)) <= reach;
            if (touch.found)
                touch.move =
                    weighted(move_of(atlas, m, i), move_of(atlas, m, i + next), move_of(atlas, m, i + 2 * next), w);
        }
    }
    return touch;
}

/* Trilinear, at p in cells. */
FN float voxels_at(Field atlas, Model m, Vec p) {
    Vec last = vec(to_float(m.size[0] - 1), to_float(m.size[1] - 1), to_float(m.size[2] - 1));
    Vec c = plus_scaled(times(p, m.per_cell), last, 0.5f);
    if (!(c.x > 0.0f && c.y > 0.0f && c.z > 0.0f && c.x < last.x && c.y < last.y && c.z < last.z))
        return 0.0f;
    int x = to_int(c.x), y = to_int(c.y), z = to_int(c.z);
    Vec t = minus(c, vec(to_float(x), to_float(y), to_float(z)));
    float sum = 0.0f;
    UNROLL
    for (int k = 0; k < 4; k++) {
        int i = m.voxels + ((z + (k >> 1)) * m.size[1] + y + (k & 1)) * m.size[0] + x;
        float row = get(atlas, i) + t.x * (get(atlas, i + 1) - get(atlas, i));
        sum += row * ((k & 1) == 1 ? t.y : 1.0f - t.y) * (k >= 2 ? t.z : 1.0f - t.z);
    }
    return sum;
}

#endif
#endif
