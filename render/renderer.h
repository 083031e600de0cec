/* The renderer's state, and the stages of a picture. */
#ifndef BW_RENDERER_H
#define BW_RENDERER_H

#include "render/kernels/all.h"
#include "sim/sim.h"

#define BW_RENDER_LAUNCHER(name, variants) BW_LAUNCHER(render, name)
enum { render_KERNELS(BW_ENTRIES) BW_RENDER_ENTRIES };
_Static_assert((int)BW_RENDER_ENTRIES <= BW_MAX_ENTRIES, "too many kernels to profile");
render_KERNELS(BW_RENDER_LAUNCHER)

/* An unpadded array with a layout of its own. */
typedef struct bw_sheet {
    bw_layout layout;
    bw_array array;
} bw_sheet;

enum { BW_MAX_PYRAMID = 14 };

struct bw_renderer {
    bw_sim *sim;
    uint64_t edition; /* of the scene that the props are from */
    bw_view view;
    double scale[2];
    int grain; /* simulation cells along a light cell */
    int props;
    int levels;
    bw_sheet pyramid[BW_MAX_PYRAMID]; /* murk: optical depth across a light cell. The first is the light grid */
    bw_sheet depth, glow;             /* on the light grid */
    bw_sheet shadows;                 /* the depth at half its resolution, for surfaces */
    bw_sheet clearance[2], prop_table;
    bw_sheet layer;       /* this slab's part of every ray */
    bw_sheet bands, band; /* for this slab's rows: every slab's layer, and the pixels */
    bw_sheet picture;     /* on the first slab */
};

/* sheets.c */
bw_reserve_fn bw_renderer_reserve;
/* Makes the memory and the props match the scene and the view. */
bw_status bw_fit_sheets(bw_renderer *renderer, bw_error *error);
void bw_release_sheets(bw_renderer *renderer);

/* camera.c: the eye and the lens, in cells. */
void bw_aim_camera(const bw_scene *scene, const int size[2], Vec *eye, Lens *lens);

/* smoke.c and inspect.c: each fills the layer. */
void bw_paint_smoke(bw_renderer *renderer, Vec eye, Lens lens);
bw_status bw_paint_quantity(bw_renderer *renderer, Vec eye, Lens lens, bw_error *error);

/* lighting.c: fills the light grid; the sky's share is left in pyramid[1], and the clearance in clearance[1]. */
void bw_light_smoke(bw_renderer *renderer, const Stage *stage);

static inline Vec bw_vec(const double v[3], double scale) {
    return (Vec){(float)(v[0] * scale), (float)(v[1] * scale), (float)(v[2] * scale)};
}

#endif
