/* The keyboard: one table both obeys the keys and lists them. */
#include "viewer.h"

#include <math.h>

static void toggle_outline(Viewer *viewer) { viewer->shows_outline ^= true; }
static void toggle_slabs(Viewer *viewer) { viewer->shows_slabs ^= true; }
static void toggle_output_size(Viewer *viewer) { viewer->at_output_size ^= true; }
static void toggle_keys(Viewer *viewer) { viewer->shows_keys ^= true; }
static void quit(Viewer *viewer) { glfwSetWindowShouldClose(viewer->window.shown, true); }

static void dismiss(Viewer *viewer) {
    viewer->selected = NO_OBJECT;
    viewer->shows_keys = false;
    viewer->notice_until = 0;
}

static void next_slice(Viewer *viewer) {
    bw_view *view = &viewer->view;
    view->axis = view->slice ? view->axis - 1 : 2;
    view->slice = view->axis >= 0;
    view->axis *= view->slice;
    if (view->quantity == BW_SHOW_PICTURE)
        show_quantity(viewer, BW_SHOW_DENSITY);
}

static const struct {
    const char *name, *meaning;
    Key key;
    Action *action; /* NULL for what is only listed */
} BINDINGS[] = {
    {"Drag", "Orbit, or move an object", {0}, nullptr},
    {"Alt+drag", "Orbit, even on an object", {0}, nullptr},
    {"Right drag", "Pan; also middle or Shift", {0}, nullptr},
    {"Wheel", "Zoom", {0}, nullptr},
    {"Ctrl+click", "Type a slider's value", {0}, nullptr},
    {"F", "Frame all", {'f', false}, frame_all},
    {"C", "Back to the scene's camera", {'c', false}, reset_camera},
    {"1 to 7", "Picture, density, ... solids", {0}, nullptr},
    {"S", "Slice Z, Y, X or volume", {'s', false}, next_slice},
    {"O", "Domain's outline", {'o', false}, toggle_outline},
    {"B", "Slab borders", {'b', false}, toggle_slabs},
    {"E", "Render at the output's size", {'e', false}, toggle_output_size},
    {"Space", "Play or pause", {' ', false}, play_or_pause},
    {"Right", "On one frame", {GLFW_KEY_RIGHT, false}, step_forward},
    {"Left", "Back one frame", {GLFW_KEY_LEFT, false}, step_back},
    {"End", "Go to the last frame", {GLFW_KEY_END, false}, go_to_end},
    {"R", "Restart", {'r', false}, restart},
    {"P", "Screenshot", {'p', false}, take_screenshot},
    {"Ctrl+R", "Record", {'r', true}, toggle_recording},
    {"Ctrl+S", "Save settings", {'s', true}, save_settings},
    {"Esc", "Deselect, and close this", {GLFW_KEY_ESCAPE, false}, dismiss},
    {"H", "These keys", {'h', false}, toggle_keys},
    {"Ctrl+Q", "Quit", {'q', true}, quit},
};

void obey_keys(Viewer *viewer) {
    for (const Key *key = viewer->window.keys; key < viewer->window.keys + viewer->window.key_count; key++) {
        if (key->code >= '1' && key->code < '1' + BW_SHOW_COUNT)
            show_quantity(viewer, key->code - '1');
        for (int index = 0; index < COUNT(BINDINGS); index++)
            if (BINDINGS[index].action && BINDINGS[index].key.code == key->code &&
                BINDINGS[index].key.control == key->control)
                BINDINGS[index].action(viewer);
    }
}

void draw_keys(Rect viewport) {
    const int rows = (COUNT(BINDINGS) + 1) / 2;
    const float column = 290, pitch = 22, height = (float)rows * pitch;
    Rect rect = {viewport.x + fmaxf((viewport.width - 2 * column - 24) / 2, 0),
                 viewport.y + fmaxf((viewport.height - height - 64) / 2, 0), 2 * column + 24, 0};
    ui_begin_panel("keys", rect, COLOR_PANEL, (Point){20, 12});
    ui_heading("Mouse and keys");
    Rect top = ui_cursor();
    for (int index = 0; index < COUNT(BINDINGS); index++) {
        Point at = {top.x + (index < rows ? 0 : column), top.y + (float)(index % rows) * pitch};
        ui_label(at, 0, COLOR_ACCENT, true, BINDINGS[index].name);
        ui_label((Point){at.x + 84, at.y}, 0, COLOR_LABEL, false, BINDINGS[index].meaning);
    }
    ui_space(height);
    ui_end_panel();
}
