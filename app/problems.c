#include "problems.h"

#include <math.h>

static void set_up_cube(Problem *problem, int resolution) {
    problem->scene = bw_default_scene();
    problem->scene.domain = (bw_domain){.size = {1, 1, 1}, .has_origin = true, .resolution = resolution};
    for (int side = 0; side < 6; side++)
        problem->scene.domain.walls[side] = BW_WALL_SLIP;
    problem->scene.output.formats = 0;
}

static bw_body sphere_at(double height, double radius) {
    return (bw_body){.shape = BW_SHAPE_SPHERE, .radius = radius, .position = {0.5, height, 0.5}, .scale = 1};
}

void set_up_jet(Problem *problem, int resolution) {
    set_up_cube(problem, resolution);
    problem->sphere = bw_default_collider();
    problem->sphere.body = sphere_at(0.55, 0.15);
    problem->scene.colliders = &problem->sphere;
    problem->scene.collider_count = 1;
}

void fill_jet(int resolution, float *v) {
    for (int k = 0; k < resolution; k++)
        for (int j = 0; j <= resolution; j++)
            for (int i = 0; i < resolution; i++) {
                double x = (i + 0.5) / resolution - 0.5, y = (double)j / resolution - 0.3,
                       z = (k + 0.5) / resolution - 0.5;
                *v++ = (float)exp(-(x * x + y * y + z * z) / 0.01);
            }
}

void set_up_plume(Problem *problem, int resolution) {
    set_up_jet(problem, resolution);
    problem->emitter = bw_default_emitter();
    problem->emitter.body = sphere_at(0.15, 0.1);
    problem->emitter.density = 4;
    problem->emitter.temperature = 200;
    problem->emitter.has_temperature = true;
    problem->scene.emitters = &problem->emitter;
    problem->scene.emitter_count = 1;
    problem->scene.fluid.vorticity = 2;
    /* The cube's front face fills the view's height. */
    problem->scene.camera =
        (bw_camera){.position = {0.5, 0.5, 1 + 0.5 / tan(M_PI / 12)}, .has_position = true, .fov = 30};
}

static bw_status sample_cells(void *, bw_field field, const double first[3], double spacing, int count, float *values,
                              bw_error *) {
    for (int i = 0; i < count; i++) {
        double x = 2 * M_PI * (first[0] + i * spacing), y = 2 * M_PI * first[1];
        values[i] = (float)(field == BW_FIELD_U ? sin(x) * cos(y) : -cos(x) * sin(y));
    }
    return BW_OK;
}

void set_up_steady_cells(Problem *problem, int resolution) {
    set_up_cube(problem, resolution);
    problem->scene.time.fps = 0.25; /* one frame, so that no step is cut short */
    problem->scene.initial.varying = 1 << BW_FIELD_U | 1 << BW_FIELD_V;
    problem->scene.sample = sample_cells;
}

static bw_status sample_coarse(void *user, bw_field field, const double first[3], double spacing, int count,
                               float *values, bw_error *) {
    const Coarse *coarse = user;
    int n = coarse->resolution, extent[3];
    bw_field_extent(&(bw_grid){.cells = {n, n, n}}, field, extent);
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = first[axis] * n - (extent[axis] > n ? 0 : 0.5);
    double y = fmin(fmax(at[1], 0), extent[1] - 1.001), z = fmin(fmax(at[2], 0), extent[2] - 1.001);
    size_t plane = (size_t)extent[0] * extent[1];
    const float *back = coarse->fields[field] + (size_t)z * plane + (size_t)y * extent[0], *front = back + plane;
    float up = (float)(y - floor(y)), forth = (float)(z - floor(z)), row[BW_MAX_CELLS + 1];
    for (int x = 0; x < extent[0]; x++)
        row[x] = (1 - forth) * ((1 - up) * back[x] + up * back[x + extent[0]]) +
                 forth * ((1 - up) * front[x] + up * front[x + extent[0]]);
    row[extent[0]] = row[extent[0] - 1];
    for (int i = 0; i < count; i++) {
        float x = (float)(at[0] + i * spacing * n);
        int low = (int)x;
        values[i] = x < 0 ? row[0] : row[low] + (x - (float)low) * (row[low + 1] - row[low]);
    }
    return BW_OK;
}

void start_from(Problem *problem, Coarse *coarse) {
    problem->scene.initial.varying = ((2 << BW_FIELD_W) - 1) & ~(1 << BW_FIELD_FUEL);
    problem->scene.initial.in_parallel = true;
    problem->scene.sample = sample_coarse;
    problem->scene.user = coarse;
}
