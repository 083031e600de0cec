/* The lit picture of the smoke. */
#include <math.h>

#include "render/renderer.h"

static_assert(MAX_LIGHTS == BW_MAX_LIGHTS, "kernels hold every light");
static_assert(BW_PASS_EMISSION == EMISSION && BW_PASS_DEPTH == DEPTH && BW_PASS_MOTION == MOTION,
              "kernels number passes as the API does");

static const float cells_a_sample = 0.8f;

/* Fire is shown far dimmer than it is, or it would be all white, so its light on other things is made up again. */
static const double firelight_gain = 4;

/* The brightness of a metre of flame. */
static const double flame_gain = 30;

static Vec unit_of(const double v[3], double sign) { return bw_vec(v, sign / hypot(v[0], hypot(v[1], v[2]))); }

static Stage set_stage(const bw_renderer *r, Lens lens) {
    const bw_scene *scene = &r->scene;
    const int *cells = r->sim->layout.cells;
    Stage stage = {.lens = lens,
                   .size = {(float)cells[0], (float)cells[1], (float)cells[2]},
                   .sky = bw_vec(scene->look.sky, 1),
                   .grain = (float)r->grain,
                   .props = r->prop_count};
    double fades[2][3], ground[3];
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++) {
            bool open = scene->domain.walls[2 * axis + end] == BW_WALL_OPEN;
            fades[end][axis] = 1 / fmax(open ? scene->look.feather * cells[axis] : 0, 1e-6);
        }
    stage.feather = (Feather){stage.size, bw_vec(fades[0], 1), bw_vec(fades[1], 1)};
    for (int k = 0; k < 3; k++)
        ground[k] = scene->look.sky[k] * scene->look.ground_color[k];
    for (const bw_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->type != BW_LIGHT_SUN)
            continue;
        Sun sun = {unit_of(light->direction, -1), bw_vec(light->color, light->intensity / M_PI)};
        stage.sun[stage.suns++] = sun;
        for (int k = 0; k < 3; k++)
            ground[k] +=
                light->color[k] * light->intensity / M_PI * fmax(sun.towards.y, 0) * scene->look.ground_color[k];
    }
    stage.ground = bw_vec(ground, scene->look.ground);
    return stage;
}

static Lamp lamp_of(const bw_light *light, const bw_grid *grid) {
    double cell = grid->cell_size, half = light->angle * (M_PI / 360);
    Lamp lamp = {.position = bw_place_in_grid(grid, light->position),
                 .color = bw_vec(light->color, fmin(light->intensity / (M_PI * cell * cell), 1e20)),
                 .radius = (float)fmax(light->radius / cell, 0.5),
                 .outer = -2,
                 .inner = -1};
    if (light->type == BW_LIGHT_SPOT) {
        lamp.axis = unit_of(light->direction, 1);
        lamp.outer = (float)cos(half);
        lamp.inner = fmaxf((float)cos(half * (1 - light->softness)), lamp.outer + 1e-6f);
    }
    return lamp;
}

static Lamps set_lamps(const bw_renderer *r) {
    const bw_sim *sim = r->sim;
    const bw_scene *scene = &r->scene;
    Lamps lamps = {.has_fire = sim->fuel && scene->look.firelight > 0};
    for (const bw_light *light = scene->lights; light < scene->lights + scene->light_count; light++)
        if (light->type != BW_LIGHT_SUN)
            lamps.lamp[lamps.count++] = lamp_of(light, &sim->plan.grid);
    return lamps;
}

void bw_paint_smoke(bw_renderer *r, Lens lens) {
    bw_sim *sim = r->sim;
    const bw_look *look = &r->scene.look;
    const bw_fire *fire = &r->scene.fire;
    const int *hearths = r->hearths[1].layout.cells;
    double cell = sim->plan.grid.cell_size;
    march_Args args = {.stage = set_stage(r, lens),
                       .lamps = set_lamps(r),
                       .blaze = {(float)fire->ignition, (float)fire->burn_rate,
                                 (float)(flame_gain * look->flame * cell), (float)look->embers, (float)look->kelvin},
                       .light = bw_layout_view(&r->pyramid[0].layout, 0),
                       .ground_color = bw_vec(look->ground_color, 1),
                       .ground = !look->ground       ? NO_GROUND
                                 : look->transparent ? SHADOW_CATCHER
                                                     : LIT_GROUND,
                       .hearths = hearths[0] * hearths[1] * hearths[2],
                       .firelight = (float)(firelight_gain * look->firelight / M_PI),
                       .extinction = (float)(look->opacity * cell),
                       .stride = cells_a_sample,
                       .pass = r->pass,
                       .has_fire = sim->fuel != nullptr,
                       .cells_a_frame = (float)(sim->scene.time.speed / sim->scene.time.fps / cell)};
    int variant = sim->fuel ? FIERY : args.lamps.count > 0 || lens.is_parallel || !bw_props_are_plain(r) ? RICH : PLAIN;
    if (r->pass >= BW_PASS_EMISSION && r->pass <= BW_PASS_MOTION) {
        variant = GUIDING;
        args.lamps = (Lamps){0};
    }
    bw_velocity u = r->pass == BW_PASS_MOTION ? sim->velocity : (bw_velocity){0};
    bw_light_smoke(r, variant, &args);
    bw_march(&sim->team, variant, bw_box_with(bw_box_cells(&r->layer.layout), &sim->layout), args,
             (march_Fields){&r->layer.array, sim->density, &r->glow.array, &r->clearance[1].array, &r->shadows.array,
                            &r->pyramid[1].array, &r->prop_table.array, &sim->models.atlas, &r->lamp_shadows.array,
                            &r->hearths[1].array, sim->fuel ? sim->temperature : nullptr, sim->fuel, u.along[0],
                            u.along[1], u.along[2]});
}
