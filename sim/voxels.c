/* Meshes and volumes as voxels about a cell wide, which hold the same total. */
#include <math.h>
#include <stdlib.h>

#include "sim/bake.h"
#include "sim/inside.h"

/* Along a side of a mesh: the samples of its inside, and its voxels. */
enum { FEWEST_SAMPLES = 96, MOST_VOXELS = 384 };

/* Samples that fill the file's box: a volume's values, or a mesh's inside with its border. */
typedef struct Samples {
    int size[3];
    double width[3]; /* in voxels, at most 1 */
    const float *values;
    uint8_t *inside;
} Samples;

/* How much of the voxel `index`, and of the next, a sample takes up. */
typedef struct Spread {
    int index;
    float shares[2];
} Spread;

static Spread spread_of(const bw_baked *baked, const Samples *s, int axis, int k) {
    double start = 0.5 * baked->model.size[axis] + (k - 0.5 * s->size[axis]) * s->width[axis];
    int index = (int)(start + 1e-6);
    double beyond = start + s->width[axis] - (index + 1);
    beyond = beyond > 1e-5 ? beyond : 0;
    return (Spread){index, {(float)(s->width[axis] - beyond), (float)beyond}};
}

static float *row_of(const bw_baked *baked, int y, int z) {
    return baked->words + ((size_t)z * baked->model.size[1] + y) * baked->model.size[0];
}

static void add_row(const bw_baked *baked, const Samples *s, int y, int z, const Spread *along) {
    Spread up = spread_of(baked, s, 1, y), on = spread_of(baked, s, 2, z);
    const float *values = s->values ? s->values + ((size_t)z * s->size[1] + y) * s->size[0] : nullptr;
    const uint8_t *inside =
        values ? nullptr : s->inside + ((size_t)(z + 1) * (s->size[1] + 2) + y + 1) * (s->size[0] + 2) + 1;
    for (int k = 0; k < 4; k++) {
        float share = up.shares[k & 1] * on.shares[k >> 1],
              *row = row_of(baked, up.index + (k & 1), on.index + (k >> 1));
        for (int x = 0; x < s->size[0] && share > 0; x++) {
            float value = share * (values ? values[x] : (float)inside[x]);
            if (value > 0) {
                row[along[x].index] += value * along[x].shares[0];
                row[along[x].index + 1] += value * along[x].shares[1];
            }
        }
    }
}

static bool add_samples(const bw_baked *baked, const Samples *s) {
    Spread *along = s->values || s->inside ? calloc(s->size[0], sizeof *along) : nullptr;
    if (!along)
        return false;
    for (int x = 0; x < s->size[0]; x++)
        along[x] = spread_of(baked, s, 0, x);
    for (int z = 0; z < s->size[2]; z++)
        for (int y = 0; y < s->size[1]; y++)
            add_row(baked, s, y, z, along);
    free(along);
    return true;
}

/* Of a triangle whose sides from its first corner are p and q. */
static double area_between(const double p[3], const double q[3]) {
    double x = p[1] * q[2] - p[2] * q[1], y = p[2] * q[0] - p[0] * q[2], z = p[0] * q[1] - p[1] * q[0];
    return sqrt(x * x + y * y + z * z) / 2;
}

/* The mesh's area in voxels, which `lays` also adds to them. */
static double survey_surface(const bw_baked *baked, const bw_model *mesh, bool lays) {
    const double samples_a_voxel = 24, golden = 0.6180339887498949;
    double total = 0;
    for (const float *t = mesh->positions; t < mesh->positions + (size_t)9 * mesh->count; t += 9) {
        double p[3], q[3], longest = 0;
        for (int axis = 0; axis < 3; axis++) {
            p[axis] = (t[3 + axis] - t[axis]) / baked->voxel[axis];
            q[axis] = (t[6 + axis] - t[axis]) / baked->voxel[axis];
            longest += fabs(p[axis]) + fabs(q[axis]);
        }
        double area = area_between(p, q);
        total += area;
        /* A Fibonacci lattice. */
        for (int k = 0, count = lays ? 1 + (int)(samples_a_voxel * area + longest) : 0; k < count; k++) {
            double out = sqrt((k + 0.5) / count), turn = fmod(0.5 + k * golden, 1);
            int c[3];
            for (int axis = 0; axis < 3; axis++) {
                double at = (t[axis] - bw_centre_of(mesh, axis)) / baked->voxel[axis] + 0.5 * baked->model.size[axis];
                c[axis] =
                    (int)fmin(fmax(at + out * (p[axis] + turn * (q[axis] - p[axis])), 1), baked->model.size[axis] - 2);
            }
            row_of(baked, c[1], c[2])[c[0]] += (float)(area / count);
        }
    }
    return total;
}

static void lay_surface_if_hollow(const bw_baked *baked, const bw_model *mesh) {
    const double least_thickness = 0.01;
    double volume = 0;
    for (size_t i = 0; i < baked->count; i++)
        volume += baked->words[i];
    if (volume < least_thickness * survey_surface(baked, mesh, false))
        survey_surface(baked, mesh, true);
}

bw_baked bw_bake_voxels(const bw_model *file, double width) {
    bw_baked baked = {.count = 1, .model = {.voxels = 1, .peak = LEAST_PEAK}};
    Samples s = {.values = file->values};
    for (int axis = 0; axis < 3 && !file->values; axis++)
        width = fmax(width, (file->high[axis] - file->low[axis]) / MOST_VOXELS);
    for (int axis = 0; axis < 3; axis++) {
        double side = file->high[axis] - file->low[axis];
        s.size[axis] = file->values ? file->size[axis] : (int)fmax(ceil(side / width), FEWEST_SAMPLES);
        baked.voxel[axis] = fmax(width, side / s.size[axis]);
        s.width[axis] = side / s.size[axis] / baked.voxel[axis];
        baked.model.size[axis] = (int)fmax(ceil(side / baked.voxel[axis] - 1e-7), 1) + 2;
        baked.half[axis] = side / 2;
        baked.count *= baked.model.size[axis];
    }
    s.inside = file->values ? nullptr : bw_find_inside(file, s.size);
    baked.words = calloc(baked.count, sizeof *baked.words);
    bool is_filled = baked.words && add_samples(&baked, &s);
    free(s.inside);
    if (!is_filled) {
        free(baked.words);
        return (bw_baked){0};
    }
    if (!file->values)
        lay_surface_if_hollow(&baked, file);
    for (size_t i = 0; i < baked.count; i++)
        baked.model.peak = baked.words[i] > baked.model.peak ? baked.words[i] : baked.model.peak;
    return baked;
}
