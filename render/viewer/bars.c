/* The bars above and below the viewport. */
#include "viewer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool button(const char *label, bool on, float width, const char *tip, float gap) {
    bool clicked = ui_button(label, on, width);
    ui_tooltip(tip);
    ui_same_line(gap);
    return clicked;
}

static void begin_bar(const char *id, Rect rect, Color color) {
    ui_begin_panel(id, rect, color, (Point){12, (rect.height - UI_FIELD) / 2 - 1});
}

void draw_top_bar(Viewer *viewer, Rect rect) {
    begin_bar("top", rect, COLOR_BAR);
    Rect row = ui_cursor();
    Point at = {row.x + 2, row.y + 4};
    at.x += ui_label(at, 0, COLOR_ACCENT, true, "Billow") + 14;
    at.x += ui_label(at, 0, COLOR_TEXT, true, basename(viewer->scene_path)) + 14;
    const int *cells = viewer->report->plan.grid.cells, *size = viewer->report->scene.output.size;
    char text[96];
    snprintf(text, sizeof text, "%d × %d × %d cells  ·  %d × %d pixels", cells[0], cells[1], cells[2], size[0],
             size[1]);
    ui_label(at, 0, COLOR_DIM, false, text);

    ui_place((Point){rect.width - 384, row.y});
    if (button("Screenshot", false, 96, "Save this frame at the output's size (P)", 4))
        take_screenshot(viewer);
    if (button("Record", viewer->state.recording, 80, "Play, and save every frame as PNG (Ctrl+R)", 4))
        toggle_recording(viewer);
    if (button("Save settings", viewer->tuning.unsaved, 120, "Save the changes for billow run (Ctrl+S)", 4))
        save_settings(viewer);
    viewer->shows_keys ^= button("Keys", viewer->shows_keys, 64, "List the keys (H)", 0);
    ui_end_panel();
}

void draw_view_bar(Viewer *viewer, Rect rect) {
    static const char *const NAMES[BW_SHOW_COUNT] = {"Picture",   "Density",  "Temperature", "Speed",
                                                     "Vorticity", "Pressure", "Solids"};
    begin_bar("views", rect, COLOR_PANEL);
    for (int quantity = 0; quantity < BW_SHOW_COUNT; quantity++) {
        if (ui_button(NAMES[quantity], (int)viewer->view.quantity == quantity, 0))
            show_quantity(viewer, quantity);
        ui_same_line(2);
    }
    Rect room = ui_cursor();
    if (room.width >= 340) {
        ui_place((Point){room.x + room.width - 326, room.y});
        viewer->shows_outline ^= button("Outline", viewer->shows_outline, 72, "Show the domain's outline (O)", 2);
        viewer->shows_slabs ^= button("Slabs", viewer->shows_slabs, 60, "Show the borders between devices (B)", 2);
        viewer->at_output_size ^=
            button("Output size", viewer->at_output_size, 96, "Always render every pixel (E)", 10);
        if (button("Frame all", false, 84, "Fit the domain in the picture (F)", 0))
            frame_all(viewer);
    }
    ui_end_panel();
}

void draw_view_options(Viewer *viewer, Rect viewport) {
    static const char *const SLICES[] = {"Slice X", "Slice Y", "Slice Z"};
    bw_view *view = &viewer->view;
    Rect rect = {viewport.x + viewport.width - 336, viewport.y + viewport.height - (view->slice ? 120 : 92), 320, 0};
    ui_begin_panel("view options", rect, COLOR_BAR, (Point){12, 12});
    if (ui_button("Volume", !view->slice, 71))
        view->slice = false;
    for (int axis = 0; axis < 3; axis++) {
        ui_same_line(4);
        if (ui_button(SLICES[axis], view->slice && view->axis == axis, 71)) {
            view->slice = true;
            view->axis = axis;
        }
    }
    if (view->slice) {
        ui_begin_row("Position", false);
        if (ui_slider(&view->position, 0, 1))
            view->position = fmax(0, fmin(view->position, 1));
        ui_end_row();
    }
    if (ui_begin_row("Top of scale", view->limit > 0))
        view->limit = 0;
    double limit = view->limit > 0 ? view->limit : viewer->pictures.shown.high;
    if (ui_numbers(&limit, 1, fmax(limit, 1e-6) / 100, "%.4g") && limit > 0 && isfinite(limit))
        view->limit = limit;
    ui_end_row();
    ui_end_panel();
}

/* ---- The timeline ---- */

/* Its icon is a row of triangles and then bars, which runs to the right if `way` is 1 and to the left if -1. */
static bool transport_button(const char *tip, bool on, float way, int triangles, int bars) {
    const float width = 34;
    Rect rect = ui_cursor();
    bool clicked = button("", on, width, tip, 2);
    Color color = on ? COLOR_ACCENT : COLOR_TEXT;
    float y = rect.y + UI_FIELD / 2.0f,
          x = rect.x + (width - way * (float)(8 * triangles + (bars ? 5 * bars - 2 : 0))) / 2;
    for (int part = 0; part < triangles + bars; part++) {
        if (part < triangles)
            ui_triangle((Point){x, y - 5.5f * way}, (Point){x + 9 * way, y}, (Point){x, y + 5.5f * way}, color);
        else
            ui_box((Rect){x + 1.5f * (way - 1), y - 5, 3, 10}, color, 0);
        x += (part < triangles ? 8 : 5) * way;
    }
    return clicked;
}

static void draw_transport(Viewer *viewer) {
    bool playing = viewer->state.playing;
    const struct {
        const char *tip;
        Action *action;
        float way;
        int triangles, bars;
    } buttons[] = {{"Restart (R)", restart, -1, 2, 1},
                   {"Back one frame (Left)", step_back, -1, 1, 1},
                   {"Play or pause (Space)", play_or_pause, 1, !playing, 2 * playing},
                   {"On one frame (Right)", step_forward, 1, 1, 1}};
    for (int index = 0; index < COUNT(buttons); index++) {
        ui_begin_group(index);
        if (transport_button(buttons[index].tip, buttons[index].action == play_or_pause, buttons[index].way,
                             buttons[index].triangles, buttons[index].bars))
            buttons[index].action(viewer);
        ui_end_group();
    }
}

/* Frames between numbers: 1, 2 or 5 times a power of ten. */
static int tick_spacing(int frames, float width) {
    int spacing = 1;
    for (int turn = 0; (float)spacing * width < 64 * (float)frames && spacing < frames; turn++)
        spacing = turn % 3 == 1 ? spacing / 2 * 5 : spacing * 2;
    return spacing;
}

static void draw_track(Viewer *viewer, Rect track) {
    const State *state = &viewer->state;
    int frames = (int)fmax(viewer->report->scene.time.frames, state->goal);
    float pitch = track.width / (float)frames, y = track.y + 2;
    Pointer pointer = ui_area("track", (Rect){track.x - 8, track.y - 8, track.width + 16, track.height + 8});
    int pointed = (int)fmaxf(0, fminf(roundf((pointer.at.x - track.x) / pitch), (float)frames));
    if (pointer.released)
        go_to_frame(viewer, pointed);

    Label number;
    for (int frame = 0, spacing = tick_spacing(frames, track.width); frame <= frames; frame += spacing) {
        float x = roundf(track.x + (float)frame * pitch);
        snprintf(number.text, sizeof number.text, "%d", frame);
        ui_box((Rect){x, y + 9, 1, 4}, COLOR_HOVER, 0);
        ui_label((Point){x, y + 14}, 0.5f, COLOR_DIM, false, number.text);
    }
    ui_box((Rect){track.x, y, track.width, 6}, COLOR_FIELD, 3);
    if (!state->playing)
        ui_box((Rect){track.x, y, (float)state->goal * pitch, 6}, COLOR_ACCENT_DIM, 3);
    float done = fminf((float)state->frame * pitch, track.width);
    ui_box((Rect){track.x, y, done, 6}, COLOR_ACCENT, 3);
    ui_box((Rect){track.x + done - 7, y - 4, 14, 14}, COLOR_TEXT, 7);
    if (pointer.hovers || pointer.left) {
        ui_box((Rect){track.x + (float)pointed * pitch - 1, y - 5, 2, 16}, COLOR_LABEL, 0);
        snprintf(number.text, sizeof number.text, "Go to frame %d", pointed);
        ui_tooltip(number.text);
    }
}

void draw_timeline(Viewer *viewer, Rect rect) {
    begin_bar("timeline", rect, COLOR_BAR);
    draw_transport(viewer);
    ui_same_line(10);
    char text[32];
    snprintf(text, sizeof text, "%d", viewer->state.frame);
    ui_width(60);
    if (ui_string(text, sizeof text)) {
        char *end = nullptr;
        long frame = strtol(text, &end, 10);
        if (end > text && !*end && frame >= 0 && frame <= BW_MAX_FRAMES)
            go_to_frame(viewer, (int)frame);
    }
    ui_tooltip("Type a frame to go to");
    ui_same_line(10);
    Rect room = ui_cursor();
    snprintf(text, sizeof text, "%.2f s", viewer->report->stats.time);
    ui_label((Point){room.x, room.y + 4}, 0, COLOR_LABEL, false, text);
    draw_track(viewer, (Rect){room.x + 68, room.y, fmaxf(room.width - 84, 1), UI_FIELD});
    ui_end_panel();
}
