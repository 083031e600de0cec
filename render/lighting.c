#include <math.h>

#include "render/renderer.h"
#include "sim/halo.h"

/* More layers a launch mean fewer launches and sharper shadows, but longer marches. */
enum { LAYERS_A_LAUNCH = 4 };

/* Murk that stays under a tenth of an 8-bit step across a whole light grid. */
static const float invisible = 2e-6f;

static void gather_murk(bw_renderer *r, Feather feather) {
    bw_sim *sim = r->sim;
    bw_array *murk = &r->pyramid[0].array;
    bw_split shares = bw_split_coarsened(&sim->layout.split, r->grain);
    bw_box box = bw_box_with(bw_box_cells(murk->layout), &sim->layout);
    box.split = &shares;
    bw_shrink(&sim->team, r->grain > 1 ? 2 : 1, box,
              (shrink_Args){r->grain, (float)(sim->scene.look.opacity * sim->plan.grid.cell_size * r->grain), feather},
              (shrink_Fields){murk, sim->density});
    bw_share(&sim->team, &murk, 1, &shares);
}

static void find_clearance(bw_renderer *r) {
    bw_box bricks = bw_box_with(bw_box_cells(&r->clearance[0].layout), &r->pyramid[0].layout);
    bw_find_smoke(&r->sim->team, 0, bricks, (find_smoke_Args){invisible},
                  (find_smoke_Fields){&r->clearance[0].array, &r->pyramid[0].array});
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
    shadow_Args args = {(int)(sun * bw_layout_size(light, 0)),
                        0,
                        way,
                        {parts[0] * stretch, parts[1] * stretch, parts[2] * stretch},
                        stretch};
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
        bw_shrink(&r->sim->team, 0, bw_box_with(bw_box_cells(&levels[k].layout), &levels[k - 1].layout),
                  (shrink_Args){0}, (shrink_Fields){&levels[k].array, &levels[k - 1].array});
    for (int k = r->levels - 1; k > 0; k--) {
        bw_sheet *above = &levels[k + 1 < r->levels ? k + 1 : k];
        bw_occlude(&r->sim->team, 0, bw_box_with(bw_box_cells(&levels[k].layout), &above->layout),
                   (occlude_Args){ldexpf(1, k), above == &levels[k]},
                   (occlude_Fields){&levels[k].array, &above->array});
    }
}

void bw_light_smoke(bw_renderer *r, const Stage *stage) {
    const bw_look *look = &r->sim->scene.look;
    gather_murk(r, stage->feather);
    find_clearance(r);
    for (int sun = 0; sun < stage->suns; sun++)
        cast_shadows(r, sun, stage->sun[sun].towards);
    occlude_sky(r);
    bw_shine(&r->sim->team, 0, bw_box_with(bw_box_cells(&r->pyramid[0].layout), &r->pyramid[1].layout),
             (shine_Args){*stage, bw_vec(look->color, 1), (float)look->anisotropy, (float)look->bounce},
             (shine_Fields){&r->glow.array, &r->depth.array, &r->pyramid[1].array, &r->clearance[1].array,
                            &r->prop_table.array});
}
