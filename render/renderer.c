#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

#include "sim/halo.h"
#include "sim/staging.h"

_Static_assert(MAX_SUNS == BW_MAX_LIGHTS, "kernels hold every light");

/* Light is smoother than smoke, so its grid has a fixed ceiling: a picture never limits the simulation. */
enum { MOST_LIGHT_CELLS = 20000000, PYRAMID_TOP = 6 };
static const float cells_a_sample = 0.8f;

static void create_sheet(bw_team *team, bw_sheet *sheet, bw_layout_kind kind, const int cells[3], int element,
                         const bw_split *split) {
    sheet->layout = bw_layout_make(kind, cells, NULL, split);
    bw_array_create(team, &sheet->array, &sheet->layout, element);
}

/* Returns the longest side. */
static int divide_cells(const int cells[3], int factor, int coarse[3]) {
    int longest = 0;
    for (int k = 0; k < 3; k++) {
        coarse[k] = (cells[k] + factor - 1) / factor;
        longest = coarse[k] > longest ? coarse[k] : longest;
    }
    return longest;
}

static void allocate_light(bw_renderer *r, bw_team *team, const bw_layout *grid, const bw_scene *scene) {
    int light[3], cells[3], depths = scene->light_count * (int)sizeof(float);
    do
        divide_cells(grid->cells, ++r->grain, light);
    while ((int64_t)light[0] * light[1] * light[2] > MOST_LIGHT_CELLS);
    bw_split split = bw_split_coarsened(&grid->split, r->grain);
    create_sheet(team, &r->pyramid[r->levels++], BW_LAYERS, light, sizeof(float), &split);
    create_sheet(team, &r->depth, BW_LAYERS, light, depths, &split);
    create_sheet(team, &r->glow, BW_LAYERS, light, 2 * sizeof(int), &split);
    for (bool top = false; !top; r->levels++) {
        top = divide_cells(light, 1 << r->levels, cells) <= PYRAMID_TOP;
        create_sheet(team, &r->pyramid[r->levels], BW_PLAIN, cells, sizeof(float), NULL);
    }
    create_sheet(team, &r->shadows, BW_PLAIN, r->pyramid[1].layout.cells, depths, NULL);
    divide_cells(light, BRICK, cells);
    for (int k = 0; k < 2; k++)
        create_sheet(team, &r->clearance[k], BW_PLAIN, cells, sizeof(int), NULL);
    create_sheet(team, &r->prop_table, BW_PLAIN, (int[]){PROP_FLOATS, scene->collider_count, 1}, sizeof(float), NULL);
}

static void allocate(bw_renderer *r, bw_team *team, const bw_layout *grid, const bw_scene *scene) {
    allocate_light(r, team, grid, scene);
    const int *size = scene->output.size, rows[3] = {size[0], 1, size[1]}, paint = 4 * sizeof(float);
    bw_split bands = {.slabs = team->count}, first = bands;
    for (int s = 1; s <= team->count; s++) {
        bands.starts[s] = size[1] * s / team->count;
        first.starts[s] = size[1];
    }
    create_sheet(team, &r->layer, BW_PLAIN, (int[]){size[0], size[1], 1}, paint, NULL);
    create_sheet(team, &r->bands, BW_PLAIN, rows, team->count * paint, &bands);
    create_sheet(team, &r->band, BW_PLAIN, rows, sizeof(int), &bands);
    create_sheet(team, &r->picture, BW_PLAIN, rows, sizeof(int), &first);
}

void bw_renderer_reserve(bw_team *team, const bw_layout *cells, const bw_scene *scene) {
    bw_renderer dry = {0};
    allocate(&dry, team, cells, scene);
}

static bw_status upload_props(bw_renderer *r, bw_error *error) {
    bw_sim *sim = r->sim;
    for (const bw_collider *c = sim->scene.colliders; c < sim->scene.colliders + sim->scene.collider_count; c++) {
        if (!c->visible)
            continue;
        Body b = bw_body_in_cells(&c->body, &sim->plan.grid);
        Vec centre = {b.offset.x + (float)b.cell[0], b.offset.y + (float)b.cell[1], b.offset.z + (float)b.cell[2]};
        const struct {
            Vec vectors[6];
            float shape;
        } prop = {{centre, b.extent, b.axes[0], b.axes[1], b.axes[2], bw_vec(c->color, 1)}, (float)b.shape};
        _Static_assert(sizeof prop == PROP_FLOATS * sizeof(float), "kernels read props as floats");
        for (int s = sim->team.begin; s < sim->team.end; s++) {
            bw_device *device = bw_team_device(&sim->team, s);
            device->backend->upload(device, BW_MAIN, bw_array_address(&r->prop_table.array, s, r->props * PROP_FLOATS),
                                    &prop, sizeof prop);
        }
        BW_TRY(bw_team_finish(&sim->team, error));
        r->props++;
    }
    return bw_team_status(&sim->team, error);
}

bw_status bw_renderer_create(bw_sim *sim, bw_renderer **renderer, bw_error *error) {
    *renderer = NULL;
    bw_renderer *r = calloc(1, sizeof *r);
    if (!r)
        return bw_sim_agree(sim, bw_fail(error, BW_ERROR_DEVICE, "out of host memory"), error);
    r->sim = sim;
    allocate(r, &sim->team, &sim->layout, &sim->scene);
    bw_status status = bw_sim_agree(sim, upload_props(r, error), error);
    if (status == BW_OK)
        *renderer = r;
    else
        bw_renderer_destroy(r);
    return status;
}

void bw_renderer_destroy(bw_renderer *r) {
    if (!r)
        return;
    bw_team_settle(&r->sim->team);
    bw_sheet *sheets[] = {&r->depth,      &r->glow,  &r->shadows, &r->clearance[0], &r->clearance[1],
                          &r->prop_table, &r->layer, &r->bands,   &r->band,         &r->picture};
    for (int k = 0; k < BW_COUNT(sheets); k++)
        bw_array_destroy(&r->sim->team, &sheets[k]->array);
    for (int k = 0; k < r->levels; k++)
        bw_array_destroy(&r->sim->team, &r->pyramid[k].array);
    free(r);
}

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

static void join_bands(bw_renderer *r) {
    bw_exchange exchange = {.team = &r->sim->team};
    for (int source = 0; source < exchange.team->count; source++) {
        Layout rows = bw_layout_view(&r->band.layout, source);
        bw_exchange_add(&exchange, 0, bw_array_address(&r->picture.array, 0, rows.first * rows.plane), source,
                        r->band.array.at[source], (size_t)rows.count * rows.plane * sizeof(int));
    }
    bw_exchange_run(&exchange);
}

static void queue_picture(bw_renderer *r, void *pixels) {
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
    bw_aim_camera(&sim->scene, &sim->plan.grid, &args.stage.eye, &args.lens);
    bw_light_smoke(r, &args.stage);
    bw_march(&sim->team, 0, bw_box_with(bw_box_cells(&r->layer.layout), &sim->layout), args,
             (march_Fields){&r->layer.array, sim->density, &r->glow.array, &r->clearance[1].array, &r->shadows.array,
                            &r->pyramid[1].array, &r->prop_table.array});
    deal_layers(r);
    bw_develop(&sim->team, 0, bw_box_cells(&r->band.layout),
               (develop_Args){args.lens, bw_vec(look->background, 1), sim->team.count, !look->transparent,
                              (float)exp2(look->exposure)},
               (develop_Fields){&r->band.array, &r->bands.array});
    join_bands(r);
    if (sim->team.begin == 0) {
        bw_device *device = bw_team_device(&sim->team, 0);
        device->backend->download(device, BW_MAIN, pixels, r->picture.array.at[0], picture_bytes(r));
    }
}

bw_status bw_render(bw_renderer *renderer, uint8_t *pixels, bw_error *error) {
    queue_picture(renderer, pixels);
    return bw_sim_agree(renderer->sim, bw_team_finish(&renderer->sim->team, error), error);
}

bw_status bw_render_start(bw_renderer *renderer, bw_staging *staging, bw_error *error) {
    bw_sim *sim = renderer->sim;
    BW_TRY(bw_sim_agree(sim, sim->team.begin == 0 ? bw_staging_holds(staging, picture_bytes(renderer), error) : BW_OK,
                        error));
    queue_picture(renderer, staging ? staging->memory : NULL);
    return bw_sim_agree(sim, staging ? bw_staging_signal(staging, error) : bw_team_status(&sim->team, error), error);
}
