/* The renderer's state, and the stages of a picture. */
#ifndef BW_RENDERER_H
#define BW_RENDERER_H

#include "render/kernels/all.h"
#include "sim/sim.h"

#define BW_RENDER_LAUNCHER(name, variants) BW_LAUNCHER(render, name)
enum { render_KERNELS(BW_ENTRIES) BW_RENDER_ENTRIES };
static_assert(+BW_RENDER_ENTRIES <= BW_MAX_ENTRIES, "too many kernels to profile");
render_KERNELS(BW_RENDER_LAUNCHER)

/* An unpadded array with a layout of its own. */
typedef struct bw_sheet {
    bw_layout layout;
    bw_array array;
} bw_sheet;

enum { BW_MAX_PYRAMID = 14 };

#define BW_PICTURE BW_PASS_COUNT

/* What the light's memory depends on. */
typedef struct bw_needs {
    int suns, lamps, fire, colliders;
} bw_needs;

struct bw_renderer {
    bw_sim *sim;
    bw_view view;
    double scale[2];

    bw_scene scene; /* the simulation's, as this pass sees it */
    bw_pass pass;   /* BW_PICTURE for the finished picture */
    bool is_tinted;

    bw_needs needs, room;
    int grain; /* simulation cells along a light cell */
    int levels;
    bw_sheet pyramid[BW_MAX_PYRAMID]; /* murk: optical depth across a light cell. The first is the light grid */
    bw_sheet depth, glow;             /* on the light grid */
    bw_sheet shadows, lamp_shadows;   /* depths at half its resolution */
    bw_sheet clearance[2];
    bw_sheet hearths[2], firelight; /* for each brick; the second hearths are far fewer */
    int bricks_a_hearth;

    bw_sheet prop_table;
    Prop *props; /* what that holds */
    int prop_count;

    bw_sheet layer;                 /* this slab's part of every ray */
    bw_sheet bands, band;           /* for this slab's rows: every slab's layer, and the pixels */
    bw_sheet picture;               /* on the first slab */
    bw_sheet raw_band, raw_picture; /* the same in floats, once a pass needs them */
    int bloom_levels;
    bw_sheet bloom[BW_MAX_PYRAMID]; /* the first is in bands */
};

/* renderer.c */
bw_status bw_renderer_create_for(bw_sim *sim, const bw_view *view, bw_renderer **renderer, bw_error *error);
/* Queues a pass or BW_PICTURE, and its copy to the first rank's `host`. */
bw_status bw_render_queue(bw_renderer *renderer, bw_pass pass, void *host, bw_error *error);

/* passes.c */
Lens bw_prepare_pass(bw_renderer *renderer, bw_pass pass);

/* sheets.c */
bw_reserve_fn bw_renderer_reserve;
/* Makes the memory match the scene and the view. */
bw_status bw_fit_sheets(bw_renderer *renderer, bw_error *error);
void bw_release_sheets(bw_renderer *renderer);
/* The cells of a whole grid, `factor` times as wide as those of `fine`, each on the slab that holds its first plane. */
bw_box bw_box_over(const bw_sheet *coarse, const bw_sheet *fine, int factor, bw_split *shares);
void bw_share_sheet(bw_team *team, bw_sheet *sheet, const bw_split *shares);
void bw_halve_sheet(bw_team *team, bw_sheet *coarse, bw_sheet *fine);

/* props.c */
/* Uploads the visible colliders, if they have changed. */
bw_status bw_place_props(bw_renderer *renderer, bw_error *error);
bool bw_props_are_plain(const bw_renderer *renderer);

/* camera.c: in cells. */
Lens bw_aim_camera(const bw_scene *scene, const int size[2]);

/* smoke.c and inspect.c: each fills the layer. */
void bw_paint_smoke(bw_renderer *renderer, Lens lens);
bw_status bw_paint_quantity(bw_renderer *renderer, Lens lens, bw_error *error);

/* lighting.c: fills the light grid; the sky's share is left in pyramid[1], and the clearance in clearance[1]. */
void bw_light_smoke(bw_renderer *renderer, int variant, const march_Args *view);

/* bloom.c: spreads the light of the bands into bloom[1]. */
void bw_spread_bloom(bw_renderer *renderer, Lens lens);

/* In cells. */
static inline Vec bw_place_in_grid(const bw_grid *grid, const double p[3]) {
    return (Vec){(float)((p[0] - grid->origin[0]) / grid->cell_size),
                 (float)((p[1] - grid->origin[1]) / grid->cell_size),
                 (float)((p[2] - grid->origin[2]) / grid->cell_size)};
}

#endif
