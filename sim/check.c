/* A scene's valid ranges. */
#include "sim/error.h"
#include "sim/geometry.h"

#include <math.h>
#include <stdio.h>

/* Leaves the devices' float32 some room for arithmetic. */
#define LARGEST 1e30

typedef struct range {
    double low, high;
    bool above, below; /* the bound itself is outside */
} range;

static const range any = {-LARGEST, LARGEST, false, false};
static const range positive = {0, LARGEST, true, false};
static const range not_negative = {0, LARGEST, false, false};
static const range share = {0, 1, false, false};

static range between(double low, double high) { return (range){low, high, false, false}; }

/* The table being checked. Its path is only spelt out on failure, since checks run at every step. */
typedef struct table {
    const char *name;
    int number; /* in its list, from 1; 0 if it is in none */
    bw_error *error;
} table;

static bw_status refuse(table owner, const char *key, const char *problem) {
    if (owner.number)
        return bw_fail(owner.error, BW_ERROR_INPUT, "%s[%d].%s %s", owner.name, owner.number, key, problem);
    return bw_fail(owner.error, BW_ERROR_INPUT, "%s.%s %s", owner.name, key, problem);
}

static bool within(double value, range valid) {
    return (valid.above ? value > valid.low : value >= valid.low) &&
           (valid.below ? value < valid.high : value <= valid.high);
}

static bw_status refuse_number(table owner, const char *key, double value, range valid) {
    const char *low = valid.above ? "above" : "at least";
    const char *high = valid.below ? "below" : "at most";
    char problem[128];
    if (!isfinite(value))
        snprintf(problem, sizeof problem, "must be a finite number, not %g", isnan(value) ? NAN : value);
    else if (valid.high == LARGEST && value < LARGEST)
        snprintf(problem, sizeof problem, "must be %s %.10g, not %.10g", low, valid.low, value);
    else
        snprintf(problem, sizeof problem, "must be %s %.10g and %s %.10g, not %.10g", low, valid.low, high, valid.high,
                 value);
    return refuse(owner, key, problem);
}

static bw_status check_number(table owner, const char *key, double value, range valid) {
    return within(value, valid) ? BW_OK : refuse_number(owner, key, value, valid);
}

static bw_status check_vector(table owner, const char *key, const double values[3], range valid) {
    for (int axis = 0; axis < 3; axis++) {
        if (!within(values[axis], valid)) {
            char component[32];
            snprintf(component, sizeof component, "%s[%d]", key, axis + 1);
            return refuse_number(owner, component, values[axis], valid);
        }
    }
    return BW_OK;
}

static bw_status check_direction(table owner, const char *key, const double values[3]) {
    BW_TRY(check_vector(owner, key, values, any));
    if (values[0] * values[0] + values[1] * values[1] + values[2] * values[2] == 0)
        return refuse(owner, key, "must not be zero");
    return BW_OK;
}

static bw_status check_walls(const bw_domain *domain, bw_error *error) {
    static const char *const sides[6] = {"domain.walls.left", "domain.walls.right", "domain.walls.bottom",
                                         "domain.walls.top",  "domain.walls.back",  "domain.walls.front"};
    const bw_wall *walls = domain->walls;
    for (int side = 0; side < 6; side++) {
        if ((unsigned)walls[side] > BW_WALL_STICK)
            return bw_fail(error, BW_ERROR_INPUT, "%s must be open, slip, stick or periodic", sides[side]);
        if (walls[side] == BW_WALL_PERIODIC && walls[side ^ 1] != BW_WALL_PERIODIC)
            return bw_fail(error, BW_ERROR_INPUT, "%s is periodic, so %s must be too", sides[side], sides[side ^ 1]);
        table owner = {sides[side], 0, error};
        BW_TRY(check_vector(owner, "velocity", domain->surfaces[side].velocity, any));
        BW_TRY(check_number(owner, "temperature", domain->surfaces[side].temperature, any));
    }
    return BW_OK;
}

static bw_status check_domain(const bw_domain *domain, bw_error *error) {
    table owner = {"domain", 0, error};
    BW_TRY(check_vector(owner, "size", domain->size, between(1e-6, 1e9)));
    BW_TRY(check_vector(owner, "origin", domain->origin, any));
    BW_TRY(check_number(owner, "resolution", domain->resolution, between(BW_MIN_CELLS, BW_MAX_CELLS)));
    bw_grid grid = bw_domain_grid(domain);
    for (int axis = 0; axis < 3; axis++)
        if (grid.cells[axis] < BW_MIN_CELLS)
            return bw_fail(error, BW_ERROR_INPUT,
                           "domain.size[%d] = %g rounds to %d cells along %c at domain.resolution = %d; "
                           "every side needs at least %d",
                           axis + 1, domain->size[axis], grid.cells[axis], 'X' + axis, domain->resolution,
                           BW_MIN_CELLS);
    return check_walls(domain, error);
}

static bw_status check_time(const bw_timing *time, bw_error *error) {
    table owner = {"time", 0, error};
    BW_TRY(check_number(owner, "fps", time->fps, positive));
    BW_TRY(check_number(owner, "frames", time->frames, between(1, BW_MAX_FRAMES)));
    BW_TRY(check_number(owner, "preroll", time->preroll, not_negative));
    BW_TRY(check_number(owner, "speed", time->speed, positive));
    return check_number(owner, "cfl", time->cfl, (range){.low = 0, .high = 16, .above = true});
}

static bw_status check_fluid(const bw_fluid *fluid, bw_error *error) {
    table owner = {"fluid", 0, error};
    BW_TRY(check_number(owner, "buoyancy", fluid->buoyancy, any));
    BW_TRY(check_number(owner, "weight", fluid->weight, any));
    BW_TRY(check_number(owner, "viscosity", fluid->viscosity, not_negative));
    BW_TRY(check_number(owner, "conduction", fluid->conduction, not_negative));
    BW_TRY(check_number(owner, "fade", fluid->fade, not_negative));
    BW_TRY(check_number(owner, "cooling", fluid->cooling, not_negative));
    BW_TRY(check_number(owner, "vorticity", fluid->vorticity, not_negative));
    return check_number(owner, "tolerance", fluid->tolerance, (range){.low = 1e-7, .high = 1, .below = true});
}

static bw_status check_fire(const bw_fire *fire, bw_error *error) {
    table owner = {"fire", 0, error};
    BW_TRY(check_number(owner, "ignition", fire->ignition, any));
    BW_TRY(check_number(owner, "burn_rate", fire->burn_rate, not_negative));
    BW_TRY(check_number(owner, "heat", fire->heat, not_negative));
    BW_TRY(check_number(owner, "soot", fire->soot, not_negative));
    return check_number(owner, "expansion", fire->expansion, not_negative);
}

static bw_status check_initial(const bw_scene *scene, bw_error *error) {
    table owner = {"initial", 0, error};
    const bw_initial *initial = &scene->initial;
    if (initial->varying >> (BW_FIELD_W + 1))
        return refuse(owner, "varying", "may only name density, temperature, fuel, u, v and w");
    if (initial->varying && !scene->sample)
        return refuse(owner, "varying", "needs the scene's sample function");
    BW_TRY(check_number(owner, "density", initial->density, not_negative));
    BW_TRY(check_number(owner, "temperature", initial->temperature, any));
    BW_TRY(check_number(owner, "fuel", initial->fuel, not_negative));
    return check_vector(owner, "velocity", initial->velocity, any);
}

static bw_status check_shape(table owner, const bw_body *body) {
    if ((unsigned)body->shape >= BW_SHAPE_COUNT)
        return refuse(owner, "shape", "is no bw_shape");
    if (bw_has_geometry(body) && (!body->geometry || body->geometry->shape != body->shape))
        return refuse(owner, "shape", "needs a geometry of its own sort");
    switch (body->shape) {
    case BW_SHAPE_BOX:
        return check_vector(owner, "shape.sides", body->sides, positive);
    case BW_SHAPE_TORUS:
        BW_TRY(check_number(owner, "shape.major", body->radius, positive));
        return check_number(owner, "shape.minor", body->minor, positive);
    case BW_SHAPE_CYLINDER:
    case BW_SHAPE_CAPSULE:
        BW_TRY(check_number(owner, "shape.height", body->height, positive));
        break;
    case BW_SHAPE_MESH:
    case BW_SHAPE_VOLUME:
        return BW_OK;
    default:
        break;
    }
    return check_number(owner, "shape.radius", body->radius, positive);
}

static bw_status check_body(table owner, const bw_body *body) {
    BW_TRY(check_shape(owner, body));
    BW_TRY(check_vector(owner, "position", body->position, any));
    BW_TRY(check_vector(owner, "rotation", body->rotation, any));
    BW_TRY(check_number(owner, "fps", body->fps, not_negative));
    return check_number(owner, "scale", body->scale, positive);
}

static bw_status check_span(table owner, double start, double stop) {
    BW_TRY(check_number(owner, "start", start, any));
    if (stop < start)
        return refuse(owner, "stop", "must not come before start");
    return isnan(stop) ? refuse(owner, "stop", "must be a number, not nan") : BW_OK;
}

static bw_status check_emitter(table owner, const bw_emitter *emitter) {
    BW_TRY(check_body(owner, &emitter->body));
    BW_TRY(check_number(owner, "density", emitter->density, not_negative));
    BW_TRY(check_number(owner, "fuel", emitter->fuel, not_negative));
    BW_TRY(check_number(owner, "temperature", emitter->temperature, any));
    BW_TRY(check_vector(owner, "velocity", emitter->velocity, any));
    BW_TRY(check_vector(owner, "color", emitter->color, share));
    BW_TRY(check_number(owner, "inherit", emitter->inherit, any));
    BW_TRY(check_number(owner, "noise", emitter->noise, share));
    BW_TRY(check_number(owner, "noise_size", emitter->noise_size, positive));
    BW_TRY(check_number(owner, "noise_speed", emitter->noise_speed, not_negative));
    return check_span(owner, emitter->start, emitter->stop);
}

static bw_status check_collider(table owner, const bw_collider *collider) {
    BW_TRY(check_body(owner, &collider->body));
    return check_vector(owner, "color", collider->color, share);
}

static bw_status check_force(table owner, const bw_force *force) {
    if ((unsigned)force->type >= BW_FORCE_COUNT)
        return refuse(owner, "type", "is no bw_force_type");
    /* A negative rate would make the velocity grow without bound. */
    bool rate = force->type == BW_FORCE_WIND || force->type == BW_FORCE_DRAG;
    BW_TRY(check_body(owner, &force->body));
    BW_TRY(check_number(owner, "strength", force->strength, rate ? not_negative : any));
    BW_TRY(check_vector(owner, "velocity", force->velocity, any));
    BW_TRY(check_direction(owner, "axis", force->axis));
    BW_TRY(check_number(owner, "radius", force->radius, positive));
    BW_TRY(check_number(owner, "size", force->size, positive));
    BW_TRY(check_number(owner, "speed", force->speed, not_negative));
    return check_span(owner, force->start, force->stop);
}

static bw_status check_light(table owner, const bw_light *light) {
    if ((unsigned)light->type >= BW_LIGHT_COUNT)
        return refuse(owner, "type", "is no bw_light_type");
    if (light->type != BW_LIGHT_POINT)
        BW_TRY(check_direction(owner, "direction", light->direction));
    if (light->type != BW_LIGHT_SUN) {
        BW_TRY(check_vector(owner, "position", light->position, any));
        BW_TRY(check_number(owner, "radius", light->radius, positive));
    }
    if (light->type == BW_LIGHT_SPOT) {
        BW_TRY(check_number(owner, "angle", light->angle, (range){.low = 0, .high = 180, .above = true}));
        BW_TRY(check_number(owner, "softness", light->softness, share));
    }
    BW_TRY(check_vector(owner, "color", light->color, not_negative));
    return check_number(owner, "intensity", light->intensity, not_negative);
}

static bw_status check_count(const char *name, const void *items, int count, int most, bw_error *error) {
    if (count < 0 || count > most)
        bw_fail(error, BW_ERROR_INPUT, "%s must have 0 to %d entries, not %d", name, most, count);
    else if (count && !items)
        bw_fail(error, BW_ERROR_INPUT, "%s is NULL, but its count is %d", name, count);
    else
        return BW_OK;
    return BW_ERROR_INPUT;
}

static bw_status check_lists(const bw_scene *scene, bw_error *error) {
    BW_TRY(check_count("emitters", scene->emitters, scene->emitter_count, BW_MAX_OBJECTS, error));
    BW_TRY(check_count("colliders", scene->colliders, scene->collider_count, BW_MAX_OBJECTS, error));
    BW_TRY(check_count("forces", scene->forces, scene->force_count, BW_MAX_FORCES, error));
    BW_TRY(check_count("lights", scene->lights, scene->light_count, BW_MAX_LIGHTS, error));
    for (int i = 0; i < scene->emitter_count; i++)
        BW_TRY(check_emitter((table){"emitters", i + 1, error}, &scene->emitters[i]));
    for (int i = 0; i < scene->collider_count; i++)
        BW_TRY(check_collider((table){"colliders", i + 1, error}, &scene->colliders[i]));
    for (int i = 0; i < scene->force_count; i++)
        BW_TRY(check_force((table){"forces", i + 1, error}, &scene->forces[i]));
    for (int i = 0; i < scene->light_count; i++)
        BW_TRY(check_light((table){"lights", i + 1, error}, &scene->lights[i]));
    return BW_OK;
}

static bw_status check_camera(const bw_camera *camera, const bw_domain *domain, bw_error *error) {
    table owner = {"camera", 0, error};
    BW_TRY(check_vector(owner, "position", camera->position, any));
    BW_TRY(check_vector(owner, "target", camera->target, any));
    BW_TRY(check_number(owner, "fov", camera->fov, (range){.low = 0, .high = 180, .above = true, .below = true}));
    if (!camera->has_position)
        return BW_OK;
    bw_grid grid = bw_domain_grid(domain);
    for (int axis = 0; axis < 3; axis++) {
        double centre = grid.origin[axis] + 0.5 * grid.cells[axis] * grid.cell_size;
        if (fabs(camera->position[axis] - (camera->has_target ? camera->target[axis] : centre)) > 1e-9 * grid.cell_size)
            return BW_OK;
    }
    return refuse(owner, "position", "must differ from camera.target, which is the domain's centre unless given");
}

static bw_status check_look(const bw_look *look, bw_error *error) {
    table owner = {"look", 0, error};
    BW_TRY(check_vector(owner, "background", look->background, not_negative));
    BW_TRY(check_vector(owner, "ground_color", look->ground_color, share));
    BW_TRY(check_vector(owner, "sky", look->sky, not_negative));
    BW_TRY(check_vector(owner, "color", look->color, share));
    BW_TRY(check_number(owner, "opacity", look->opacity, not_negative));
    BW_TRY(check_number(owner, "anisotropy", look->anisotropy, between(-0.95, 0.95)));
    BW_TRY(check_number(owner, "bounce", look->bounce, share));
    BW_TRY(check_number(owner, "feather", look->feather, share));
    BW_TRY(check_number(owner, "flame", look->flame, not_negative));
    BW_TRY(check_number(owner, "embers", look->embers, not_negative));
    BW_TRY(check_number(owner, "kelvin", look->kelvin, positive));
    BW_TRY(check_number(owner, "firelight", look->firelight, not_negative));
    BW_TRY(check_number(owner, "bloom", look->bloom, share));
    return check_number(owner, "exposure", look->exposure, between(-30, 30));
}

static bw_status check_flipbook(const bw_flipbook_output *book, bw_error *error) {
    table owner = {"output.flipbook", 0, error};
    BW_TRY(check_number(owner, "size", book->size, between(16, BW_MAX_PICTURE)));
    BW_TRY(check_number(owner, "columns", book->columns, between(0, book->size)));
    if (book->size & (book->size - 1) || book->columns & (book->columns - 1))
        return refuse(owner, book->size & (book->size - 1) ? "size" : "columns", "must be a power of two");
    BW_TRY(check_number(owner, "border", book->border, between(0, book->size)));
    return check_number(owner, "loop", book->loop, between(0, BW_MAX_FRAMES));
}

static bw_status check_output(const bw_output *output, bw_error *error) {
    table owner = {"output", 0, error};
    BW_TRY(check_number(owner, "size[1]", output->size[0], between(1, BW_MAX_PICTURE)));
    BW_TRY(check_number(owner, "size[2]", output->size[1], between(1, BW_MAX_PICTURE)));
    BW_TRY(check_number((table){"output.vdb", 0, error}, "threshold", output->vdb.threshold, between(0, 1e30)));
    BW_TRY(check_flipbook(&output->flipbook, error));
    if (output->formats & ~(unsigned)(BW_FORMAT_PICTURES | BW_FORMAT_VDB | BW_FORMAT_NPY))
        return refuse(owner, "formats", "has a bit that is no format");
    return output->fields >> BW_FIELD_COUNT ? refuse(owner, "fields", "has a bit that is no field") : BW_OK;
}

bw_status bw_scene_check(const bw_scene *scene, bw_error *error) {
    BW_TRY(check_domain(&scene->domain, error));
    BW_TRY(check_time(&scene->time, error));
    BW_TRY(check_fluid(&scene->fluid, error));
    BW_TRY(check_fire(&scene->fire, error));
    BW_TRY(check_initial(scene, error));
    BW_TRY(check_lists(scene, error));
    BW_TRY(check_camera(&scene->camera, &scene->domain, error));
    BW_TRY(check_look(&scene->look, error));
    return check_output(&scene->output, error);
}
