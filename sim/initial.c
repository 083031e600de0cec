/* The fields at time 0. */
#include <stdlib.h>

#include "sim/sim.h"

/* Fewer values than this are not worth other threads. */
enum { MANY_VALUES = 1 << 18 };

/* Samples the scene's function at the field's points, and tallies the mean of each row. */
static bw_status sample_plane(const bw_sim *sim, bw_field field, const int extent[3], int z, float *values,
                              bw_tally *rows, bw_error *error) {
    const bw_grid *grid = &sim->plan.grid;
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

/* A failure is that of the lowest plane, however the threads share them. */
static bw_status sample_field(const bw_sim *sim, bw_field field, bw_dense dense, float *values, bw_tally *rows,
                              bw_error *error) {
    if (!values)
        return bw_fail(error, BW_ERROR_DEVICE, "out of host memory for the initial %s", bw_field_name(field));
    _Atomic int failed = dense.end;
#pragma omp parallel for schedule(dynamic) if (sim->scene.initial.in_parallel && dense.values >= MANY_VALUES)
    for (int z = dense.first; z < dense.end; z++) {
        if (z > failed)
            continue;
        bw_tally own = {0};
        bw_error cause;
        bw_status status =
            sample_plane(sim, field, dense.extent, z, values + (z - dense.first) * dense.plane, &own, &cause);
#pragma omp critical(bw_initial)
        if (status == BW_OK) {
            bw_tally_merge(rows, &own);
        } else if (z < failed) {
            failed = z;
            *error = cause;
            error->status = status;
        }
    }
    return failed < dense.end ? error->status : BW_OK;
}

static bw_status set_initial_field(bw_sim *sim, bw_field field, double mean, bw_error *error) {
    float *values = nullptr;
    bw_status status = BW_OK;
    if (sim->scene.initial.varying >> field & 1) {
        bw_dense dense = bw_dense_of(sim, field);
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
        status = bw_set_field(sim, field, values, mean, error);
    free(values);
    return status;
}

bw_status bw_set_initial_fields(bw_sim *sim, bw_error *error) {
    const bw_initial *initial = &sim->scene.initial;
    const double constants[] = {initial->density,     initial->temperature, initial->fuel,
                                initial->velocity[0], initial->velocity[1], initial->velocity[2]};
    for (int field = 0; field < BW_COUNT(constants); field++)
        if (bw_keeps_field(sim, field))
            BW_TRY(set_initial_field(sim, field, constants[field], error));
    return BW_OK;
}
