/* A simulation's life from creation to destruction. */
#include "sim/sim.h"

#include <stdlib.h>

/* The kept pressure, and three velocities: the flow, the carried one, and that with forces added. */
enum { MOTION_BLOCKS = 1 + 9 };

bool bw_needs_expansion(const bw_scene *scene) {
    bool needs = bw_scene_has_fire(scene) || bw_walls_can_blow(scene);
    for (int k = 0; k < scene->collider_count; k++)
        needs = needs || bw_collider_can_move(&scene->colliders[k]);
    for (int k = 0; k < scene->force_count; k++)
        needs = needs || scene->forces[k].type == BW_FORCE_BLAST;
    return needs;
}

static void allocate_fields(bw_sim *sim, const bw_scene *scene) {
    bool fire = bw_scene_has_fire(scene), color = bw_scene_has_color(scene), expands = bw_needs_expansion(scene);
    const bool used[BW_SCALARS] = {true, true, fire, color, color, color};
    int blocks = MOTION_BLOCKS + bw_projection_blocks(&sim->layout) + expands;
    for (int k = 0; k < BW_SCALARS; k++)
        blocks += used[k];
    bw_pool_create(&sim->pool, &sim->team, blocks, &sim->layout, &sim->multigrid.levels[0].layout);
    for (int axis = 0; axis < 3; axis++)
        sim->velocity.along[axis] = bw_pool_take(&sim->pool);
    for (int k = 0; k < BW_SCALARS; k++)
        sim->scalars[k] = used[k] ? bw_pool_take(&sim->pool) : nullptr;
    sim->expansion = expands ? bw_pool_take(&sim->pool) : nullptr;
    for (int colour = RED; colour <= BLACK; colour++)
        sim->pressure.colour[colour] = bw_pool_take_colour(&sim->pool, colour);
    bw_board_pair(sim->pressure);
}

void bw_sim_allocate(bw_sim *sim, const bw_scene *scene) {
    const bw_plan *plan = &sim->plan;
    bw_split split = {.slabs = plan->slab_count};
    for (int s = 0; s < plan->slab_count; s++)
        split.starts[s + 1] = plan->slabs[s].first + plan->slabs[s].planes;
    bool periodic[3];
    for (size_t axis = 0; axis < 3; axis++)
        periodic[axis] = scene->domain.walls[2 * axis] == BW_WALL_PERIODIC;
    sim->layout = bw_layout_make(BW_CELLS, plan->grid.cells, periodic, &split);

    bw_multigrid_create(&sim->multigrid, &sim->team, &sim->layout);
    bw_array_create(&sim->team, &sim->kinds, &sim->layout, 1);
    for (int axis = 0; axis < 3; axis++)
        bw_array_create(&sim->team, &sim->spans[axis], &sim->layout, 1);
    allocate_fields(sim, scene);
}

static bw_status equip(bw_sim *sim, const bw_scene *scene, const bw_sim_options *options, bw_reserve_fn *reserve,
                       bw_error *error) {
    bw_device_choice choices[BW_MAX_SLABS];
    BW_TRY(bw_plan_with(scene, options, reserve, &sim->plan, choices, error));
    bw_scene none;
    bw_status status = bw_sim_take_scene(sim, scene, &none, error);
    bw_scene_release(&none);
    BW_TRY(status);
    BW_TRY(bw_team_open(&sim->team, choices, sim->plan.slab_count, options->cluster, error));
    bw_sim_allocate(sim, scene);
    BW_TRY(bw_team_status(&sim->team, error));
    return bw_sim_stage(sim, 0, error);
}

static bw_status start(bw_sim *sim, bw_start where, bw_error *error) {
    if (where == BW_START_EMPTY)
        return BW_OK;
    BW_TRY(bw_jump_to(sim, 0, 0, error));
    BW_TRY(bw_set_initial_fields(sim, error));
    BW_TRY(bw_sim_project(sim, error));
    while (where == BW_START_AT_FRAME_ZERO && bw_sim_is_prerolling(sim))
        BW_TRY(bw_sim_advance(sim, error));
    return BW_OK;
}

bw_status bw_sim_create_with(const bw_scene *scene, const bw_sim_options *options, bw_reserve_fn *reserve, bw_sim **sim,
                             bw_error *error) {
    *sim = calloc(1, sizeof **sim);
    if (!*sim)
        return bw_cluster_agree(options->cluster, bw_out_of_memory(error), error);
    bw_status status = bw_cluster_agree(options->cluster, equip(*sim, scene, options, reserve, error), error);
    if (status == BW_OK)
        status = start(*sim, options->start, error);
    if (status != BW_OK) {
        bw_sim_destroy(*sim);
        *sim = nullptr;
    }
    return status;
}

void bw_sim_destroy(bw_sim *sim) {
    if (!sim)
        return;
    bw_team_settle(&sim->team);
    bw_multigrid_destroy(&sim->multigrid, &sim->team);
    bw_pool_destroy(&sim->pool, &sim->team);
    bw_models_destroy(&sim->models, &sim->team);
    bw_chambers_destroy(&sim->chambers, &sim->team);
    bw_array_destroy(&sim->team, &sim->kinds);
    for (int axis = 0; axis < 3; axis++)
        bw_array_destroy(&sim->team, &sim->spans[axis]);
    bw_team_close(&sim->team);
    bw_scene_release(&sim->scene);
    free(sim->earlier);
    free(sim->movers);
    free(sim);
}

const bw_plan *bw_sim_plan(const bw_sim *sim) { return &sim->plan; }
const bw_scene *bw_sim_scene(const bw_sim *sim) { return &sim->scene; }
const bw_stats *bw_sim_stats(const bw_sim *sim) { return &sim->stats; }
