/* The renderer's memory, which follows the scene and the view. */
#include <string.h>

#include "render/renderer.h"

/* Light is smoother than smoke, so its grid has a fixed ceiling: a picture never limits the simulation. */
enum { MOST_LIGHT_CELLS = 20000000, PYRAMID_TOP = 6 };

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
        create_sheet(team, &r->pyramid[r->levels], BW_PLAIN, cells, sizeof(float), NULL);
    }
    create_sheet(team, &r->shadows, BW_PLAIN, r->pyramid[1].layout.cells, depths, NULL);
    divide_cells(light, BRICK, cells);
    for (int k = 0; k < 2; k++)
        create_sheet(team, &r->clearance[k], BW_PLAIN, cells, sizeof(int), NULL);
    create_sheet(team, &r->prop_table, BW_PLAIN, (int[]){PROP_FLOATS, scene->collider_count, 1}, sizeof(float), NULL);
}

static void allocate_picture(bw_renderer *r, bw_team *team, const int size[2]) {
    const int rows[3] = {size[0], 1, size[1]}, paint = 4 * sizeof(float);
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
    allocate_light(&dry, team, cells, scene);
    allocate_picture(&dry, team, scene->output.size);
}

static void release(bw_renderer *r, bw_sheet *const *sheets, int count) {
    bw_team_settle(&r->sim->team);
    for (int k = 0; k < count; k++) {
        bw_array_destroy(&r->sim->team, &sheets[k]->array);
        memset(sheets[k], 0, sizeof *sheets[k]);
    }
}

static void release_light(bw_renderer *r) {
    bw_sheet *sheets[] = {&r->depth, &r->glow, &r->shadows, &r->clearance[0], &r->clearance[1], &r->prop_table};
    release(r, sheets, BW_COUNT(sheets));
    for (int k = 0; k < r->levels; k++)
        release(r, (bw_sheet *[]){&r->pyramid[k]}, 1);
}

static void release_picture(bw_renderer *r) {
    bw_sheet *sheets[] = {&r->layer, &r->bands, &r->band, &r->picture};
    release(r, sheets, BW_COUNT(sheets));
}

void bw_release_sheets(bw_renderer *r) {
    release_light(r);
    release_picture(r);
}

static bw_status upload_props(bw_renderer *r, bw_error *error) {
    bw_sim *sim = r->sim;
    r->props = 0;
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

bw_status bw_fit_sheets(bw_renderer *r, bw_error *error) {
    bw_sim *sim = r->sim;
    const bw_scene *scene = &sim->scene;
    const int *size = r->view.size[0] ? r->view.size : scene->output.size;
    if (size[0] != r->layer.layout.cells[0] || size[1] != r->layer.layout.cells[1]) {
        release_picture(r);
        allocate_picture(r, &sim->team, size);
    }
    if (r->levels == 0 || r->depth.array.element != scene->light_count * (int)sizeof(float) ||
        r->prop_table.layout.cells[1] != scene->collider_count) {
        release_light(r);
        allocate_light(r, &sim->team, &sim->layout, scene);
    }
    BW_TRY(bw_team_status(&sim->team, error));
    bool is_current = r->edition == sim->edition;
    r->edition = sim->edition;
    return is_current ? BW_OK : upload_props(r, error);
}
