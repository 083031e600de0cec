/* Fields to and from the host. */
#include <math.h>
#include <stdlib.h>

#include "sim/sim.h"
#include "sim/staging.h"

/* A field's unpadded array. This process has the planes from `first` up to `end`. */
typedef struct Dense {
    int extent[3], first, end;
    size_t plane, values;
} Dense;

static int end_of_slab(const bw_sim *sim, int slab, int planes) {
    return slab + 1 == sim->team.count ? planes : sim->layout.split.starts[slab + 1];
}

static Dense dense_of(const bw_sim *sim, bw_field field) {
    Dense dense;
    bw_field_extent(&sim->plan.grid, field, dense.extent);
    dense.first = sim->layout.split.starts[sim->team.begin];
    dense.end = end_of_slab(sim, sim->team.end - 1, dense.extent[2]);
    dense.plane = (size_t)dense.extent[0] * dense.extent[1];
    dense.values = dense.plane * (dense.end - dense.first);
    return dense;
}

void bw_sim_planes(const bw_sim *sim, bw_field field, int *first, int *count) {
    Dense dense = dense_of(sim, field);
    *first = dense.first;
    *count = dense.end - dense.first;
}

/* Copies each slab's planes, packed in a block of the pool, out to `to`, or else in from `from`. */
static void move_dense(bw_sim *sim, Dense dense, const bw_array *packed, float *to, const float *from) {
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

static bw_array *state_of(bw_sim *sim, bw_field field) {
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

/* Fuel, and the fields that follow from others. Where the scene has no use for one, it is the same everywhere. */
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
    bw_pack(&sim->team, field == BW_FIELD_FUEL && sim->fuel ? PACK_VALUES : PACK_DERIVED, box, args, fields);
}

static void queue_read(bw_sim *sim, bw_field field, float *values) {
    Dense dense = dense_of(sim, field);
    bw_array *packed = bw_pool_take(&sim->pool);
    bw_box box = {.grid = &sim->layout, .other = &sim->multigrid.levels[0].layout};
    for (int axis = 0; axis < 3; axis++)
        box.high[axis] = dense.extent[axis];
    pack_Args args = {.width = dense.extent[0], .height = dense.extent[1]};
    if (field == BW_FIELD_FUEL || field >= BW_FIELD_FLAME) {
        pack_optional(sim, field, box, args, packed);
    } else if (is_state(field)) {
        bw_pack(&sim->team, PACK_VALUES, box, args, (pack_Fields){packed, state_of(sim, field), NULL});
    } else if (field == BW_FIELD_PRESSURE) {
        bw_pack(&sim->team, PACK_BOARD, box, args,
                (pack_Fields){packed, sim->pressure.colour[RED], sim->pressure.colour[BLACK]});
    } else {
        args.invert = field == BW_FIELD_SOLID;
        args.bits = args.invert ? FLUID : (LIVE_FACE | OUTER_FACE) << (field - BW_FIELD_OPEN_U);
        bw_pack(&sim->team, PACK_FLAG, box, args, (pack_Fields){packed, &sim->kinds, NULL});
    }
    move_dense(sim, dense, packed, values, NULL);
    bw_pool_give(&sim->pool, packed);
}

bw_status bw_sim_read(bw_sim *sim, bw_field field, float *values, bw_error *error) {
    BW_TRY(check_field(field, error));
    queue_read(sim, field, values);
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}

bw_status bw_sim_read_start(bw_sim *sim, bw_field field, bw_staging *staging, bw_error *error) {
    BW_TRY(check_field(field, error));
    BW_TRY(bw_sim_agree(sim, bw_staging_holds(staging, dense_of(sim, field).values * sizeof(float), error), error));
    queue_read(sim, field, staging->memory);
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
            unpack(sim, sim->scalars[k], -1, (unpack_Args){.source = UNPACK_OWN}, NULL);
    for (int axis = 0; axis < 3; axis++)
        unpack(sim, sim->velocity.along[axis], axis, (unpack_Args){.source = UNPACK_OWN}, NULL);
}

/* With no `values`, every one is `constant`. */
static bw_status set_field(bw_sim *sim, bw_field field, const float *values, double constant, bw_error *error) {
    Dense dense = dense_of(sim, field);
    bw_array *packed = bw_pool_take(&sim->pool);
    if (values)
        move_dense(sim, dense, packed, NULL, values);
    unpack(sim, state_of(sim, field), (int)field - BW_FIELD_U,
           (unpack_Args){dense.extent[0], dense.extent[1], .source = values ? UNPACK_DENSE : UNPACK_CONSTANT,
                         .constant = (float)constant},
           packed);
    bw_pool_give(&sim->pool, packed);
    return bw_sim_agree(sim, bw_team_finish(&sim->team, error), error);
}

static bw_status check_values(bw_field field, const float *values, size_t count, bw_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]) || ((field == BW_FIELD_DENSITY || field == BW_FIELD_FUEL) && values[i] < 0))
            return bw_fail(error, BW_ERROR_INPUT, "%s cannot be %g, as it is at index %zu", bw_field_name(field),
                           values[i], i);
    return BW_OK;
}

bw_status bw_sim_write(bw_sim *sim, bw_field field, const float *values, bw_error *error) {
    BW_TRY(check_field(field, error));
    if (!is_state(field))
        return bw_fail(error, BW_ERROR_INPUT, "%s cannot be written", bw_field_name(field));
    if (!state_of(sim, field))
        return bw_fail(error, BW_ERROR_INPUT, "fuel cannot be written, since the scene has no fire");
    BW_TRY(bw_sim_agree(sim, check_values(field, values, dense_of(sim, field).values, error), error));
    return set_field(sim, field, values, 0, error);
}

/* Samples the scene's function at the field's points, and tallies the mean of each row. */
static bw_status sample_field(const bw_sim *sim, bw_field field, Dense dense, float *values, bw_tally *rows,
                              bw_error *error) {
    if (!values)
        return bw_fail(error, BW_ERROR_DEVICE, "out of host memory for the initial %s", bw_field_name(field));
    const bw_grid *grid = &sim->plan.grid;
    const int *extent = dense.extent;
    for (int z = dense.first; z < dense.end; z++)
        for (int y = 0; y < extent[1]; y++, values += extent[0]) {
            double first[3] = {0, y, z}, sum = 0;
            for (int axis = 0; axis < 3; axis++)
                first[axis] =
                    grid->origin[axis] + (first[axis] + (extent[axis] > grid->cells[axis] ? 0 : 0.5)) * grid->cell_size;
            BW_TRY(sim->scene.sample(sim->scene.user, field, first, grid->cell_size, extent[0], values, error));
            for (int x = 0; x < extent[0]; x++)
                sum += values[x];
            bw_tally_add(rows, SUM_A, (float)(sum / extent[0]));
        }
    return BW_OK;
}

static bw_status set_initial_field(bw_sim *sim, bw_field field, double mean, bw_error *error) {
    float *values = NULL;
    bw_status status = BW_OK;
    if (sim->scene.initial.varying >> field & 1) {
        Dense dense = dense_of(sim, field);
        bw_tally rows = {0};
        values = malloc(dense.values * sizeof *values);
        status = bw_sim_agree(sim, sample_field(sim, field, dense, values, &rows, error), error);
        if (status == BW_OK)
            status = bw_team_pool_tally(&sim->team, &rows, error);
        mean = bw_tally_value(&rows, SUM_A) / dense.extent[1] / dense.extent[2];
    }
    if (field >= BW_FIELD_U)
        sim->outside[field - BW_FIELD_U] = (float)mean;
    if (status == BW_OK)
        status = set_field(sim, field, values, mean, error);
    free(values);
    return status;
}

bw_status bw_set_initial_fields(bw_sim *sim, bw_error *error) {
    const bw_initial *initial = &sim->scene.initial;
    const double constants[] = {initial->density,     initial->temperature, initial->fuel,
                                initial->velocity[0], initial->velocity[1], initial->velocity[2]};
    for (int field = 0; field < BW_COUNT(constants); field++)
        if (state_of(sim, field))
            BW_TRY(set_initial_field(sim, field, constants[field], error));
    return BW_OK;
}
