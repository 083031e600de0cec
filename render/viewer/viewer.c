#include "viewer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TOP_BAR = 44, VIEW_BAR = 36, TIMELINE = 56, SIDE_PANEL = 328, STATS = 288, NOTICE_SECONDS = 6 };

/* ---- Actions ---- */

static void stop(State *state) {
    state->playing = false;
    if (state->goal > state->heading)
        state->goal = state->heading;
}

static void seek(State *state, int frame) {
    state->goal = frame < 0 ? 0 : frame > BW_MAX_FRAMES ? BW_MAX_FRAMES : frame;
    state->restart |= !state->running && state->problem.status != BW_OK;
}

static void play(const Viewer *viewer, State *state) {
    state->playing = true;
    if (state->goal >= viewer->report->scene.time.frames || (!state->running && state->problem.status != BW_OK))
        seek(state, 0);
}

void play_or_pause(Viewer *viewer) {
    State *state = link_lock(&viewer->link);
    if (state->playing || state->goal > state->frame + 1)
        stop(state);
    else
        play(viewer, state);
    link_send(&viewer->link);
}

static void step(Viewer *viewer, int frames) {
    State *state = link_lock(&viewer->link);
    if (state->playing)
        stop(state);
    else
        seek(state, state->goal + frames);
    link_send(&viewer->link);
}

void step_forward(Viewer *viewer) { step(viewer, 1); }
void step_back(Viewer *viewer) { step(viewer, -1); }

void go_to_frame(Viewer *viewer, int frame) {
    State *state = link_lock(&viewer->link);
    state->playing = false;
    seek(state, frame);
    link_send(&viewer->link);
}

void go_to_end(Viewer *viewer) { go_to_frame(viewer, viewer->report->scene.time.frames); }

void restart(Viewer *viewer) {
    State *state = link_lock(&viewer->link);
    state->restart = true;
    state->goal = 0;
    link_send(&viewer->link);
}

void take_screenshot(Viewer *viewer) {
    State *state = link_lock(&viewer->link);
    state->screenshot = state->running;
    link_send(&viewer->link);
}

void toggle_recording(Viewer *viewer) {
    State *state = link_lock(&viewer->link);
    state->recording = !state->recording;
    if (state->recording)
        play(viewer, state);
    link_send(&viewer->link);
}

void save_settings(Viewer *viewer) {
    bw_error error;
    if (tuning_save(&viewer->tuning, &error) == BW_OK)
        link_notify(&viewer->link, "Saved %s, which billow run takes with --settings", viewer->tuning.file.text);
    else
        link_notify(&viewer->link, "Not saved: %s", error.message);
}

void show_quantity(Viewer *viewer, bw_quantity quantity) {
    if (quantity != viewer->view.quantity)
        viewer->view.limit = 0; /* it was in other units */
    viewer->view.quantity = quantity;
}

Object selected_object(const Viewer *viewer) {
    Object object = viewer->report->objects[viewer->selected];
    tuning_get(&viewer->tuning, PATH(object_path(&object, "position").text), object.body.position, 3);
    return object;
}

/* ---- To and from the simulation ---- */

bool viewer_listen(Viewer *viewer) {
    Link *link = &viewer->link;
    State before = viewer->state;
    viewer->state = *link_lock(link);
    Report *report = link->report;
    bool news = link->news;
    link->report = nullptr;
    link->news = false;
    link_unlock(link);

    if (report) {
        report_destroy(viewer->report);
        viewer->report = report;
        if (viewer->selected >= report->object_count)
            viewer->selected = NO_OBJECT;
    }
    bool has_notice = viewer->state.notices != before.notices;
    if (has_notice)
        viewer->notice_until = seconds_now() + NOTICE_SECONDS;
    if (has_notice || viewer->state.problem.status != before.problem.status ||
        strcmp(viewer->state.problem.message, before.problem.message) != 0)
        viewer->window.owed_frames = SETTLING_FRAMES;
    if (viewer->notice_until > 0 && seconds_now() > viewer->notice_until) {
        viewer->notice_until = 0;
        news = true;
    }
    Stamp stamp = stamp_of(viewer->scene_path);
    if (!stamps_match(stamp, viewer->scene_stamp)) {
        viewer->scene_stamp = stamp;
        viewer->tuning.unsent = true;
        if (viewer->state.running && viewer->state.goal == 0)
            restart(viewer); /* nothing is lost, and new initial fields show */
    }
    return news || viewer->tuning.unsent;
}

static bool views_match(const bw_view *a, const bw_view *b) {
    return a->size[0] == b->size[0] && a->size[1] == b->size[1] && a->quantity == b->quantity && a->slice == b->slice &&
           a->axis == b->axis && a->position == b->position && a->limit == b->limit;
}

static void send_changes(Viewer *viewer) {
    bool redraw = !views_match(&viewer->view, &viewer->state.view), dragging = ui_is_dragging();
    if (!redraw && !viewer->tuning.unsent && dragging == viewer->state.dragging)
        return;
    Settings settings = {0};
    bw_error error;
    /* Recordings are PNG, whatever a run would write. */
    bool reload = viewer->tuning.unsent && settings_add_all(&settings, &viewer->tuning.settings, &error) == BW_OK &&
                  settings_add(&settings, &error, "output.formats=png") == BW_OK;
    State *state = link_lock(&viewer->link);
    state->view = viewer->view;
    state->dragging = dragging;
    state->redraw |= redraw;
    if (reload) {
        Settings older = viewer->link.settings;
        viewer->link.settings = settings;
        settings = older;
        state->reload = true;
        viewer->tuning.unsent = false;
    }
    link_send(&viewer->link);
    settings_clear(&settings);
}

/* ---- The window ---- */

static void draw_messages(const Viewer *viewer, Rect viewport) {
    const State *state = &viewer->state;
    Rect rect = {viewport.x + 16, viewport.y + 16, viewport.width - 32, 0};
    if (state->problem.status != BW_OK) {
        ui_begin_panel("problem", rect, COLOR_ALARM, (Point){14, 8});
        ui_heading(state->running ? "The last good scene is still running" : "The simulation stopped: R restarts it");
        ui_text(COLOR_TEXT, state->problem.message);
        ui_space(0);
        rect.y = ui_cursor().y + 12;
        ui_end_panel();
    }
    if (viewer->notice_until > 0) {
        ui_begin_panel("notice", rect, COLOR_FIELD, (Point){14, 10});
        ui_text(COLOR_TEXT, state->notice.text);
        ui_end_panel();
    }
}

static const char *activity(const State *state) {
    if (!state->running)
        return state->resting ? "stopped" : "starting";
    if (state->playing)
        return state->recording ? "recording" : "playing";
    return state->resting ? "paused" : "working";
}

void viewer_draw(Viewer *viewer) {
    Point size = ui_begin_frame();
    float left = fmaxf(size.x - SIDE_PANEL, 1), below = fmaxf(size.y - TOP_BAR, 2);
    float stats = fminf(STATS, floorf(0.4f * below));
    Rect viewport = {0, TOP_BAR + VIEW_BAR, left, fmaxf(below - VIEW_BAR - TIMELINE, 1)};
    draw_viewport(viewer, viewport);
    obey_keys(viewer);
    draw_top_bar(viewer, (Rect){0, 0, size.x, TOP_BAR});
    draw_view_bar(viewer, (Rect){0, TOP_BAR, left, VIEW_BAR});
    draw_timeline(viewer, (Rect){0, size.y - TIMELINE, left, TIMELINE});
    draw_side_panel(viewer, (Rect){left, TOP_BAR, SIDE_PANEL, below - stats});
    draw_stats(viewer, (Rect){left, size.y - stats, SIDE_PANEL, stats});
    if (viewer->view.quantity != BW_SHOW_PICTURE)
        draw_view_options(viewer, viewport);
    draw_messages(viewer, viewport);
    if (viewer->shows_keys)
        draw_keys(viewport);
    send_changes(viewer);

    /* What was just asked for is not done yet. */
    State state = viewer->state;
    state.resting &= link_lock(&viewer->link)->resting;
    link_unlock(&viewer->link);
    char title[sizeof viewer->window.title];
    snprintf(title, sizeof title, "%s%s - frame %d, %s%s - Billow", basename(viewer->scene_path),
             viewer->tuning.unsaved ? "*" : "", state.frame, activity(&state),
             state.problem.status != BW_OK ? ", error" : "");
    window_show_frame(&viewer->window, title);
}
