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

bw_status bw_sim_animate(bw_sim *sim, double time, bw_error *error) { return animate(&sim->scene, time, error); }

void bw_scene_release(bw_scene *scene) {
    free(scene->emitters);
    free(scene->colliders);
}

bw_status bw_sim_take_scene(bw_sim *sim, const bw_scene *scene, bw_scene *old, bw_error *error) {
    *old = *scene;
    old->emitters = copy_of(scene->emitters, scene->emitter_count, sizeof *scene->emitters);
    old->colliders = copy_of(scene->colliders, scene->collider_count, sizeof *scene->colliders);
    bw_emitter *ahead = copy_of(scene->emitters, scene->emitter_count, sizeof *scene->emitters);
    bw_status status = old->emitters && old->colliders && ahead ? animate(old, sim->time, error)
                                                                : bw_fail(error, BW_ERROR_DEVICE, "out of host memory");
    if (status != BW_OK) {
        free(ahead);
        return status;
    }
    bw_scene taken = *old;
    *old = sim->scene;
    sim->scene = taken;
    free(sim->ahead);
    sim->ahead = ahead;
    sim->edition++;
    return BW_OK;
}

static bool same_vector(const double p[3], const double q[3]) { return p[0] == q[0] && p[1] == q[1] && p[2] == q[2]; }

bool bw_sim_accepts(const bw_sim *sim, const bw_scene *scene) {
    bw_error ignored;
    if (bw_scene_check(scene, &ignored) != BW_OK)
        return false;
    bw_grid grid = bw_domain_grid(&scene->domain);
    const bw_grid *own = &sim->plan.grid;
    return memcmp(grid.cells, own->cells, sizeof grid.cells) == 0 && grid.cell_size == own->cell_size &&
           same_vector(grid.origin, own->origin) && scene->time.fps == sim->scene.time.fps &&
           memcmp(scene->domain.walls, sim->scene.domain.walls, sizeof scene->domain.walls) == 0;
}

static bool same_body(const bw_body *p, const bw_body *q) {
    return p->shape == q->shape && p->radius == q->radius && p->scale == q->scale && same_vector(p->sides, q->sides) &&
           same_vector(p->position, q->position) && same_vector(p->rotation, q->rotation);
}

static void move_colliders(bw_sim *sim, const bw_scene *old) {
    const bw_scene *scene = &sim->scene;
    bool same_list = scene->collider_count == old->collider_count, changed = !same_list;
    for (int k = 0; k < scene->collider_count && same_list; k++) {
        const bw_body *now = &scene->colliders[k].body, *before = &old->colliders[k].body;
        changed = changed || !same_body(now, before);
        if (!same_vector(now->position, before->position))
            bw_stir_round(sim, now, before->position);
    }
    if (changed) {
        bw_place_colliders(sim);
        bw_clear_solids(sim);
    }
}

bw_status bw_sim_edit(bw_sim *sim, const bw_scene *scene, bw_error *error) {
    BW_TRY(bw_scene_check(scene, error));
    if (!bw_sim_accepts(sim, scene))
        return bw_fail(error, BW_ERROR_INPUT, "a running simulation cannot change its grid, walls or frame rate");
    bw_scene old;
    bw_status status = bw_sim_take_scene(sim, scene, &old, error);
    if (status == BW_OK) {
        for (int axis = 0; axis < 3; axis++)
            if (!(scene->initial.varying >> (BW_FIELD_U + axis) & 1))
                sim->outside[axis] = (float)scene->initial.velocity[axis];
        move_colliders(sim, &old);
        status = bw_team_status(&sim->team, error);
    }
    bw_scene_release(&old);
    return bw_sim_agree(sim, status, error);
}
