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
    Hull domain = grid_hull(&viewer->report->plan.grid);
    lens_frame_box(&viewer->lens, &domain);
    set_camera(viewer);
}

void reset_camera(Viewer *viewer) {
    tuning_reset(&viewer->tuning, PATH(POSITION));
    tuning_reset(&viewer->tuning, PATH(TARGET));
    tuning_reset(&viewer->tuning, PATH(FOV));
    tuning_reset(&viewer->tuning, PATH("camera.orthographic"));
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

/* The selected object wins over those in front of it, so that one picked from the list can be dragged. A force cannot
 * be seen and is often large, so it is only picked there. */
static int object_at(const Viewer *viewer, Point at) {
    int found = NO_OBJECT;
    double nearest = INFINITY;
    for (int index = 0; index < viewer->report->object_count; index++) {
        bool selected = index == viewer->selected;
        Object object = selected ? selected_object(viewer) : viewer->report->objects[index];
        if (!object.has_outline || (object.list == FORCES && !selected))
            continue;
        Hull hull = object_hull(&object);
        double depth = lens_hit(&viewer->lens, at, &hull);
        if (isfinite(depth) && selected)
            return index;
        if (depth < nearest) {
            nearest = depth;
            found = index;
        }
    }
    return found;
}

static void drag_object(Viewer *viewer, Point moved) {
    Object object = selected_object(viewer);
    Vector shift = lens_shift(&viewer->lens, object_hull(&object).centre, moved);
    Vector position = vector_add(vector_of(object.body.position), 1, shift);
    tuning_set_numbers(&viewer->tuning, PATH(object_path(&object, "position").text), position.at, 3);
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
