#include <math.h>

#include "render/renderer.h"
#include "sim/halo.h"

/* More layers a launch mean fewer launches and sharper shadows, but longer marches. Light passes from slab to
 * slab in the halos between launches. */
enum { LAYERS_A_LAUNCH = 4 };
_Static_assert(LAYERS_A_LAUNCH < REACH, "a march stays within the halo");

/* Murk that stays under a tenth of an 8-bit step across a whole light grid. */
static const float invisible = 2e-6f;

/* The cells of a whole grid, `factor` times as wide as those of `fine`, each on the slab that holds its first plane. */
static bw_box box_over(const bw_sheet *coarse, const bw_sheet *fine, int factor, bw_split *shares) {
    bw_box box = bw_box_with(bw_box_cells(&coarse->layout), &fine->layout);
    *shares = bw_split_coarsened(&fine->layout.split, factor);
    box.split = fine->layout.whole ? NULL : shares;
    return box;
}

static void halve(bw_team *team, bw_sheet *coarse, bw_sheet *fine) {
    bw_split shares;
    bw_array *result = &coarse->array;
    bw_shrink(team, 0, box_over(coarse, fine, 2, &shares),
              (shrink_Args){.values = result->element / (int)sizeof(float)}, (shrink_Fields){result, &fine->array});
    if (!fine->layout.whole)
        bw_share(team, &result, 1, &shares);
}

static void find_murk(bw_renderer *r, Feather feather) {
    bw_sim *sim = r->sim;
    float scale = (float)(sim->scene.look.opacity * sim->plan.grid.cell_size * r->grain);
    bw_shrink(&sim->team, r->grain > 1 ? 2 : 1, bw_box_with(bw_box_cells(&r->pyramid[0].layout), &sim->layout),
              (shrink_Args){1, r->grain, scale, feather}, (shrink_Fields){&r->pyramid[0].array, sim->density});
}

static void find_clearance(bw_renderer *r) {
    bw_split shares;
    bw_array *found = &r->clearance[0].array;
    bw_find_smoke(&r->sim->team, 0, box_over(&r->clearance[0], &r->pyramid[0], BRICK, &shares),
                  (find_smoke_Args){invisible}, (find_smoke_Fields){found, &r->pyramid[0].array});
    bw_share(&r->sim->team, &found, 1, &shares);
    bw_box bricks = bw_box_cells(found->layout);
    for (int axis = 0; axis < 3; axis++)
        bw_spread(&r->sim->team, 0, bricks, (spread_Args){axis},
                  (spread_Fields){&r->clearance[1 - axis % 2].array, &r->clearance[axis % 2].array});
}

static void cast_shadows(bw_renderer *r, int sun, Vec towards) {
    const bw_layout *light = &r->pyramid[0].layout;
    const float parts[3] = {towards.x, towards.y, towards.z};
    int axis = 1;
    for (int k = 0; k < 3; k++)
        if (fabsf(parts[k]) > fabsf(parts[axis]))
            axis = k;
    float stretch = 1 / fabsf(parts[axis]);
    int layers = light->cells[axis], way = parts[axis] > 0 ? 1 : -1;
    shadow_Args args = {
        sun, r->sim->scene.light_count, 0, way, {parts[0] * stretch, parts[1] * stretch, parts[2] * stretch}, stretch};
    for (int lit = 0; lit < layers; lit += LAYERS_A_LAUNCH) {
        int end = lit + LAYERS_A_LAUNCH < layers ? lit + LAYERS_A_LAUNCH : layers;
        bw_box box = bw_box_cells(light);
        box.low[axis] = way > 0 ? layers - end : lit;
        box.high[axis] = way > 0 ? layers - lit : end;
        args.done = way > 0 ? layers - lit : lit - 1;
        bw_shadow(&r->sim->team, axis, box, args, (shadow_Fields){&r->depth.array, &r->pyramid[0].array});
    }
}

static void occlude_sky(bw_renderer *r) {
    bw_sheet *levels = r->pyramid;
    for (int k = 1; k < r->levels; k++)
        halve(&r->sim->team, &levels[k], &levels[k - 1]);
    for (int k = r->levels - 1; k > 0; k--) {
        bw_sheet *above = &levels[k + 1 < r->levels ? k + 1 : k];
        bw_occlude(&r->sim->team, 0, bw_box_with(bw_box_cells(&levels[k].layout), &above->layout),
                   (occlude_Args){ldexpf(1, k), above == &levels[k]},
                   (occlude_Fields){&levels[k].array, &above->array});
    }
}

void bw_light_smoke(bw_renderer *r, const Stage *stage) {
    const bw_look *look = &r->sim->scene.look;
    find_murk(r, stage->feather);
    find_clearance(r);
    for (int sun = 0; sun < stage->suns; sun++)
        cast_shadows(r, sun, stage->sun[sun].towards);
    halve(&r->sim->team, &r->shadows, &r->depth);
    occlude_sky(r);
    bw_shine(&r->sim->team, 0, bw_box_with(bw_box_cells(&r->pyramid[0].layout), &r->pyramid[1].layout),
             (shine_Args){*stage, bw_vec(look->color, 1), (float)look->anisotropy, (float)look->bounce},
             (shine_Fields){&r->glow.array, &r->depth.array, &r->pyramid[1].array, &r->clearance[1].array,
                            &r->prop_table.array});
}
