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

static void hand_smoke_over(bw_sim *sim, bw_array *solid, bw_box box) {
    const hand_over_Args passes[] = {{LAST_RANK, 3}, {3, 2}, {2, KEPT}, {KEPT, FREED}, {0, 0}};
    bw_array *fates = bw_take_zeros(sim);
    bw_mark_fates(&sim->team, 0, box, (mark_fates_Args){0}, (mark_fates_Fields){fates, &sim->kinds, solid});
    for (int rank = KEPT; rank < LAST_RANK; rank++)
        bw_rank_fates(&sim->team, 0, box, (rank_fates_Args){rank}, (rank_fates_Fields){fates});
    for (int k = 0; k < BW_SCALARS; k++)
        for (int pass = 0; pass < BW_COUNT(passes) && sim->scalars[k]; pass++)
            bw_hand_over(&sim->team, 0, box, passes[pass], (hand_over_Fields){sim->scalars[k], fates});
    bw_pool_give(&sim->pool, fates);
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

bw_status bw_redo_solids(bw_sim *sim, bw_box box, bool keeps_smoke, bw_error *error) {
    bw_array *solid = bw_pool_take(&sim->pool);
    bw_recall(&sim->team, 0, bw_box_runs(&sim->layout), (recall_Args){0}, (recall_Fields){solid, &sim->kinds});
    bw_impose(&sim->team, 0, box, (impose_Args){.invert = 1}, (impose_Fields){solid, &sim->kinds});
    for (int k = 0; k < sim->scene.collider_count; k++) {
        Shape shape = bw_solid_shape(sim, &sim->scene.colliders[k]);
        bw_solidify(&sim->team, 0, bw_box_overlap(bw_shape_bounds(sim, &shape, false), box), (solidify_Args){shape},
                    (solidify_Fields){solid, &sim->models.atlas});
    }
    if (keeps_smoke)
        hand_smoke_over(sim, solid, bw_box_grown(box, 1));
    classify(sim, solid, bw_box_grown(box, REACH));
    bw_pool_give(&sim->pool, solid);
    bw_multigrid_prepare(&sim->multigrid, &sim->team, &sim->kinds, sim->walls, bw_box_grown(box, 1));
    sim->is_surveyed = false;
    return sim->expansion ? bw_find_chambers(sim, box.low[2], box.high[2], error) : BW_OK;
}
