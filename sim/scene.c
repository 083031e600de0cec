/* A scene's defaults, and the grid that it rounds to. */
#include "sim/error.h"

#include <math.h>
#include <string.h>

const char *bw_version(void) { return BW_VERSION; }

/* ---- Defaults ---- */

static bw_body default_body(void) {
    return (bw_body){
        .shape = BW_SHAPE_SPHERE, .radius = 0.1, .sides = {0.2, 0.2, 0.2}, .scale = 1, .height = 0.4, .minor = 0.03};
}

bw_emitter bw_default_emitter(void) {
    return (bw_emitter){
        .body = default_body(), .stop = INFINITY, .color = {1, 1, 1}, .noise_size = 0.05, .noise_speed = 3};
}

bw_collider bw_default_collider(void) {
    return (bw_collider){.body = default_body(), .color = {0.55, 0.55, 0.55}, .visible = true};
}

bw_force bw_default_force(bw_force_type type) {
    return (bw_force){.body = default_body(),
                      .type = type,
                      .strength = 1,
                      .velocity = {1, 0, 0},
                      .axis = {0, 1, 0},
                      .radius = 0.2,
                      .size = 0.2,
                      .speed = 1,
                      .stop = INFINITY};
}

bw_light bw_default_light(bw_light_type type) {
    bw_light light = {{1, -0.9, -0.15}, {1, 0.87, 0.72}, 7,           type,
                      {0, 2, 0},        .radius = 0.05,  .angle = 45, .softness = 0.3};
    if (type != BW_LIGHT_SUN)
        memcpy(light.direction, (double[]){0, -1, 0}, sizeof light.direction);
    return light;
}

bw_scene bw_default_scene(void) {
    return (bw_scene){
        .seed = 1,
        .domain = {.size = {1, 2, 1},
                   .resolution = 128,
                   .walls = {BW_WALL_OPEN, BW_WALL_OPEN, BW_WALL_SLIP, BW_WALL_OPEN, BW_WALL_OPEN, BW_WALL_OPEN}},
        .time = {.fps = 24, .frames = 120, .cfl = 2, .speed = 1},
        .fluid = {.buoyancy = 0.033, .tolerance = 1e-3},
        .fire = {.ignition = 300, .burn_rate = 4, .heat = 1500, .soot = 0.5, .expansion = 1},
        .camera = {.fov = 30},
        .lights = {bw_default_light(BW_LIGHT_SUN)},
        .light_count = 1,
        .look = {.background = {0.016, 0.021, 0.034},
                 .ground = true,
                 .ground_color = {0.05, 0.055, 0.07},
                 .sky = {0.24, 0.33, 0.52},
                 .color = {0.7, 0.7, 0.7},
                 .opacity = 60,
                 .anisotropy = 0.3,
                 .bounce = 0.6,
                 .feather = 0.12,
                 .flame = 1,
                 .embers = 1,
                 .kelvin = 1,
                 .firelight = 1},
        .output = {.size = {1280, 720}, .formats = BW_FORMAT_PNG, .flipbook = {.size = 2048, .border = 2}},
    };
}

bool bw_scene_has_fire(const bw_scene *scene) {
    bool fueled = scene->fire.enabled || scene->initial.fuel > 0 || scene->initial.varying >> BW_FIELD_FUEL & 1;
    for (int k = 0; k < scene->emitter_count; k++)
        fueled = fueled || scene->emitters[k].fuel > 0;
    return fueled;
}

bool bw_scene_has_color(const bw_scene *scene) {
    for (int k = 0; k < scene->emitter_count; k++)
        if (scene->emitters[k].has_color)
            return true;
    return false;
}

/* ---- Grids, fields and formats ---- */

bw_grid bw_domain_grid(const bw_domain *domain) {
    const double *size = domain->size;
    bw_grid grid = {.cell_size = fmax(size[0], fmax(size[1], size[2])) / domain->resolution};
    for (int axis = 0; axis < 3; axis++) {
        grid.cells[axis] = (int)lround(size[axis] / grid.cell_size);
        if (domain->has_origin)
            grid.origin[axis] = domain->origin[axis];
        else if (axis != 1)
            grid.origin[axis] = -0.5 * grid.cells[axis] * grid.cell_size;
    }
    return grid;
}

const char *bw_field_name(bw_field field) {
    static const char *const names[BW_FIELD_COUNT] = {"density",   "temperature", "fuel",   "u",      "v",      "w",
                                                      "solid",     "pressure",    "open_u", "open_v", "open_w", "flame",
                                                      "expansion", "red",         "green",  "blue"};
    return (unsigned)field < BW_FIELD_COUNT ? names[field] : "unknown";
}

void bw_field_extent(const bw_grid *grid, bw_field field, int extent[3]) {
    for (int axis = 0; axis < 3; axis++)
        extent[axis] = grid->cells[axis] + ((int)field == BW_FIELD_U + axis || (int)field == BW_FIELD_OPEN_U + axis);
}

bw_status bw_format_parse(const char *name, unsigned *formats, bw_error *error) {
    static const struct {
        const char *name;
        unsigned bit;
    } known[] = {{"png", BW_FORMAT_PNG},
                 {"exr", BW_FORMAT_EXR},
                 {"mp4", BW_FORMAT_MP4},
                 {"flipbook", BW_FORMAT_FLIPBOOK},
                 {"vdb", BW_FORMAT_VDB},
                 {"npy", BW_FORMAT_NPY},
                 {"none", 0}};
    for (int i = 0; i < BW_COUNT(known); i++) {
        if (strcmp(name, known[i].name) == 0) {
            *formats = known[i].bit;
            return BW_OK;
        }
    }
    return bw_fail(error, BW_ERROR_INPUT,
                   "format \"%s\" is unknown; formats are png, exr, mp4, flipbook, vdb, npy, none", name);
}
