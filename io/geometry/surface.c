/* What follows from the corners that a mesh's triangles share. Files need not say which those are, and STL cannot. */
#include "io/geometry/readers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMOOTHED_TRIANGLES = 250000, /* the facets of a finer mesh are too small to see */
    FAN_TRIANGLES = 64           /* that one normal is taken from, which keeps the tip of a cone cheap */
};

static const double CREASE_COSINE = 0.766; /* 40 degrees */

static uint64_t hash_position(const float *point) {
    uint32_t bits[3];
    memcpy(bits, (float[]){point[0] + 0.0f, point[1] + 0.0f, point[2] + 0.0f}, sizeof bits); /* -0 becomes 0 */
    return bw_hash(bw_mix((uint64_t)bits[0] << 32 | bits[1]), bits[2]);
}

static bool coincide(const float *a, const float *b) { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2]; }

/* Joins the points at each position into a ring, in which each gives the one before and the first gives the last. */
static int *make_rings(const float *positions, int count) {
    size_t slots = 2;
    while (slots < 2 * (size_t)count)
        slots *= 2;
    int *firsts = calloc(slots, sizeof *firsts); /* counted from 1 */
    int *rings = firsts ? calloc((size_t)count, sizeof *rings) : nullptr;
    for (int i = 0; rings && i < count; i++) {
        const float *point = positions + 3 * (size_t)i;
        size_t slot = hash_position(point) & (slots - 1);
        while (firsts[slot] && !coincide(point, positions + 3 * (size_t)(firsts[slot] - 1)))
            slot = (slot + 1) & (slots - 1);
        if (!firsts[slot])
            firsts[slot] = i + 1;
        int first = firsts[slot] - 1;
        rings[i] = first == i ? i : rings[first];
        rings[first] = i;
    }
    free(firsts);
    return rings;
}

static double dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/* Its length is twice the triangle's area. */
static void face_normal(const bw_model *model, int corner, double normal[3]) {
    const float *p = model->positions + 9 * (size_t)(corner / 3);
    for (int axis = 0; axis < 3; axis++) {
        int j = (axis + 1) % 3, k = (axis + 2) % 3;
        normal[axis] = ((double)p[3 + j] - p[j]) * ((double)p[6 + k] - p[k]) -
                       ((double)p[3 + k] - p[k]) * ((double)p[6 + j] - p[j]);
    }
}

/* Neighbours are turned to agree with the corner's own triangle, since windings may differ. */
static void smooth_corner(const bw_model *model, const int *rings, int corner) {
    double own[3], sum[3];
    face_normal(model, corner, own);
    memcpy(sum, own, sizeof sum);
    for (int other = rings[corner], met = 1; other != corner && met < FAN_TRIANGLES; other = rings[other], met++) {
        double normal[3];
        face_normal(model, other, normal);
        double along = dot(own, normal);
        if (along * along > CREASE_COSINE * CREASE_COSINE * dot(own, own) * dot(normal, normal))
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += along > 0 ? normal[axis] : -normal[axis];
    }
    double length = sqrt(dot(sum, sum));
    for (int axis = 0; axis < 3; axis++)
        model->normals[3 * corner + axis] = (float)(length > 0 ? sum[axis] / length : axis == 1);
}

bw_status bw_surface_describe(bw_model *model, bool in_sequence, bw_error *error) {
    bool smooth = model->count <= SMOOTHED_TRIANGLES;
    if (!smooth && !in_sequence)
        return BW_OK;
    int corners = 3 * model->count;
    model->normals = smooth ? malloc(3 * (size_t)corners * sizeof(float)) : nullptr;
    int *rings = smooth && !model->normals ? nullptr : make_rings(model->positions, corners);
    if (!rings)
        return bw_out_of_memory(error);
    for (int corner = 0; corner < corners; corner++) {
        model->topology = bw_hash(model->topology, (uint64_t)rings[corner]);
        if (smooth)
            smooth_corner(model, rings, corner);
    }
    free(rings);
    return BW_OK;
}

bw_status bw_points_merge(bw_model *model, bw_error *error) {
    int *rings = make_rings(model->positions, model->count);
    if (!rings)
        return bw_out_of_memory(error);
    int kept = 0;
    for (int i = 0; i < model->count; i++)
        if (rings[i] >= i)
            memmove(model->positions + 3 * (size_t)kept++, model->positions + 3 * (size_t)i, 3 * sizeof(float));
    model->count = kept;
    free(rings);
    return BW_OK;
}
