/* The picture, framed as the files will be, and the mouse on it. */
#include "viewer.h"

#include <math.h>

enum { CHECKER_POINTS = 24, CLICK_POINTS = 3 };

static const char POSITION[] = "camera.position", TARGET[] = "camera.target", FOV[] = "camera.fov";

static void set_camera(Viewer *viewer) {
    tuning_set_numbers(&viewer->tuning, PATH(POSITION), viewer->lens.eye.at, 3);
    tuning_set_numbers(&viewer->tuning, PATH(TARGET), viewer->lens.target.at, 3);
}

void frame_all(Viewer *viewer) {
    bw_body domain = grid_body(&viewer->report->plan.grid);
    lens_frame_box(&viewer->lens, &domain);
    set_camera(viewer);
}

void reset_camera(Viewer *viewer) {
    tuning_reset(&viewer->tuning, PATH(POSITION));
    tuning_reset(&viewer->tuning, PATH(TARGET));
    tuning_reset(&viewer->tuning, PATH(FOV));
}

/* From the edits, so that overlays follow the mouse even while a slow step holds the picture back. */
static void aim_lens(Viewer *viewer, Rect frame) {
    const bw_scene *scene = &viewer->report->scene;
    bw_camera camera = bw_scene_camera(scene, scene->output.size);
    tuning_get(&viewer->tuning, PATH(POSITION), camera.position, 3);
    tuning_get(&viewer->tuning, PATH(TARGET), camera.target, 3);
    tuning_get(&viewer->tuning, PATH(FOV), &camera.fov, 1);
    viewer->lens = lens_make(&camera, frame);
}

/* The largest rectangle of whole pixels that has the output's shape. Also sets the size to render. */
static Rect fit_picture(Viewer *viewer, Rect rect) {
    const int *output = viewer->report->scene.output.size;
    float pixels = ui_pixels_a_point(), room[2] = {rect.width * pixels, rect.height * pixels}, size[2];
    float scale = fminf(room[0] / (float)output[0], room[1] / (float)output[1]);
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = fmaxf(roundf(scale * (float)output[axis]), 1);
        viewer->view.size[axis] = viewer->at_output_size ? 0 : (int)fminf(size[axis], BW_MAX_PICTURE);
    }
    return (Rect){floorf(rect.x * pixels + (room[0] - size[0]) / 2) / pixels,
                  floorf(rect.y * pixels + (room[1] - size[1]) / 2) / pixels, size[0] / pixels, size[1] / pixels};
}

/* The selected object wins over those in front of it, so that one picked from the list can be dragged. */
static int object_at(const Viewer *viewer, Point at) {
    const bw_scene *scene = &viewer->report->scene;
    int found = NO_OBJECT;
    double nearest = INFINITY;
    for (int object = 0; object < object_count(scene); object++) {
        bw_body body = object == viewer->selected ? selected_body(viewer) : *object_body(scene, object);
        double depth = lens_hit(&viewer->lens, at, &body);
        if (isfinite(depth) && object == viewer->selected)
            return object;
        if (depth < nearest) {
            nearest = depth;
            found = object;
        }
    }
    return found;
}

static void drag_object(Viewer *viewer, Point moved) {
    Vector position = vector_of(selected_body(viewer).position);
    position = vector_add(position, 1, lens_shift(&viewer->lens, position, moved));
    tuning_set_numbers(&viewer->tuning, PATH(object_path(&viewer->report->scene, viewer->selected, "position").text),
                       position.at, 3);
}

static void follow_mouse(Viewer *viewer, const Pointer *pointer) {
    bool pans = pointer->other || (pointer->left && pointer->shift);
    if (pointer->pressed) {
        int object = pans || pointer->alt ? NO_OBJECT : object_at(viewer, pointer->at);
        viewer->travel = 0;
        viewer->holds_object = object != NO_OBJECT;
        if (viewer->holds_object) {
            viewer->selected = object;
            viewer->tab = TAB_OBJECTS;
        }
    }
    if (pointer->released && !viewer->holds_object && viewer->travel < CLICK_POINTS)
        viewer->selected = NO_OBJECT;

    /* A click that shakes a little must not replace an animation with a constant. */
    float distance = pointer->left || pointer->other ? hypotf(pointer->moved.x, pointer->moved.y) : 0;
    viewer->travel += distance;
    bool drags = distance > 0 && viewer->travel >= CLICK_POINTS;
    if (drags && viewer->holds_object && viewer->selected != NO_OBJECT) {
        drag_object(viewer, pointer->moved);
    } else if (drags) {
        (pans ? lens_pan : lens_orbit)(&viewer->lens, pointer->moved);
        set_camera(viewer);
    }
    if (pointer->wheel != 0) {
        lens_zoom(&viewer->lens, pointer->wheel);
        set_camera(viewer);
    }
}

void draw_viewport(Viewer *viewer, Rect rect) {
    ui_begin_panel("viewport", rect, COLOR_WELL, (Point){0, 0});
    Rect frame = fit_picture(viewer, rect);
    aim_lens(viewer, frame);
    Pointer pointer = ui_area("picture", rect);
    follow_mouse(viewer, &pointer);
    aim_lens(viewer, frame);

    const Pictures *pictures = &viewer->pictures;
    if (pictures->shown.size[0] > 0) {
        if (viewer->report->scene.look.transparent)
            ui_image(frame, pictures->checkerboard,
                     (Point){frame.width / CHECKER_POINTS, frame.height / CHECKER_POINTS});
        ui_image(frame, pictures->texture, (Point){1, 1});
    } else if (viewer->state.problem.status == BW_OK) {
        ui_label((Point){rect.x + rect.width / 2, rect.y + rect.height / 2}, 0.5f, COLOR_DIM, false, "Starting...");
    }
    draw_overlays(viewer, rect);
    ui_end_panel();
}
