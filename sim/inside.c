/* A voxel is inside if no path leads to it from outside, or if most of the three lines through it have crossed the mesh
 * an odd number of times. A line through a hole ends odd, and has no vote. */
#include "sim/inside.h"

#include <math.h>
#include <stdlib.h>

/* A voxel's bits. The first two are shifted by the axis. */
enum { ODD = 1, CROSSED = 8 /* on the way from the voxel below */, REACHED = 64 };

typedef struct Lattice {
    int size[3], stride[3];
    uint8_t *bits;
} Lattice;

/* Off any vertex or edge that a modeller would place. */
static const double nudge[3] = {1.414213562e-5, 1.732050808e-5, 2.236067977e-5};

/* Voxel centres are at whole numbers. */
static void cross_lines(const Lattice *l, double corners[3][3], int axis) {
    int across[2] = {(axis + 1) % 3, (axis + 2) % 3}, first[2], last[2];
    for (int k = 0; k < 2; k++) {
        double p = corners[0][across[k]], q = corners[1][across[k]], r = corners[2][across[k]];
        first[k] = (int)(p < q && p < r ? p : q < r ? q : r) + 1;
        last[k] = (int)(p > q && p > r ? p : q > r ? q : r);
    }
    for (int j = first[1]; j <= last[1]; j++)
        for (int i = first[0]; i <= last[0]; i++) {
            double sum = 0, depth = 0;
            int positive = 0;
            for (int k = 0; k < 3; k++) {
                /* Two triangles get exactly opposite areas from the edge between them, so none leaks. */
                const double *p = corners[(k + 1) % 3], *q = corners[(k + 2) % 3];
                double area = (p[across[0]] - i) * (q[across[1]] - j) - (p[across[1]] - j) * (q[across[0]] - i);
                positive += (area > 0) - (area < 0);
                sum += area;
                depth += area * corners[k][axis];
            }
            if (abs(positive) < 3)
                continue;
            uint8_t *bits = &l->bits[((int)(depth / sum) + 1) * l->stride[axis] + i * l->stride[across[0]] +
                                     j * l->stride[across[1]]];
            *bits = (*bits ^ ODD << axis) | CROSSED << axis;
        }
}

static void cross_mesh(const Lattice *l, const bw_model *mesh) {
    double scale[3], corners[3][3];
    for (int axis = 0; axis < 3; axis++)
        scale[axis] = (l->size[axis] - 2) / fmax(mesh->high[axis] - mesh->low[axis], 1e-30);
    for (const float *p = mesh->positions; p < mesh->positions + (size_t)9 * mesh->count; p += 9) {
        for (int k = 0; k < 9; k++)
            corners[k / 3][k % 3] = (p[k] - mesh->low[k % 3]) * scale[k % 3] + 0.5 + nudge[k % 3];
        for (int axis = 0; axis < 3; axis++)
            cross_lines(l, corners, axis);
    }
}

/* Marks the open stretch of a row round `seed`, and pushes one voxel of each stretch that it opens on to. */
static int *flood_row(const Lattice *l, int seed, int *top) {
    uint8_t *bits = l->bits;
    int row = seed - seed % l->size[0], first = seed, end = seed + 1;
    while (first > row && !(bits[first] & CROSSED))
        first--;
    while (end < row + l->size[0] && !(bits[end] & CROSSED))
        end++;
    for (int i = first; i < end; i++)
        bits[i] |= REACHED;
    for (int side = 2; side < 6; side++) {
        int axis = side / 2, way = side % 2 ? 1 : -1, step = way * l->stride[axis];
        int c = seed / l->stride[axis] % l->size[axis] + way;
        bool pushed = false;
        for (int i = first; i < end && c >= 0 && c < l->size[axis]; i++) {
            pushed = pushed && !(bits[i + step] & CROSSED);
            if (!pushed && !(bits[i + step] & REACHED) && !(bits[way > 0 ? i + step : i] & CROSSED << axis)) {
                bits[i + step] |= REACHED;
                *top++ = i + step;
                pushed = true;
            }
        }
    }
    return top;
}

static void count_crossings(const Lattice *l) {
    for (int axis = 0; axis < 3; axis++) {
        int step = l->stride[axis], line = step * l->size[axis];
        for (int start = 0; start < l->stride[2] * l->size[2]; start += line)
            for (int i = start + step; i < start + line; i++)
                l->bits[i] ^= l->bits[i - step] & ODD << axis;
    }
}

static int vote(uint8_t own, uint8_t last, int axis) { return last & ODD << axis ? 0 : own & ODD << axis ? 1 : -1; }

/* In order, so that the end of each line is still as it was. */
static void decide(const Lattice *l) {
    const int *n = l->size;
    uint8_t *row = l->bits;
    for (int z = 0; z < n[2]; z++)
        for (int y = 0; y < n[1]; y++, row += n[0]) {
            const uint8_t *top = row + (ptrdiff_t)(n[1] - 1 - y) * n[0];
            const uint8_t *front = row + (ptrdiff_t)(n[2] - 1 - z) * l->stride[2], right = row[n[0] - 1];
            for (int x = 0; x < n[0]; x++)
                row[x] = !(row[x] & REACHED) ||
                         vote(row[x], right, 0) + vote(row[x], top[x], 1) + vote(row[x], front[x], 2) > 0;
        }
}

uint8_t *bw_find_inside(const bw_model *mesh, const int size[3]) {
    Lattice l = {.size = {size[0] + 2, size[1] + 2, size[2] + 2},
                 .stride = {1, size[0] + 2, (size[0] + 2) * (size[1] + 2)}};
    size_t count = (size_t)l.stride[2] * l.size[2];
    int *stack = calloc(count, sizeof *stack);
    l.bits = stack ? calloc(count, 1) : nullptr;
    if (l.bits) {
        cross_mesh(&l, mesh);
        for (int *top = stack + 1; top > stack;)
            top = flood_row(&l, top[-1], top - 1);
        count_crossings(&l);
        decide(&l);
    }
    free(stack);
    return l.bits;
}
