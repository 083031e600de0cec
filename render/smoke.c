/* The lit picture of the smoke. */
#include <math.h>

#include "render/renderer.h"

_Static_assert(MAX_SUNS == BW_MAX_LIGHTS, "kernels hold every light");

static const float cells_a_sample = 0.8f;

static Stage set_stage(const bw_renderer *r) {
    const bw_scene *scene = &r->sim->scene;
    const int *cells = r->sim->layout.cells;
    Stage stage = {.size = {(float)cells[0], (float)cells[1], (float)cells[2]},
                   .sky = bw_vec(scene->look.sky, 1),
                   .grain = (float)r->grain,
                   .suns = scene->light_count,
                   .props = r->props};
    double fades[2][3], ground[3];
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++) {
            bool open = scene->domain.walls[2 * axis + end] == BW_WALL_OPEN;
            fades[end][axis] = 1 / fmax(open ? scene->look.feather * cells[axis] : 0, 1e-6);
        }
    stage.feather = (Feather){stage.size, bw_vec(fades[0], 1), bw_vec(fades[1], 1)};
    for (int k = 0; k < 3; k++)
        ground[k] = scene->look.sky[k] * scene->look.ground_color[k];
    for (int sun = 0; sun < stage.suns; sun++) {
        const bw_light *light = &scene->lights[sun];
        double length = hypot(light->direction[0], hypot(light->direction[1], light->direction[2]));
        stage.sun[sun] = (Sun){bw_vec(light->direction, -1 / length), bw_vec(light->color, light->intensity / M_PI)};
        for (int k = 0; k < 3; k++)
            ground[k] += light->color[k] * light->intensity / M_PI * fmax(stage.sun[sun].towards.y, 0) *
                         scene->look.ground_color[k];
    }
    stage.ground = bw_vec(ground, scene->look.ground);
    return stage;
}

void bw_paint_smoke(bw_renderer *r, Vec eye, Lens lens) {
    bw_sim *sim = r->sim;
    const bw_look *look = &sim->scene.look;
    march_Args args = {.stage = set_stage(r),
                       .light = bw_layout_view(&r->pyramid[0].layout, 0),
                       .ground_color = bw_vec(look->ground_color, 1),
                       .ground = !look->ground       ? NO_GROUND
                                 : look->transparent ? SHADOW_CATCHER
                                                     : LIT_GROUND,
                       .extinction = (float)(look->opacity * sim->plan.grid.cell_size),
                       .stride = cells_a_sample};
    args.stage.eye = eye;
    args.lens = lens;
    bw_light_smoke(r, &args.stage);
    bw_march(&sim->team, 0, bw_box_with(bw_box_cells(&r->layer.layout), &sim->layout), args,
             (march_Fields){&r->layer.array, sim->density, &r->glow.array, &r->clearance[1].array, &r->shadows.array,
                            &r->pyramid[1].array, &r->prop_table.array});
}
