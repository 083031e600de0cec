/* The renderer's memory, which follows the scene and the view. */
#include <stdlib.h>
#include <string.h>

#include "render/renderer.h"
#include "sim/halo.h"

/* Light is smoother than smoke, so its grid has a fixed ceiling: a picture never limits the simulation. */
enum { MOST_LIGHT_CELLS = 20000000, PYRAMID_TOP = 6 };

/* Along the longest side, at most. */
enum { HEARTHS = 8, BLOOM_TOP = 8 };

static void create_sheet(bw_team *team, bw_sheet *sheet, bw_layout_kind kind, const int cells[3], int element,
                         const bw_split *split) {
    sheet->layout = bw_layout_make(kind, cells, nullptr, split);
    bw_array_create(team, &sheet->array, &sheet->layout, element);
}

/* Returns the longest side. */
static int divide_cells(const int cells[3], int factor, int coarse[3]) {
    int longest = 1;
    for (int k = 0; k < 3; k++) {
        coarse[k] = (cells[k] + factor - 1) / factor;
        longest = coarse[k] > longest ? coarse[k] : longest;
    }
    return longest;
}

static bw_needs needs_of(const bw_scene *scene, bool has_fire) {
    bw_needs needs = {.fire = has_fire, .colliders = scene->collider_count};
    for (int k = 0; k < scene->light_count; k++)
        needs.suns += scene->lights[k].type == BW_LIGHT_SUN;
    needs.lamps = scene->light_count - needs.suns;
    return needs;
}

static void allocate_fire(bw_renderer *r, bw_team *team, const int bricks[3]) {
    int cells[3];
    r->bricks_a_hearth = (divide_cells(bricks, 1, cells) + HEARTHS - 1) / HEARTHS;
    divide_cells(bricks, r->bricks_a_hearth, cells);
    create_sheet(team, &r->hearths[0], BW_PLAIN, bricks, HEARTH_FLOATS * sizeof(float), nullptr);
    create_sheet(team, &r->hearths[1], BW_PLAIN, cells, HEARTH_FLOATS * sizeof(float), nullptr);
    create_sheet(team, &r->firelight, BW_PLAIN, bricks, GLEAM_FLOATS * sizeof(float), nullptr);
}

static void allocate_light(bw_renderer *r, bw_team *team, const bw_layout *grid, bw_needs needs) {
    int light[3], cells[3], depths = needs.suns * (int)sizeof(float);
    r->room = needs;
    r->grain = r->levels = 0;
    do
        divide_cells(grid->cells, ++r->grain, light);
    while ((int64_t)light[0] * light[1] * light[2] > MOST_LIGHT_CELLS);
    bw_split split = bw_split_coarsened(&grid->split, r->grain);
    create_sheet(team, &r->pyramid[r->levels++], BW_LAYERS, light, sizeof(float), &split);
    create_sheet(team, &r->depth, BW_LAYERS, light, depths, &split);
    create_sheet(team, &r->glow, BW_LAYERS, light, 2 * sizeof(int), &split);
    for (bool top = false; !top; r->levels++) {
        top = divide_cells(light, 1 << r->levels, cells) <= PYRAMID_TOP;
        create_sheet(team, &r->pyramid[r->levels], BW_PLAIN, cells, sizeof(float), nullptr);
    }
    create_sheet(team, &r->shadows, BW_PLAIN, r->pyramid[1].layout.cells, depths, nullptr);
    if (needs.lamps + needs.fire > 0)
        create_sheet(team, &r->lamp_shadows, BW_PLAIN, r->pyramid[1].layout.cells,
                     (needs.lamps + needs.fire) * (int)sizeof(float), nullptr);
    divide_cells(light, BRICK, cells);
    for (int k = 0; k < 2; k++)
        create_sheet(team, &r->clearance[k], BW_PLAIN, cells, sizeof(int), nullptr);
    if (needs.fire)
        allocate_fire(r, team, cells);
    create_sheet(team, &r->prop_table, BW_PLAIN, (int[]){PROP_WORDS, needs.colliders, 1}, sizeof(float), nullptr);
}

static void allocate_picture(bw_renderer *r, bw_team *team, const int size[2]) {
    const int rows[3] = {size[0], 1, size[1]}, paint = 4 * sizeof(float);
    bw_split bands = {.slabs = team->count}, first = bands;
    for (int s = 1; s <= team->count; s++) {
        bands.starts[s] = size[1] * s / team->count;
        first.starts[s] = size[1];
    }
    create_sheet(team, &r->layer, BW_PLAIN, (int[]){size[0], size[1], 1}, paint, nullptr);
    create_sheet(team, &r->bands, BW_PLAIN, rows, team->count * paint, &bands);
    create_sheet(team, &r->band, BW_PLAIN, rows, sizeof(int), &bands);
    create_sheet(team, &r->picture, BW_PLAIN, rows, sizeof(int), &first);
}

static void allocate_bloom(bw_renderer *r, bw_team *team) {
    const bw_layout *rows = &r->band.layout;
    int cells[3];
    create_sheet(team, &r->bloom[r->bloom_levels++], BW_LAYERS, rows->cells, sizeof(Vec), &rows->split);
    for (bool top = false; !top; r->bloom_levels++) {
        top = divide_cells(rows->cells, 1 << r->bloom_levels, cells) <= BLOOM_TOP;
        create_sheet(team, &r->bloom[r->bloom_levels], BW_PLAIN, cells, sizeof(Vec), nullptr);
    }
}

static void allocate_raw(bw_renderer *r, bw_team *team) {
    const bw_layout *band = &r->band.layout, *picture = &r->picture.layout;
    create_sheet(team, &r->raw_band, BW_PLAIN, band->cells, 4 * sizeof(float), &band->split);
    create_sheet(team, &r->raw_picture, BW_PLAIN, picture->cells, 4 * sizeof(float), &picture->split);
}

static void reserve(bw_team *team, const bw_layout *cells, bw_needs needs, const int size[2], bool blooms, bool raw) {
    bw_renderer dry = {0};
    allocate_light(&dry, team, cells, needs);
    allocate_picture(&dry, team, size);
    if (blooms)
        allocate_bloom(&dry, team);
    if (raw)
        allocate_raw(&dry, team);
}

/* A flipbook has a renderer of its own. */
void bw_renderer_reserve(bw_team *team, const bw_layout *cells, const bw_scene *scene) {
    const bw_output *output = &scene->output;
    bw_needs needs = needs_of(scene, bw_scene_has_fire(scene));
    if (output->formats & (BW_FORMAT_PNG | BW_FORMAT_EXR | BW_FORMAT_MP4))
        reserve(team, cells, needs, output->size, scene->look.bloom > 0, output->formats & BW_FORMAT_EXR);
    needs.suns = needs.suns > 3 ? needs.suns : 3;
    if (output->formats & BW_FORMAT_FLIPBOOK)
        reserve(team, cells, needs, (int[]){output->flipbook.size / 4, output->flipbook.size / 4}, true, true);
}

static void release(bw_renderer *r, bw_sheet *const *sheets, int count) {
    bw_team_settle(&r->sim->team);
    for (int k = 0; k < count; k++) {
        bw_array_destroy(&r->sim->team, &sheets[k]->array);
        memset(sheets[k], 0, sizeof *sheets[k]);
    }
}

static void release_light(bw_renderer *r) {
    bw_sheet *sheets[] = {&r->depth,      &r->glow,         &r->shadows,    &r->clearance[0], &r->clearance[1],
                          &r->prop_table, &r->lamp_shadows, &r->hearths[0], &r->hearths[1],   &r->firelight};
    free(r->props);
    r->props = nullptr;
    release(r, sheets, BW_COUNT(sheets));
    for (int k = 0; k < r->levels; k++)
        release(r, (bw_sheet *[]){&r->pyramid[k]}, 1);
}

static void release_picture(bw_renderer *r) {
    bw_sheet *sheets[] = {&r->layer, &r->bands, &r->band, &r->picture, &r->raw_band, &r->raw_picture};
    release(r, sheets, BW_COUNT(sheets));
    while (r->bloom_levels > 0)
        release(r, (bw_sheet *[]){&r->bloom[--r->bloom_levels]}, 1);
}

void bw_release_sheets(bw_renderer *r) {
    release_light(r);
    release_picture(r);
}

bw_status bw_fit_sheets(bw_renderer *r, bw_error *error) {
    bw_sim *sim = r->sim;
    const bw_scene *scene = &r->scene;
    const int *size = r->view.size[0] ? r->view.size : scene->output.size;
    if (size[0] != r->layer.layout.cells[0] || size[1] != r->layer.layout.cells[1]) {
        release_picture(r);
        allocate_picture(r, &sim->team, size);
    }
    if (scene->look.bloom > 0 && r->bloom_levels == 0)
        allocate_bloom(r, &sim->team);
    if (r->pass != BW_PICTURE && !r->raw_band.array.layout)
        allocate_raw(r, &sim->team);
    /* Passes differ in their lights, so the room for those only grows. */
    bw_needs needs = r->needs = needs_of(scene, sim->fuel), room = needs;
    room.suns = needs.suns > r->room.suns ? needs.suns : r->room.suns;
    room.lamps = needs.lamps > r->room.lamps ? needs.lamps : r->room.lamps;
    if (!r->props || memcmp(&room, &r->room, sizeof room) != 0) {
        release_light(r);
        allocate_light(r, &sim->team, &sim->layout, room);
        r->props = calloc((size_t)needs.colliders + 1, sizeof *r->props);
    }
    r->depth.array.element = r->shadows.array.element = needs.suns * (int)sizeof(float);
    return r->props ? bw_team_status(&sim->team, error) : bw_out_of_memory(error);
}

bw_box bw_box_over(const bw_sheet *coarse, const bw_sheet *fine, int factor, bw_split *shares) {
    bw_box box = bw_box_with(bw_box_cells(&coarse->layout), &fine->layout);
    *shares = bw_split_coarsened(&fine->layout.split, factor);
    box.split = fine->layout.whole ? nullptr : shares;
    return box;
}

void bw_share_sheet(bw_team *team, bw_sheet *sheet, const bw_split *shares) {
    bw_share(team, (bw_array *[]){&sheet->array}, 1, shares);
}

void bw_halve_sheet(bw_team *team, bw_sheet *coarse, bw_sheet *fine) {
    bw_split shares;
    bw_shrink(team, 0, bw_box_over(coarse, fine, 2, &shares),
              (shrink_Args){.values = coarse->array.element / (int)sizeof(float)},
              (shrink_Fields){&coarse->array, &fine->array});
    if (!fine->layout.whole)
        bw_share_sheet(team, coarse, &shares);
}
