#include <math.h>

#include "render/renderer.h"

/* More layers a launch mean fewer launches and sharper shadows, but longer marches. Light passes from slab to
 * slab in the halos between launches. */
static_assert(LAYERS_A_LAUNCH < REACH, "a march stays within the halo");

static const float widest_drift = 1.25f; /* cells, from one layer to the next */

/* Murk that stays under a tenth of an 8-bit step across a whole light grid. */
static const float invisible = 2e-6f;

static void find_murk(bw_renderer *r, Feather feather) {
    bw_sim *sim = r->sim;
    float scale = (float)(sim->scene.look.opacity * sim->plan.grid.cell_size * r->grain);
    bw_shrink(&sim->team, r->grain > 1 ? 2 : 1, bw_box_with(bw_box_cells(&r->pyramid[0].layout), &sim->layout),
              (shrink_Args){1, r->grain, scale, feather}, (shrink_Fields){&r->pyramid[0].array, sim->density});
}

/* The glow is not needed yet, so it holds the emission meanwhile. */
static void find_fire(bw_renderer *r, const march_Args *view) {
    bw_sim *sim = r->sim;
    bw_sheet *bricks = &r->hearths[0], *hearths = &r->hearths[1];
    bw_split shares;
    bw_kindle(&sim->team, 0, bw_box_with(bw_box_cells(&r->glow.layout), &sim->layout),
              (kindle_Args){view->blaze, view->stage.feather, r->grain},
              (kindle_Fields){&r->glow.array, &r->pyramid[0].array, sim->temperature, sim->fuel});
    gather_fire_Args args = {r->bricks_a_hearth, (float)r->grain};
    bw_gather_fire(&sim->team, 0, bw_box_over(bricks, &r->glow, BRICK, &shares), args,
                   (gather_fire_Fields){&bricks->array, &r->glow.array, &r->pyramid[0].array});
    bw_share_sheet(&sim->team, bricks, &shares);
    if (!view->lamps.has_fire)
        return;
    bw_gather_fire(&sim->team, 1, bw_box_with(bw_box_cells(&hearths->layout), &bricks->layout), args,
                   (gather_fire_Fields){&hearths->array, &bricks->array, nullptr});
    bw_gleam(&sim->team, 0, bw_box_with(bw_box_cells(&r->firelight.layout), &hearths->layout),
             (gleam_Args){view->firelight, (float)r->grain},
             (gleam_Fields){&r->firelight.array, &hearths->array, &bricks->array});
}

static void find_clearance(bw_renderer *r) {
    bw_split shares;
    bw_find_smoke(&r->sim->team, r->needs.fire, bw_box_over(&r->clearance[0], &r->pyramid[0], BRICK, &shares),
                  (find_smoke_Args){invisible},
                  (find_smoke_Fields){&r->clearance[0].array, &r->pyramid[0].array, &r->hearths[0].array});
    bw_share_sheet(&r->sim->team, &r->clearance[0], &shares);
    bw_box bricks = bw_box_cells(&r->clearance[0].layout);
    for (int axis = 0; axis < 3; axis++)
        bw_spread(&r->sim->team, 0, bricks, (spread_Args){axis},
                  (spread_Fields){&r->clearance[1 - axis % 2].array, &r->clearance[axis % 2].array});
}

static void cast_shadows(bw_renderer *r, int sun, Vec towards) {
    const bw_layout *light = &r->pyramid[0].layout;
    const float parts[3] = {towards.x, towards.y, towards.z};
    /* Layers across X are slow to read, so another axis takes its place if the ray skips no cells that way. */
    int axis = fabsf(parts[2]) > fabsf(parts[1]) ? 2 : 1;
    axis = fabsf(parts[0]) > widest_drift * fabsf(parts[axis]) ? 0 : axis;
    float stretch = 1 / fabsf(parts[axis]);
    int layers = light->cells[axis], way = parts[axis] > 0 ? 1 : -1;
    shadow_Args args = {sun, r->needs.suns, .way = way, .stretch = stretch};
    for (int k = 0; k < LAYERS_A_LAUNCH; k++) {
        float p = parts[(axis + 1) % 3] * stretch * (float)(k + 1),
              q = parts[(axis + 2) % 3] * stretch * (float)(k + 1);
        float s = p - floorf(p), t = q - floorf(q);
        args.taps[k] = (Tap){(int)floorf(p), (int)floorf(q), {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t}};
    }
    for (int lit = 0; lit < layers; lit += LAYERS_A_LAUNCH) {
        int end = lit + LAYERS_A_LAUNCH < layers ? lit + LAYERS_A_LAUNCH : layers;
        bw_box box = bw_box_cells(light);
        box.low[axis] = way > 0 ? layers - end : lit;
        box.high[axis] = way > 0 ? layers - lit : end;
        args.done = way > 0 ? layers - lit : lit - 1;
        bw_shadow(&r->sim->team, axis, box, args, (shadow_Fields){&r->depth.array, &r->pyramid[0].array});
    }
}

static void cast_lamp_shadows(bw_renderer *r, const march_Args *view) {
    bw_split shares;
    r->lamp_shadows.array.element = (view->lamps.count + view->lamps.has_fire) * (int)sizeof(float);
    bw_lamp_shadow(&r->sim->team, 0, bw_box_over(&r->lamp_shadows, &r->pyramid[0], 2, &shares),
                   (lamp_shadow_Args){view->lamps, view->stage.size, view->stage.grain},
                   (lamp_shadow_Fields){&r->lamp_shadows.array, &r->pyramid[1].array, &r->clearance[1].array,
                                        &r->firelight.array});
    bw_share_sheet(&r->sim->team, &r->lamp_shadows, &shares);
}

static void occlude_sky(bw_renderer *r) {
    bw_sheet *levels = r->pyramid;
    for (int k = 2; k < r->levels; k++)
        bw_halve_sheet(&r->sim->team, &levels[k], &levels[k - 1]);
    for (int k = r->levels - 1; k > 0; k--) {
        bw_sheet *above = &levels[k + 1 < r->levels ? k + 1 : k];
        bw_occlude(&r->sim->team, 0, bw_box_with(bw_box_cells(&levels[k].layout), &above->layout),
                   (occlude_Args){ldexpf(1, k), above == &levels[k]},
                   (occlude_Fields){&levels[k].array, &above->array});
    }
}

void bw_light_smoke(bw_renderer *r, int variant, const march_Args *view) {
    bw_sim *sim = r->sim;
    const bw_look *look = &r->scene.look;
    const Stage *stage = &view->stage;
    find_murk(r, stage->feather);
    if (r->needs.fire)
        find_fire(r, view);
    find_clearance(r);
    if (variant == GUIDING)
        return;
    for (int sun = 0; sun < stage->suns; sun++)
        cast_shadows(r, sun, stage->sun[sun].towards);
    bw_halve_sheet(&sim->team, &r->shadows, &r->depth);
    bw_halve_sheet(&sim->team, &r->pyramid[1], &r->pyramid[0]);
    if (view->lamps.count + view->lamps.has_fire > 0)
        cast_lamp_shadows(r, view);
    occlude_sky(r);
    bool is_tinted = r->is_tinted;
    bw_shine(&sim->team, variant != PLAIN || is_tinted ? RICH : PLAIN,
             bw_box_with(bw_box_cells(&r->glow.layout), &sim->layout),
             (shine_Args){*stage, view->lamps, bw_vec(look->color, 1), (float)look->anisotropy, (float)look->bounce,
                          is_tinted},
             (shine_Fields){&r->glow.array, &r->depth.array, &r->pyramid[1].array, &r->clearance[1].array,
                            &r->prop_table.array, &sim->models.atlas, &r->pyramid[0].array, &r->lamp_shadows.array,
                            &r->firelight.array, sim->density, sim->tints[0], sim->tints[1], sim->tints[2]});
}
