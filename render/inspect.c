/* Views of a field in false colour. */
#include <math.h>

#include "render/renderer.h"

/* Linear RGB. The first rises evenly in lightness; the second, for signed values, is darkest at zero. */
static const Vec rising[SCALE_STOPS] = {
    {0.008f, 0.008f, 0.05f}, {0.11f, 0.015f, 0.26f}, {0.55f, 0.04f, 0.17f}, {0.95f, 0.28f, 0.025f}, {1, 0.92f, 0.45f}};
static const Vec opposed[SCALE_STOPS] = {
    {0.45f, 0.85f, 1}, {0.03f, 0.2f, 0.65f}, {0.02f, 0.02f, 0.025f}, {0.65f, 0.08f, 0.03f}, {1, 0.75f, 0.35f}};

/* Optical depth across the domain at the top of the scale. */
static const double volume_depth[BW_SHOW_COUNT] = {[BW_SHOW_DENSITY] = 600, [BW_SHOW_TEMPERATURE] = 150,
                                                   [BW_SHOW_SPEED] = 25,    [BW_SHOW_VORTICITY] = 80,
                                                   [BW_SHOW_PRESSURE] = 30, [BW_SHOW_SOLIDS] = 2000};

static const Vec *stops_of(bw_quantity quantity) { return quantity == BW_SHOW_PRESSURE ? opposed : rising; }

void bw_scale_color(bw_quantity quantity, double share, float color[3]) {
    double place = fmin(fmax(share, 0), 1) * (SCALE_STOPS - 1), below = fmin(floor(place), SCALE_STOPS - 2);
    const Vec *p = stops_of(quantity) + (int)below;
    const double ends[3][2] = {{p[0].x, p[1].x}, {p[0].y, p[1].y}, {p[0].z, p[1].z}};
    for (int k = 0; k < 3; k++)
        color[k] = (float)(1.055 * pow(ends[k][0] + (place - below) * (ends[k][1] - ends[k][0]), 1 / 2.4) - 0.055);
}

/* Gives the largest magnitude, and the mean over the fluid. */
static bw_status probe(bw_sim *sim, int variant, probe_Args args, probe_Fields fields, double *peak, double *mean,
                       bw_error *error) {
    double tally[TALLY_SLOTS];
    fields.kinds = &sim->kinds;
    bw_probe(&sim->team, variant, bw_box_with(bw_box_padded(&sim->layout), &sim->multigrid.levels[0].layout), args,
             fields);
    BW_TRY(bw_team_collect(&sim->team, tally, error));
    *peak = tally[PEAK_A];
    *mean = tally[SUM_A] / fmax(sim->fluid_cells, 1);
    return BW_OK;
}

static bw_status find_values(bw_sim *sim, bw_quantity quantity, bw_array *values, double *peak, bw_error *error) {
    bw_array *const *u = sim->velocity.along;
    probe_Args args = {1, 0};
    probe_Fields fields = {.values = values, .first = quantity == BW_SHOW_DENSITY ? sim->density : sim->temperature};
    double mean = 0;
    switch (quantity) {
    case BW_SHOW_SPEED:
        return probe(sim, PROBE_SPEED, args, (probe_Fields){values, u[0], u[1], u[2], nullptr}, peak, &mean, error);
    case BW_SHOW_VORTICITY: {
        bw_curls curls = bw_take_curls(sim, sim->velocity);
        args.scale = (float)(1 / sim->plan.grid.cell_size);
        fields.first = curls.parts[3];
        bw_status status = probe(sim, PROBE_SCALAR, args, fields, peak, &mean, error);
        bw_give_curls(sim, curls);
        return status;
    }
    case BW_SHOW_PRESSURE: /* whose level means nothing in a closed box */
        fields.first = sim->pressure.colour[RED];
        fields.second = sim->pressure.colour[BLACK];
        BW_TRY(probe(sim, PROBE_BOARD, args, fields, peak, &mean, error));
        args.offset = (float)mean;
        return probe(sim, PROBE_BOARD, args, fields, peak, &mean, error);
    default:
        return probe(sim, quantity == BW_SHOW_SOLIDS ? PROBE_SOLID : PROBE_SCALAR, args, fields, peak, &mean, error);
    }
}

bw_status bw_paint_quantity(bw_renderer *r, Lens lens, bw_error *error) {
    bw_sim *sim = r->sim;
    const bw_view *view = &r->view;
    const int *cells = sim->layout.cells;
    bw_array *values = bw_pool_take(&sim->pool);
    double peak = 0;
    bw_status status = find_values(sim, view->quantity, values, &peak, error);
    r->scale[1] = view->limit > 0 ? view->limit : peak > 1e-20 ? peak : 1;
    r->scale[0] = view->quantity == BW_SHOW_PRESSURE ? -r->scale[1] : 0;

    inspect_Args args = {.size = {(float)cells[0], (float)cells[1], (float)cells[2]},
                         .lens = lens,
                         .low = (float)r->scale[0],
                         .high = (float)r->scale[1],
                         .extinction = (float)(volume_depth[view->quantity] / sim->scene.domain.resolution),
                         .axis = view->axis,
                         .layer = (int)fmin(view->position * cells[view->axis], cells[view->axis] - 1)};
    /* A solid is seen at its edge, where its value is small. */
    for (int k = 0; k < SCALE_STOPS; k++)
        args.stops[k] =
            stops_of(view->quantity)[view->quantity == BW_SHOW_SOLIDS && !view->slice ? SCALE_STOPS - 1 : k];
    if (status == BW_OK)
        bw_inspect(&sim->team, view->slice, bw_box_with(bw_box_cells(&r->layer.layout), &sim->layout), args,
                   (inspect_Fields){&r->layer.array, values});
    bw_pool_give(&sim->pool, values);
    return status;
}
