/* Which cells are solid, and all that follows from that. */
#include "sim/sim.h"

Shape bw_solid_shape(const bw_sim *sim, const bw_collider *collider) {
    Shape s = bw_shape_in_cells(sim, &collider->body, bw_collider_parts(collider));
    Vec e = s.body.extent;
    /* A plate a cell thick has no holes at any angle, and a rod this wide no gaps. The nudge settles sides that lie
     * exactly on cell centres or faces, so that such a plate gets one layer. */
    const float plate = 0.5002f, rod = 0.71f, nudge = 0.001f;
    if (s.body.shape == BOX)
        e = (Vec){fmaxf(e.x, plate), fmaxf(e.y, plate), fmaxf(e.z, plate)};
    if (s.body.shape == CYLINDER || s.body.shape == CAPSULE)
        e = (Vec){fmaxf(e.x, rod), fmaxf(e.y, s.body.shape == CAPSULE ? rod : plate), fmaxf(e.z, rod)};
    if (s.body.shape == TORUS && e.y < rod)
        e = (Vec){e.x + rod - e.y, rod, e.z + rod - e.y};
    s.body.extent = e;
    if (s.body.shape != SPHERE)
        s.body.offset = (Vec){s.body.offset.x + nudge, s.body.offset.y + nudge, s.body.offset.z + nudge};
    return s;
}

/* The air is evened out over so many cells round the colliders, in so many passes. */
enum { WAKE = 6, LEVELLINGS = 10 };

static bw_array *take_air(bw_sim *sim, bw_box box, double seconds) {
    bw_array *air = bw_pool_take(&sim->pool), *const *u = sim->velocity.along;
    bw_count_air(
        &sim->team, 0, box, (count_air_Args){(float)(seconds / sim->plan.grid.cell_size)},
        (count_air_Fields){air, u[0], u[1], u[2], &sim->kinds, &sim->spans[0], &sim->spans[1], &sim->spans[2]});
    return air;
}

static void hand_over(bw_sim *sim, bw_array *air, bw_array *solid, bw_box box) {
    const hand_over_Args passes[] = {{LAST_RANK, 3}, {3, 2}, {2, KEPT}, {KEPT, FREED}, {0, 0}};
    bw_array *fates = bw_take_zeros(sim);
    bw_mark_fates(&sim->team, 0, box, (mark_fates_Args){0}, (mark_fates_Fields){fates, &sim->kinds, solid});
    for (int rank = KEPT; rank < LAST_RANK; rank++)
        bw_rank_fates(&sim->team, 0, box, (rank_fates_Args){rank}, (rank_fates_Fields){fates});
    for (int k = 0; k <= BW_SCALARS; k++) {
        bw_array *values = k < BW_SCALARS ? sim->scalars[k] : air;
        for (int pass = 0; pass < BW_COUNT(passes) && values; pass++)
            bw_hand_over(&sim->team, 0, box, passes[pass], (hand_over_Fields){values, fates});
    }
    bw_pool_give(&sim->pool, fates);
}

/* Chebyshev's, for the Laplacian's eigenvalues from the smoothest that matters up to 12. */
static float rate_of(int pass) {
    const double smoothest = 0.25;
    return (float)(2 / (12 + smoothest + (12 - smoothest) * cos(M_PI * (pass + 0.5) / LEVELLINGS)));
}

/* The head is zero outside the box, so that nothing moves beyond the cells next to it. */
static void even_out(bw_sim *sim, bw_array *air, bw_box box) {
    static_assert(LEVELLINGS % 2 == 0, "the last pass writes the first head");
    bw_array *heads[2] = {bw_take_zeros(sim), bw_take_zeros(sim)}, *moved = bw_pool_take(&sim->pool);
    for (int k = 0; k < LEVELLINGS; k++)
        bw_level_air(&sim->team, 0, box, (level_air_Args){rate_of(k)},
                     (level_air_Fields){heads[1 - k % 2], heads[k % 2], air, &sim->kinds});
    box = bw_box_grown(box, 1);
    bw_array *share = heads[1];
    bw_level_air(&sim->team, 1, box, (level_air_Args){0}, (level_air_Fields){share, heads[0], air, &sim->kinds});
    for (int k = 0; k < BW_SCALARS; k++)
        if (sim->scalars[k]) {
            bw_follow_air(&sim->team, 0, box, (follow_air_Args){0},
                          (follow_air_Fields){moved, sim->scalars[k], heads[0], share, &sim->kinds});
            bw_follow_air(&sim->team, 1, box, (follow_air_Args){0},
                          (follow_air_Fields){.result = sim->scalars[k], .values = moved});
        }
    bw_pool_give(&sim->pool, heads[0]);
    bw_pool_give(&sim->pool, share);
    bw_pool_give(&sim->pool, moved);
}

static void classify(bw_sim *sim, bw_array *solid, bw_box box) {
    box.margin = 1;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= box.low[axis] == 0;
        box.high[axis] += box.high[axis] < sim->layout.cells[axis] ? 0 : sim->layout.periodic[axis] ? 1 : 2;
    }
    bw_classify(&sim->team, 0, box, (classify_Args){sim->walls},
                (classify_Fields){&sim->kinds, &sim->spans[0], &sim->spans[1], &sim->spans[2], solid});
}

bw_status bw_redo_solids(bw_sim *sim, bw_box box, double seconds, bw_error *error) {
    bw_array *solid = bw_pool_take(&sim->pool);
    bw_recall(&sim->team, 0, bw_box_runs(&sim->layout), (recall_Args){0}, (recall_Fields){solid, &sim->kinds});
    bw_impose(&sim->team, 0, box, (impose_Args){.invert = 1}, (impose_Fields){solid, &sim->kinds});
    for (int k = 0; k < sim->scene.collider_count; k++) {
        Shape shape = bw_solid_shape(sim, &sim->scene.colliders[k]);
        bw_solidify(&sim->team, 0, bw_box_overlap(bw_shape_bounds(sim, &shape, false), box), (solidify_Args){shape},
                    (solidify_Fields){solid, &sim->models.atlas});
    }
    bw_array *air = seconds > 0 ? take_air(sim, bw_box_grown(box, WAKE + 1), seconds) : nullptr;
    if (air)
        hand_over(sim, air, solid, bw_box_grown(box, 1));
    classify(sim, solid, bw_box_grown(box, REACH));
    if (air)
        even_out(sim, air, bw_box_grown(box, WAKE));
    bw_pool_give(&sim->pool, air);
    bw_pool_give(&sim->pool, solid);
    bw_multigrid_prepare(&sim->multigrid, &sim->team, &sim->kinds, sim->walls, bw_box_grown(box, 1));
    sim->is_surveyed = false;
    return sim->expansion ? bw_find_chambers(sim, box, error) : BW_OK;
}
