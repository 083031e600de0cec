/* The simulation's own copy of its scene: taking one, animating it, and changing it in mid-run. */
#include <stdlib.h>
#include <string.h>

#include "sim/sim.h"

/* Never NULL for a count of zero, so that NULL means failure. */
static void *copy_of(const void *items, int count, size_t size) {
    void *copy = calloc((size_t)count + 1, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

static bw_status animate(bw_scene *scene, double time, bw_error *error) {
    if (!scene->animate)
        return BW_OK;
    BW_TRY(scene->animate(scene->user, time, scene, error));
    bw_error cause;
    if (bw_scene_check(scene, &cause) != BW_OK)
        return bw_fail(error, cause.status, "at %.4g s, %s", time, cause.message);
    return BW_OK;
}

bw_status bw_sim_animate(bw_sim *sim, double time, bw_error *error) {
    if (time == sim->animated_to)
        return BW_OK;
    sim->animated_to = time;
    return animate(&sim->scene, time, error);
}

bw_status bw_sim_stage(bw_sim *sim, double time, bw_error *error) {
    BW_TRY(bw_sim_animate(sim, time, error));
    return bw_models_update(sim, time, error);
}

void bw_scene_release(bw_scene *scene) {
    free(scene->emitters);
    free(scene->colliders);
    free(scene->forces);
}

bool bw_scene_copy(const bw_scene *scene, bw_scene *copy) {
    *copy = *scene;
    copy->emitters = copy_of(scene->emitters, scene->emitter_count, sizeof *scene->emitters);
    copy->colliders = copy_of(scene->colliders, scene->collider_count, sizeof *scene->colliders);
    copy->forces = copy_of(scene->forces, scene->force_count, sizeof *scene->forces);
    return copy->emitters && copy->colliders && copy->forces;
}

bw_status bw_sim_take_scene(bw_sim *sim, const bw_scene *scene, bw_scene *old, bw_error *error) {
    bw_emitter *earlier = calloc((size_t)scene->emitter_count + 1, sizeof *earlier);
    bw_mover *movers = calloc((size_t)scene->collider_count + 1, sizeof *movers);
    bool fits = bw_scene_copy(scene, old) && earlier && movers;
    if (!fits || animate(old, sim->time, error) != BW_OK) {
        free(earlier);
        free(movers);
        return fits ? error->status : bw_out_of_memory(error);
    }
    free(sim->earlier);
    free(sim->movers);
    bw_scene taken = *old;
    *old = sim->scene;
    sim->scene = taken;
    sim->earlier = earlier;
    sim->movers = movers;
    for (int k = 0; k < scene->collider_count; k++)
        movers[k].placed = movers[k].soon = taken.colliders[k].body;
    sim->animated_to = sim->time;
    sim->edition++;
    return BW_OK;
}

bool bw_sim_accepts(const bw_sim *sim, const bw_scene *scene) {
    bw_error ignored;
    if (bw_scene_check(scene, &ignored) != BW_OK)
        return false;
    bw_grid grid = bw_domain_grid(&scene->domain);
    const bw_grid *own = &sim->plan.grid;
    const bw_timing *timing = &sim->scene.time;
    return memcmp(grid.cells, own->cells, sizeof grid.cells) == 0 && grid.cell_size == own->cell_size &&
           bw_same_vector(grid.origin, own->origin) &&
           memcmp(scene->domain.walls, sim->scene.domain.walls, sizeof scene->domain.walls) == 0 &&
           scene->time.fps == timing->fps && scene->time.speed == timing->speed &&
           scene->time.preroll == timing->preroll && bw_scene_has_fire(scene) == (sim->fuel != nullptr) &&
           bw_scene_has_color(scene) == (sim->tints[0] != nullptr) && (sim->expansion || !bw_needs_expansion(scene));
}

/* Gives the air round a collider the speed of its move, as if that had taken a frame. */
static void stir_round(bw_sim *sim, const bw_collider *collider, const double from[3]) {
    const double fastest = 4, layer = 2; /* cells a frame, and cells */
    const bw_body *body = &collider->body;
    double moved[3] = {body->position[0] - from[0], body->position[1] - from[1], body->position[2] - from[2]};
    double share = fmin(1, fastest * sim->plan.grid.cell_size / bw_length(moved));
    blow_Args args = {.shape = bw_solid_shape(sim, collider),
                      .motion = {.centre = bw_vec(moved, share * sim->scene.time.fps / sim->scene.time.speed)}};
    Body *b = &args.shape.body;
    b->shape = bw_has_geometry(body) ? BOX : b->shape;
    b->extent = (Vec){b->extent.x + (float)layer, b->extent.y + (float)layer, b->extent.z + (float)layer};
    bw_blow_inside(sim, sim->velocity, args);
}

static bw_status move_colliders(bw_sim *sim, const bw_scene *old, bw_error *error) {
    const bw_scene *scene = &sim->scene;
    bool same_list = scene->collider_count == old->collider_count, changed = !same_list;
    for (int k = 0; k < scene->collider_count && same_list; k++) {
        const bw_collider *now = &scene->colliders[k], *before = &old->colliders[k];
        changed = changed || !bw_same_body(&now->body, &before->body) || now->filled != before->filled ||
                  now->moves != before->moves;
        if (!bw_same_vector(now->body.position, before->body.position))
            stir_round(sim, now, before->body.position);
    }
    if (!changed)
        return BW_OK;
    BW_TRY(bw_place_colliders(sim, error));
    bw_clear_solids(sim);
    return BW_OK;
}

static bw_status follow_scene(bw_sim *sim, const bw_scene *old, bw_error *error) {
    const bw_initial *initial = &sim->scene.initial;
    for (int axis = 0; axis < 3; axis++)
        if (!(initial->varying >> (BW_FIELD_U + axis) & 1) && initial->velocity[axis] != old->initial.velocity[axis])
            sim->outside[axis] = (float)initial->velocity[axis];
    BW_TRY(bw_sim_stage(sim, sim->time, error));
    BW_TRY(move_colliders(sim, old, error));
    return bw_team_status(&sim->team, error);
}

bw_status bw_sim_edit(bw_sim *sim, const bw_scene *scene, bw_error *error) {
    BW_TRY(bw_scene_check(scene, error));
    if (!bw_sim_accepts(sim, scene))
        return bw_fail(error, BW_ERROR_INPUT,
                       "a running simulation cannot change its grid, walls or timing, or the fields that it needs");
    bw_scene old;
    bw_status status = bw_sim_take_scene(sim, scene, &old, error);
    if (status == BW_OK)
        status = follow_scene(sim, &old, error);
    bw_scene_release(&old);
    return bw_sim_agree(sim, status, error);
}
