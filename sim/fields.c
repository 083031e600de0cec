/* Fields to and from the host. */
#include <math.h>
#include <stdlib.h>

#include "sim/sim.h"
#include "sim/staging.h"

/* A field's unpadded array, of which each slab has its planes in a block of the pool. */
typedef struct Dense {
    int extent[3];
    bw_array *array;
} Dense;

static size_t values_in(const int extent[3]) { return (size_t)extent[0] * extent[1] * extent[2]; }

static Dense take_dense(bw_sim *sim, bw_field field) {
    Dense dense = {.array = bw_pool_take(&sim->pool)};
    bw_field_extent(&sim->plan.grid, field, dense.extent);
    return dense;
}

/* Copies each slab's planes out to `to`, or else in from `from`. */
static void move_dense(bw_sim *sim, Dense dense, float *to, const float *from) {
    size_t plane = (size_t)dense.extent[0] * dense.extent[1];
    for (int s = 0; s < sim->team.count; s++) {
        const int *starts = sim->layout.split.starts;
        size_t first = starts[s], end = s + 1 == sim->team.count ? dense.extent[2] : starts[s + 1];
        size_t bytes = (end - first) * plane * sizeof(float);
        bw_device *device = sim->team.slabs[s].device;
        if (to)
            device->backend->download(device, to + first * plane, dense.array->at[s], bytes);
        else
            device->backend->upload(device, dense.array->at[s], from + first * plane, bytes);
    }
}

static bool is_state(bw_field field) { return (unsigned)field <= BW_FIELD_W; }

static bw_array *state_of(bw_sim *sim, bw_field field) {
    return field == BW_FIELD_DENSITY       ? sim->density
           : field == BW_FIELD_TEMPERATURE ? sim->temperature
                                           : sim->velocity.along[field - BW_FIELD_U];
}

static bw_status check_field(bw_field field, bw_error *error) {
    return (unsigned)field < BW_FIELD_COUNT ? BW_OK : bw_fail(error, BW_ERROR_INPUT, "there is no field %d", field);
}

static void queue_read(bw_sim *sim, bw_field field, float *values) {
    Dense dense = take_dense(sim, field);
    bw_box box = {.grid = &sim->layout, .other = &sim->multigrid.levels[0].layout};
    for (int axis = 0; axis < 3; axis++)
        box.high[axis] = dense.extent[axis];
    pack_Args args = {.width = dense.extent[0], .height = dense.extent[1]};
    if (is_state(field)) {
        bw_pack(&sim->team, PACK_VALUES, box, args, (pack_Fields){dense.array, state_of(sim, field), NULL});
    } else if (field == BW_FIELD_PRESSURE) {
        bw_pack(&sim->team, PACK_BOARD, box, args,
                (pack_Fields){dense.array, sim->pressure.colour[RED], sim->pressure.colour[BLACK]});
    } else {
        args.invert = field == BW_FIELD_SOLID;
        args.bits = args.invert ? FLUID : (LIVE_FACE | OUTER_FACE) << (field - BW_FIELD_OPEN_U);
        bw_pack(&sim->team, PACK_FLAG, box, args, (pack_Fields){dense.array, &sim->kinds, NULL});
    }
    move_dense(sim, dense, values, NULL);
    bw_pool_give(&sim->pool, dense.array);
}

bw_status bw_sim_read(bw_sim *sim, bw_field field, float *values, bw_error *error) {
    BW_TRY(check_field(field, error));
    queue_read(sim, field, values);
    return bw_team_finish(&sim->team, error);
}

bw_status bw_sim_read_start(bw_sim *sim, bw_field field, bw_staging *staging, bw_error *error) {
    BW_TRY(check_field(field, error));
    int extent[3];
    bw_field_extent(&sim->plan.grid, field, extent);
    BW_TRY(bw_staging_holds(staging, values_in(extent) * sizeof(float), error));
    queue_read(sim, field, staging->memory);
    return bw_staging_signal(staging, error);
}

/* With no `values`, every one is `constant`. */
static bw_status set_field(bw_sim *sim, bw_field field, const float *values, double constant, bw_error *error) {
    Dense dense = take_dense(sim, field);
    if (values)
        move_dense(sim, dense, NULL, values);
    int face = field >= BW_FIELD_U ? (int)field - BW_FIELD_U : -1;
    bw_unpack(&sim->team, 0, bw_box_padded(&sim->layout),
              (unpack_Args){dense.extent[0], dense.extent[1], face, values != NULL, (float)constant,
                            face < 0 ? 0 : sim->outside[face]},
              (unpack_Fields){state_of(sim, field), dense.array, &sim->kinds});
    bw_pool_give(&sim->pool, dense.array);
    sim->velocity_is_projected = sim->velocity_is_projected && face < 0;
    return bw_team_finish(&sim->team, error);
}

bw_status bw_sim_write(bw_sim *sim, bw_field field, const float *values, bw_error *error) {
    BW_TRY(check_field(field, error));
    if (!is_state(field))
        return bw_fail(error, BW_ERROR_INPUT, "%s cannot be written", bw_field_name(field));
    int extent[3];
    bw_field_extent(&sim->plan.grid, field, extent);
    float peak = 0;
    for (size_t i = 0, count = values_in(extent); i < count; i++) {
        if (!isfinite(values[i]) || (field == BW_FIELD_DENSITY && values[i] < 0))
            return bw_fail(error, BW_ERROR_INPUT, "%s cannot be %g, as it is at index %zu", bw_field_name(field),
                           values[i], i);
        peak = fabsf(values[i]) > peak ? fabsf(values[i]) : peak;
    }
    if (field < BW_FIELD_U)
        *(field == BW_FIELD_DENSITY ? &sim->peak_density : &sim->peak_temperature) = peak;
    return set_field(sim, field, values, 0, error);
}

/* Samples the scene's function at the field's points, and gives their mean. */
static bw_status sample_field(const bw_sim *sim, bw_field field, const int extent[3], float *values, double *mean,
                              bw_error *error) {
    const bw_grid *grid = &sim->plan.grid;
    double sum = 0;
    for (int z = 0; z < extent[2]; z++)
        for (int y = 0; y < extent[1]; y++, values += extent[0]) {
            double first[3] = {0, y, z};
            for (int axis = 0; axis < 3; axis++)
                first[axis] =
                    grid->origin[axis] + (first[axis] + (extent[axis] > grid->cells[axis] ? 0 : 0.5)) * grid->cell_size;
            BW_TRY(sim->scene.sample(sim->scene.user, field, first, grid->cell_size, extent[0], values, error));
            for (int x = 0; x < extent[0]; x++)
                sum += values[x];
        }
    *mean = sum / (double)values_in(extent);
    return BW_OK;
}

static bw_status set_initial_field(bw_sim *sim, bw_field field, double mean, bw_error *error) {
    float *values = NULL;
    bw_status status = BW_OK;
    if (sim->scene.initial.varying >> field & 1) {
        int extent[3];
        bw_field_extent(&sim->plan.grid, field, extent);
        values = malloc(values_in(extent) * sizeof *values);
        status = values
                     ? sample_field(sim, field, extent, values, &mean, error)
                     : bw_fail(error, BW_ERROR_DEVICE, "out of host memory for the initial %s", bw_field_name(field));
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
    const double constants[] = {initial->density, initial->temperature, initial->velocity[0], initial->velocity[1],
                                initial->velocity[2]};
    for (int field = 0; field < BW_COUNT(constants); field++)
        BW_TRY(set_initial_field(sim, field, constants[field], error));
    return BW_OK;
}
