/* The side panel's tab of emitters, colliders and forces. */
#include "controls.h"
#include "viewer.h"

#include <math.h>
#include <stdio.h>

enum { OBJECTS_A_ROW = 8 };

typedef struct Editing {
    Tuning *tuning;
    const Object *object;
    double metres_a_point, cell_size;
} Editing;

#define KEY(name) object_path(edit->object, name).text

static void list_objects(Viewer *viewer, const char *heading, int first, int count) {
    if (count > 0)
        ui_heading(heading);
    float width = floorf((ui_cursor().width + 2) / OBJECTS_A_ROW) - 2;
    ui_begin_group(first);
    for (int index = 0; index < count; index++) {
        Label number;
        snprintf(number.text, sizeof number.text, "%d", index + 1);
        if (index % OBJECTS_A_ROW)
            ui_same_line(2);
        if (ui_button(number.text, viewer->selected == first + index, width))
            viewer->selected = viewer->selected == first + index ? NO_OBJECT : first + index;
    }
    ui_end_group();
}

static void control_lengths(const Editing *edit, const char *label, const char *key, const double *values, int count,
                            double scale) {
    control_numbers(edit->tuning, label, KEY(key), values, count, edit->metres_a_point / scale,
                    edit->cell_size / 100 / scale);
}

static void control_position(const Editing *edit) {
    control_numbers(edit->tuning, "Position", KEY("position"), edit->object->body.position, 3, edit->metres_a_point,
                    -INFINITY);
}

static void draw_body(const Editing *edit) {
    static const char *const NAMES[BW_SHAPE_COUNT] = {"Sphere", "Box",  "Cylinder", "Capsule",
                                                      "Torus",  "Mesh", "Volume",   "Points"};
    const bw_body *body = &edit->object->body;
    ui_heading(NAMES[body->shape]);
    control_position(edit);
    if (body->shape == BW_SHAPE_BOX) {
        control_lengths(edit, "Sides", "shape.sides", body->sides, 3, body->scale);
    } else if (body->shape == BW_SHAPE_TORUS) {
        control_lengths(edit, "Ring", "shape.major", &body->radius, 1, body->scale);
        control_lengths(edit, "Tube", "shape.minor", &body->minor, 1, body->scale);
    } else if (body->shape != BW_SHAPE_MESH && body->shape != BW_SHAPE_VOLUME) {
        control_lengths(edit, "Radius", "shape.radius", &body->radius, 1, body->scale);
    }
    if (body->shape == BW_SHAPE_CYLINDER || body->shape == BW_SHAPE_CAPSULE)
        control_lengths(edit, "Height", "shape.height", &body->height, 1, body->scale);
    if (body->shape >= BW_SHAPE_MESH)
        control_numbers(edit->tuning, "Scale", KEY("scale"), &body->scale, 1, body->scale / 200, body->scale / 2);
    if (body->shape != BW_SHAPE_SPHERE)
        control_numbers(edit->tuning, "Rotation", KEY("rotation"), body->rotation, 3, 1, -INFINITY);
}

static void draw_emitter(const Editing *edit, const bw_emitter *emitter) {
    Tuning *tuning = edit->tuning;
    draw_body(edit);
    control_numbers(tuning, "Density", KEY("density"), &emitter->density, 1, 0.1, 0);
    control_numbers(tuning, "Fuel", KEY("fuel"), &emitter->fuel, 1, 0.1, 0);
    control_numbers(tuning, "Temperature", KEY("temperature"), &emitter->temperature, 1, 2, -INFINITY);
    control_numbers(tuning, "Velocity", KEY("velocity"), emitter->velocity, 3, 0.02, -INFINITY);
    control_slider(tuning, "Inherit", KEY("inherit"), emitter->inherit, 0, 2);
    control_color(tuning, "Colour", KEY("color"), emitter->color);
    control_slider(tuning, "Noise", KEY("noise"), emitter->noise, 0, 1);
    if (emitter->noise > 0) {
        control_lengths(edit, "Noise size", "noise_size", &emitter->noise_size, 1, 1);
        control_slider(tuning, "Noise speed", KEY("noise_speed"), emitter->noise_speed, 0, 20);
    }
}

static void draw_collider(const Editing *edit, const bw_collider *collider) {
    draw_body(edit);
    control_color(edit->tuning, "Colour", KEY("color"), collider->color);
    control_switch(edit->tuning, "Visible", PATH(KEY("visible")), collider->visible);
    if (collider->body.shape == BW_SHAPE_MESH)
        control_switch(edit->tuning, "Filled", PATH(KEY("filled")), collider->filled);
}

static void draw_force(const Editing *edit, const bw_force *force) {
    static const char *const NAMES[BW_FORCE_COUNT] = {"Wind", "Turbulence", "Vortex", "Attractor", "Blast", "Drag"};
    Tuning *tuning = edit->tuning;
    bool is_rate = force->type == BW_FORCE_WIND || force->type == BW_FORCE_DRAG;
    ui_heading(NAMES[force->type]);
    control_numbers(tuning, "Strength", KEY("strength"), &force->strength, 1, 0.05, is_rate ? 0 : -INFINITY);
    if (force->type == BW_FORCE_WIND)
        control_numbers(tuning, "Velocity", KEY("velocity"), force->velocity, 3, 0.02, -INFINITY);
    if (force->type == BW_FORCE_TURBULENCE) {
        control_lengths(edit, "Size", "size", &force->size, 1, 1);
        control_slider(tuning, "Speed", KEY("speed"), force->speed, 0, 10);
    }
    if (force->type == BW_FORCE_VORTEX)
        control_numbers(tuning, "Axis", KEY("axis"), force->axis, 3, 0.01, -INFINITY);
    if (force_has_centre(force))
        control_lengths(edit, "Reach", "radius", &force->radius, 1, 1);
    if (force->has_shape)
        draw_body(edit);
    else if (force_has_centre(force))
        control_position(edit);
}

void draw_objects(Viewer *viewer) {
    const Report *report = viewer->report;
    const bw_scene *scene = &report->scene;
    list_objects(viewer, "Emitters", 0, scene->emitter_count);
    list_objects(viewer, "Colliders", scene->emitter_count, scene->collider_count);
    list_objects(viewer, "Forces", scene->emitter_count + scene->collider_count, scene->force_count);
    if (viewer->selected == NO_OBJECT) {
        ui_space(4);
        ui_text(COLOR_DIM, report->object_count
                               ? "Click an object, here or in the picture, and drag it through the smoke."
                               : "This scene has no emitters, colliders or forces.");
        return;
    }
    const Object *object = &report->objects[viewer->selected];
    Editing edit = {&viewer->tuning, object, viewer->lens.distance / viewer->lens.focal, report->plan.grid.cell_size};
    if (object->list == EMITTERS)
        draw_emitter(&edit, &scene->emitters[object->index]);
    else if (object->list == COLLIDERS)
        draw_collider(&edit, &scene->colliders[object->index]);
    else
        draw_force(&edit, &scene->forces[object->index]);
}
