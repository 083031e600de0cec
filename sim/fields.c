/* Fields to and from the host. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "sim/cluster.h"
#include "sim/halo.h"
#include "sim/sim.h"
#include "sim/staging.h"

static int end_of_slab(const bw_sim *sim, int slab, int planes) {
    return slab + 1 == sim->team.count ? planes : sim->layout.split.starts[slab + 1];
}

bw_dense bw_dense_of(const bw_sim *sim, bw_field field) {
    bw_dense dense;
    bw_field_extent(&sim->plan.grid, field, dense.extent);
    dense.first = sim->layout.split.starts[sim->team.begin];
    dense.end = end_of_slab(sim, sim->team.end - 1, dense.extent[2]);
    dense.plane = (size_t)dense.extent[0] * dense.extent[1];
    dense.values = dense.plane * (dense.end - dense.first);
    return dense;
}

void bw_sim_planes(const bw_sim *sim, bw_field field, int *first, int *count) {
    bw_dense dense = bw_dense_of(sim, field);
    *first = dense.first;
    *count = dense.end - dense.first;
}

/* Copies each slab's planes, packed in a block of the pool, out to `to`, or else in from `from`. */
static void move_dense(bw_sim *sim, bw_dense dense, const bw_array *packed, float *to, const float *from) {
    for (int s = sim->team.begin; s < sim->team.end; s++) {
        int first = sim->layout.split.starts[s];
        size_t start = (first - dense.first) * dense.plane;
        size_t bytes = (end_of_slab(sim, s, dense.extent[2]) - first) * dense.plane * sizeof(float);
        bw_device *device = bw_team_device(&sim->team, s);
        if (to)
            device->backend->download(device, BW_MAIN, to + start, packed->at[s], bytes);
        else
            device->backend->upload(device, BW_MAIN, packed->at[s], from + start, bytes);
    }
}

static bool is_state(bw_field field) { return (unsigned)field <= BW_FIELD_W; }

/* What holds a field, or else NULL. */
static bw_array *state_of(const bw_sim *sim, bw_field field) {
    if (!is_state(field))
        return field >= BW_FIELD_RED         ? sim->tints[field - BW_FIELD_RED]
               : field == BW_FIELD_EXPANSION ? sim->expansion
                                             : nullptr;
    return field < BW_FIELD_U ? sim->scalars[field] : sim->velocity.along[field - BW_FIELD_U];
}

static bw_status check_field(bw_field field, bw_error *error) {
    return (unsigned)field < BW_FIELD_COUNT ? BW_OK : bw_fail(error, BW_ERROR_INPUT, "there is no field %d", field);
}

void bw_clear(bw_sim *sim, bw_array *field) {
    bw_fill(&sim->team, 0, bw_box_padded(&sim->layout), (fill_Args){0}, (fill_Fields){field});
}

bw_array *bw_take_zeros(bw_sim *sim) {
    bw_array *field = bw_pool_take(&sim->pool);
    bw_clear(sim, field);
    return field;
}

/* The fields that follow from others. Where the scene has no use for one, it is the same everywhere. */
static void pack_optional(bw_sim *sim, bw_field field, bw_box box, pack_Args args, bw_array *packed) {
    pack_Fields fields = {packed, sim->fuel, sim->temperature};
    args.derived = FROM_FUEL;
    args.factor = (float)sim->scene.fire.burn_rate;
    args.ignition = (float)sim->scene.fire.ignition;
    if (field == BW_FIELD_EXPANSION) {
        fields = (pack_Fields){packed, sim->expansion, &sim->kinds};
        args.derived = FROM_OUTFLOW;
        args.factor = (float)(1 / sim->plan.grid.cell_size);
    } else if (field >= BW_FIELD_RED) {
        fields = (pack_Fields){packed, sim->tints[field - BW_FIELD_RED], sim->density};
        args.derived = FROM_TINT;
    }
    args.derived = fields.values ? args.derived : FROM_NOTHING;
    args.factor = fields.values ? args.factor : (float)(field >= BW_FIELD_RED);
    bw_pack(&sim->team, PACK_DERIVED, box, args, fields);
}

static void queue_read(bw_sim *sim, bw_field field, bool raw, float *values) {
    bw_dense dense = bw_dense_of(sim, field);
    bw_array *packed = bw_pool_take(&sim->pool);
    bw_box box = {.grid = &sim->layout, .other = &sim->multigrid.levels[0].layout};
    for (int axis = 0; axis < 3; axis++)
        box.high[axis] = dense.extent[axis];
    pack_Args args = {.width = dense.extent[0], .height = dense.extent[1]};
    if ((raw || is_state(field)) && state_of(sim, field)) {
        bw_pack(&sim->team, PACK_VALUES, box, args, (pack_Fields){packed, state_of(sim, field), nullptr});
    } else if (field == BW_FIELD_FUEL || field >= BW_FIELD_FLAME) {
        pack_optional(sim, field, box, args, packed);
    } else if (field == BW_FIELD_PRESSURE) {
        bw_pack(&sim->team, PACK_BOARD, box, args,
                (pack_Fields){packed, sim->pressure.colour[RED], sim->pressure.colour[BLACK]});
    } else {
        args.invert = field == BW_FIELD_SOLID;
        int axis = field == BW_FIELD_OPEN_U ? 0 : field == BW_FIELD_OPEN_V ? 1 : 2;
        args.bits = args.invert ? FLUID : (LIVE_FACE | OUTER_FACE) << axis;
        bw_pack(&sim->team, PACK_FLAG, box, args, (pack_Fields){packed, &sim->kinds, nullptr});
    }
    move_dense(sim, dense, packed, values, nullptr);
    bw_pool_give(&sim->pool, packed);
}

bw_status bw_sim_read(bw_sim *sim, bw_field field, float *values, bw_error *error) {
    BW_TRY(check_field(field, error));
    queue_read(sim, field, false, values);
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}

bool bw_keeps_field(const bw_sim *sim, bw_field field) { return state_of(sim, field) || field == BW_FIELD_PRESSURE; }

bw_status bw_read_kept(bw_sim *sim, bw_field field, float *values, bw_error *error) {
    queue_read(sim, field, true, values);
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}

void bw_queue_read(bw_sim *sim, bw_field field, float *values) { queue_read(sim, field, false, values); }

bw_status bw_gather_field(bw_sim *sim, bw_field field, float *whole, bw_error *error) {
    bw_cluster *cluster = sim->team.cluster;
    bw_dense dense = bw_dense_of(sim, field);
    if (!cluster) {
        bw_queue_read(sim, field, whole);
        return BW_OK;
    }
    float *own = cluster->rank == 0 ? nullptr : malloc(dense.values * sizeof *own);
    bw_status status = bw_sim_agree(sim, own || cluster->rank == 0 ? BW_OK : bw_out_of_memory(error), error);
    if (status == BW_OK)
        status = bw_sim_read(sim, field, own ? own : whole, error);
    if (status == BW_OK && own)
        bw_cluster_start(cluster, true, 0, own, dense.values * sizeof *own);
    for (int rank = 1; rank < cluster->size && status == BW_OK && !own; rank++) {
        int first = sim->layout.split.starts[rank], planes = end_of_slab(sim, rank, dense.extent[2]) - first;
        bw_cluster_start(cluster, false, rank, whole + first * dense.plane, planes * dense.plane * sizeof *whole);
    }
    if (status == BW_OK)
        status = bw_cluster_wait(cluster, error);
    free(own);
    return status;
}

bw_status bw_sim_read_start(bw_sim *sim, bw_field field, bw_staging *staging, bw_error *error) {
    BW_TRY(check_field(field, error));
    BW_TRY(bw_sim_agree(sim, bw_staging_holds(staging, bw_dense_of(sim, field).values * sizeof(float), error), error));
    queue_read(sim, field, false, staging->memory);
    return bw_sim_agree(sim, bw_staging_signal(staging, error), error);
}

/* `face` is the axis of a velocity's component, or negative. */
static void unpack(bw_sim *sim, bw_array *field, int face, unpack_Args args, bw_array *packed) {
    args.face = face;
    args.outside = face < 0 ? 0 : sim->outside[face];
    bw_unpack(&sim->team, 0, bw_box_padded(&sim->layout), args, (unpack_Fields){field, packed, &sim->kinds});
    sim->velocity_is_projected = sim->velocity_is_projected && face < 0;
    sim->is_measured = false;
}

void bw_clear_solids(bw_sim *sim) {
    for (int k = 0; k < BW_SCALARS; k++)
        if (sim->scalars[k])
            unpack(sim, sim->scalars[k], -1, (unpack_Args){.source = UNPACK_OWN}, nullptr);
    for (int axis = 0; axis < 3; axis++)
        unpack(sim, sim->velocity.along[axis], axis, (unpack_Args){.source = UNPACK_OWN}, nullptr);
}

bw_status bw_set_field(bw_sim *sim, bw_field field, const float *values, double constant, bw_error *error) {
    bw_dense dense = bw_dense_of(sim, field);
    bw_array *packed = bw_pool_take(&sim->pool);
    if (values)
        move_dense(sim, dense, packed, nullptr, values);
    if (field == BW_FIELD_PRESSURE)
        bw_unpack_board(&sim->team, 0, bw_box_with(bw_box_cells(&sim->layout), &sim->multigrid.levels[0].layout),
                        (unpack_board_Args){0},
                        (unpack_board_Fields){sim->pressure.colour[RED], sim->pressure.colour[BLACK], packed});
    else
        unpack(sim, state_of(sim, field), is_state(field) ? (int)field - BW_FIELD_U : -1,
               (unpack_Args){dense.extent[0], dense.extent[1], .source = values ? UNPACK_DENSE : UNPACK_CONSTANT,
                             .constant = (float)constant},
               packed);
    bw_pool_give(&sim->pool, packed);
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}

static bw_status check_values(bw_field field, const float *values, size_t count, bw_error *error) {
    float least = field == BW_FIELD_DENSITY || field == BW_FIELD_FUEL ? 0 : -FLT_MAX;
    /* With no way out of the first loop, the compiler takes many values at once. */
    int all_good = 1;
#pragma omp parallel for simd reduction(& : all_good) if (parallel : count > 1 << 20)
    for (size_t i = 0; i < count; i++)
        all_good &= (values[i] >= least) & (values[i] <= FLT_MAX);
    for (size_t i = 0; i < count && !all_good; i++)
        if (!(values[i] >= least && values[i] <= FLT_MAX))
            return bw_fail(error, BW_ERROR_INPUT, "%s cannot be %g, as it is at index %zu", bw_field_name(field),
                           values[i], i);
    return BW_OK;
}

bw_status bw_write_kept(bw_sim *sim, bw_field field, const float *values, bw_error *error) {
    BW_TRY(bw_sim_agree(sim, check_values(field, values, bw_dense_of(sim, field).values, error), error));
    return bw_set_field(sim, field, values, 0, error);
}

static bw_status check_state(const bw_sim *sim, bw_field field, const char *verb, bw_error *error) {
    BW_TRY(check_field(field, error));
    if (!is_state(field))
        return bw_fail(error, BW_ERROR_INPUT, "%s cannot be %s", bw_field_name(field), verb);
    if (!state_of(sim, field))
        return bw_fail(error, BW_ERROR_INPUT, "fuel cannot be %s, since the scene has no fire", verb);
    return BW_OK;
}

bw_status bw_sim_write(bw_sim *sim, bw_field field, const float *values, bw_error *error) {
    BW_TRY(check_state(sim, field, "written", error));
    return bw_write_kept(sim, field, values, error);
}

static bw_status check_slab(const bw_sim *sim, int slab, bw_error *error) {
    if (slab < sim->team.begin || slab >= sim->team.end)
        return bw_fail(error, BW_ERROR_INPUT, "this process has no slab %d", slab);
    const bw_backend *backend = sim->team.drivers[slab]->device->backend;
    if (!backend->is_host && !backend->has_peers)
        return bw_fail(error, BW_ERROR_INPUT, "fields on %s have no address; use bw_sim_read", backend->name);
    return BW_OK;
}

bw_status bw_sim_map(bw_sim *sim, bw_field field, int slab, bw_mapping *mapping, bw_error *error) {
    BW_TRY(check_state(sim, field, "mapped", error));
    BW_TRY(bw_sim_agree(sim, check_slab(sim, slab, error), error));
    /* The last faces of a periodic axis are images of the first. */
    bw_exchange images = {.team = &sim->team};
    bw_refresh_halos(&images, &(bw_use){.array = state_of(sim, field), .access = BW_READ, .reach = BW_NEAR}, 1);
    bw_exchange_run(&images);
    int first = sim->layout.split.starts[slab];
    *mapping = (bw_mapping){bw_pointer(state_of(sim, field)->at[slab]), sim->layout.pitch, sim->layout.plane, first,
                            end_of_slab(sim, slab, bw_dense_of(sim, field).extent[2]) - first};
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}

bw_status bw_sim_changed(bw_sim *sim, bw_field field, bw_error *error) {
    BW_TRY(check_state(sim, field, "changed", error));
    unpack(sim, state_of(sim, field), (int)field - BW_FIELD_U, (unpack_Args){.source = UNPACK_OWN}, nullptr);
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}
