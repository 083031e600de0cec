/* The main thread's side: what the window shows, what can be done in it, and the parts that it is drawn from. */
#ifndef BILLOW_VIEWER_H
#define BILLOW_VIEWER_H

#include "lens.h"
#include "link.h"
#include "pictures.h"
#include "tuning.h"

enum { NO_OBJECT = -1 };

typedef struct Viewer {
    const char *scene_path;
    Window window;
    Link link;
    Pictures pictures;
    Tuning tuning;

    State state;    /* as it was at the start of this frame */
    Report *report; /* never NULL */
    Stamp scene_stamp;
    double notice_until;

    bw_view view;
    Lens lens;
    bool shows_outline, shows_slabs, shows_keys, at_output_size;
    int tab;
    int selected;      /* an object */
    bool holds_object; /* the mouse's press was on it */
    float travel;      /* of the mouse since that press */
} Viewer;

/* ---- viewer.c ---- */

/* Takes the simulation's news and looks at the scene file. Returns whether the window needs drawing. */
bool viewer_listen(Viewer *viewer);

/* Draws a frame and sends on what was changed in it. */
void viewer_draw(Viewer *viewer);

typedef void Action(Viewer *viewer);
Action play_or_pause, step_forward, step_back, restart, go_to_end, take_screenshot, toggle_recording, save_settings;
void go_to_frame(Viewer *viewer, int frame);
void show_quantity(Viewer *viewer, bw_quantity quantity);

/* The selected object as last edited, which the picture may not show yet. */
Object selected_object(const Viewer *viewer);

/* ---- viewport.c and overlays.c ---- */

void draw_viewport(Viewer *viewer, Rect rect);
void draw_overlays(const Viewer *viewer, Rect viewport);
Action frame_all, reset_camera;

/* ---- bars.c ---- */

void draw_top_bar(Viewer *viewer, Rect rect);
void draw_view_bar(Viewer *viewer, Rect rect);
void draw_view_options(Viewer *viewer, Rect viewport);
void draw_timeline(Viewer *viewer, Rect rect);

/* ---- panels.c, objects.c and stats.c ---- */

enum { TAB_FLUID, TAB_LOOK, TAB_LIGHTS, TAB_OBJECTS, TAB_CHANGES };
void draw_side_panel(Viewer *viewer, Rect rect);
Action draw_objects;
void draw_stats(const Viewer *viewer, Rect rect);

/* ---- keys.c ---- */

void obey_keys(Viewer *viewer);
void draw_keys(Rect viewport);

#endif
