/* From each slab's layer to pixels, and the renderer's part of the API. */
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

#include "sim/exchange.h"
#include "sim/staging.h"

/* Behind the views in false colour. */
static const double plain_backdrop[3] = {0.012, 0.013, 0.017};

struct bw_gl_target {
    bw_sim *sim;
    void *handle;
};

bw_status bw_renderer_create(bw_sim *sim, bw_renderer **renderer, bw_error *error) {
    return bw_renderer_create_for(sim, &(bw_view){0}, renderer, error);
}

bw_status bw_renderer_create_for(bw_sim *sim, const bw_view *view, bw_renderer **renderer, bw_error *error) {
    *renderer = nullptr;
    bw_renderer *r = calloc(1, sizeof *r);
    if (!r)
        return bw_sim_agree(sim, bw_out_of_memory(error), error);
    r->sim = sim;
    r->view = *view;
    bw_prepare_pass(r, BW_PICTURE);
    bw_status status = bw_sim_agree(sim, bw_fit_sheets(r, error), error);
    if (status == BW_OK)
        *renderer = r;
    else
        bw_renderer_destroy(r);
    return status;
}

void bw_renderer_destroy(bw_renderer *renderer) {
    if (renderer)
        bw_release_sheets(renderer);
    free(renderer);
}

bw_status bw_renderer_set_view(bw_renderer *renderer, const bw_view *view, bw_error *error) {
    const int *size = view->size;
    if ((size[0] || size[1]) && (size[0] < 1 || size[1] < 1 || size[0] > BW_MAX_PICTURE || size[1] > BW_MAX_PICTURE))
        return bw_fail(error, BW_ERROR_INPUT, "a view cannot be %d x %d pixels", size[0], size[1]);
    if ((unsigned)view->quantity >= BW_SHOW_COUNT || (unsigned)view->axis > 2 ||
        !(view->position >= 0 && view->position <= 1 && view->limit >= 0 && view->limit <= 1e30))
        return bw_fail(error, BW_ERROR_INPUT, "a view's quantity, axis, position or limit is out of range");
    renderer->view = *view;
    return BW_OK;
}

void bw_renderer_scale(const bw_renderer *renderer, double *low, double *high) {
    *low = renderer->scale[0];
    *high = renderer->scale[1];
}

static size_t picture_bytes(const bw_renderer *r) { return (size_t)r->layer.layout.plane * sizeof(int); }

/* Each slab gets its rows of every layer. */
static void deal_layers(bw_renderer *r) {
    bw_exchange exchange = {.team = &r->sim->team};
    for (int target = 0; target < exchange.team->count; target++) {
        Layout rows = bw_layout_view(&r->bands.layout, target);
        size_t bytes = (size_t)rows.count * rows.plane * r->layer.array.element;
        for (int source = 0; source < exchange.team->count; source++)
            bw_exchange_add(&exchange, target, (bw_address){r->bands.array.at[target].buffer, source * bytes}, source,
                            bw_array_address(&r->layer.array, source, rows.first * rows.plane), bytes);
    }
    bw_exchange_run(&exchange);
}

static void join_bands(bw_team *team, bw_sheet *picture, const bw_sheet *band) {
    bw_exchange exchange = {.team = team};
    for (int source = 0; source < team->count; source++) {
        Layout rows = bw_layout_view(&band->layout, source);
        bw_exchange_add(&exchange, 0, bw_array_address(&picture->array, 0, rows.first * rows.plane), source,
                        band->array.at[source], (size_t)rows.count * rows.plane * band->array.element);
    }
    bw_exchange_run(&exchange);
}

static bw_status prepare(bw_renderer *r, bw_pass pass, Lens *lens, bw_error *error) {
    *lens = bw_prepare_pass(r, pass);
    bw_status status = bw_fit_sheets(r, error);
    return bw_sim_agree(r->sim, status == BW_OK ? bw_place_props(r, error) : status, error);
}

/* Leaves the pixels on the first slab. */
static bw_status queue_picture(bw_renderer *r, bw_error *error) {
    bw_sim *sim = r->sim;
    const bw_look *look = &r->scene.look;
    develop_Args args = {
        .background = bw_vec(plain_backdrop, 1), .layers = sim->team.count, .opaque = 1, .curve = NO_CURVE, .gain = 1};
    BW_TRY(prepare(r, BW_PICTURE, &args.lens, error));
    if (r->view.quantity == BW_SHOW_PICTURE) {
        bw_paint_smoke(r, args.lens);
        args.background = bw_vec(look->background, 1);
        args.opaque = !look->transparent;
        args.curve = sim->fuel ? CURVE_ON_LIGHT : CURVE_ON_COLOR;
        args.gain = (float)exp2(look->exposure);
        args.bloom = (float)look->bloom;
    } else {
        BW_TRY(bw_paint_quantity(r, args.lens, error));
    }
    deal_layers(r);
    bw_box box = bw_box_cells(&r->band.layout);
    if (args.bloom > 0) {
        bw_spread_bloom(r, args.lens);
        box.other = &r->bloom[1].layout;
    }
    bw_develop(&sim->team, args.bloom > 0, box, args,
               (develop_Fields){&r->band.array, &r->bands.array, &r->bloom[1].array});
    join_bands(&sim->team, &r->picture, &r->band);
    return BW_OK;
}

static bw_status queue_pass(bw_renderer *r, bw_pass pass, bw_error *error) {
    bw_team *team = &r->sim->team;
    flatten_Args args = {.layers = team->count, .is_weighted = pass == BW_PASS_DEPTH || pass == BW_PASS_MOTION};
    BW_TRY(prepare(r, pass, &args.lens, error));
    args.gain = (float)(pass <= BW_PASS_EMISSION ? exp2(r->scene.look.exposure)
                        : pass == BW_PASS_DEPTH  ? r->sim->plan.grid.cell_size
                                                 : 1);
    bw_paint_smoke(r, args.lens);
    deal_layers(r);
    bw_flatten(team, 1, bw_box_cells(&r->band.layout), args, (flatten_Fields){&r->raw_band.array, &r->bands.array});
    join_bands(team, &r->raw_picture, &r->raw_band);
    return BW_OK;
}

static void download(bw_renderer *r, const bw_sheet *picture, void *host) {
    bw_device *device = bw_team_device(&r->sim->team, 0);
    device->backend->download(device, BW_MAIN, host, picture->array.at[0],
                              (size_t)r->layer.layout.plane * picture->array.element);
}

bw_status bw_render_queue(bw_renderer *renderer, bw_pass pass, void *host, bw_error *error) {
    BW_TRY(pass == BW_PICTURE ? queue_picture(renderer, error) : queue_pass(renderer, pass, error));
    if (renderer->sim->team.begin == 0)
        download(renderer, pass == BW_PICTURE ? &renderer->picture : &renderer->raw_picture, host);
    return BW_OK;
}

static bw_status render_now(bw_renderer *r, bw_pass pass, void *host, bw_error *error) {
    BW_TRY(bw_render_queue(r, pass, host, error));
    return bw_sim_agree(r->sim, bw_team_finish(&r->sim->team, error), error);
}

bw_status bw_render(bw_renderer *renderer, uint8_t *pixels, bw_error *error) {
    return render_now(renderer, BW_PICTURE, pixels, error);
}

bw_status bw_render_pass(bw_renderer *renderer, bw_pass pass, float *values, bw_error *error) {
    if ((unsigned)pass >= BW_PASS_COUNT)
        return bw_fail(error, BW_ERROR_INPUT, "there is no pass %d", pass);
    return render_now(renderer, pass, values, error);
}

static bw_status stage_picture(bw_renderer *r, bw_staging *staging, bw_error *error) {
    if (r->sim->team.begin != 0)
        return bw_team_status(&r->sim->team, error);
    BW_TRY(bw_staging_holds(staging, picture_bytes(r), error));
    download(r, &r->picture, staging->memory);
    return bw_staging_signal(staging, error);
}

bw_status bw_render_start(bw_renderer *renderer, bw_staging *staging, bw_error *error) {
    BW_TRY(queue_picture(renderer, error));
    return bw_sim_agree(renderer->sim, stage_picture(renderer, staging, error), error);
}

bw_status bw_gl_target_create(bw_sim *sim, unsigned buffer, bw_gl_target **target, bw_error *error) {
    bw_device *device = bw_team_device(&sim->team, sim->team.begin);
    *target = nullptr;
    if (sim->team.cluster || !device->backend->open_gl)
        return BW_OK;
    bw_gl_target *made = malloc(sizeof *made);
    if (!made)
        return bw_out_of_memory(error);
    *made = (bw_gl_target){sim, device->backend->open_gl(device, buffer)};
    if (made->handle)
        *target = made;
    else
        free(made);
    return BW_OK;
}

void bw_gl_target_destroy(bw_gl_target *target) {
    if (!target)
        return;
    bw_device *device = bw_team_device(&target->sim->team, 0);
    device->backend->close_gl(device, target->handle);
    free(target);
}

bw_status bw_render_to_gl(bw_renderer *renderer, bw_gl_target *target, bw_error *error) {
    bw_team *team = &renderer->sim->team;
    BW_TRY(queue_picture(renderer, error));
    bw_device *device = bw_team_device(team, 0);
    if (!device->backend->copy_to_gl(device, target->handle, renderer->picture.array.at[0], picture_bytes(renderer)))
        return bw_fail(error, BW_ERROR_INPUT, "the OpenGL buffer is smaller than the picture");
    return bw_team_finish(team, error);
}
