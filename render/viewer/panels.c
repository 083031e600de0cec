/* The side panel's tabs. */
#include "controls.h"
#include "viewer.h"

#include <math.h>
#include <stdio.h>

enum { TAB_BAR = 36, OBJECTS_A_ROW = 8 };

static void draw_fluid(Viewer *viewer) {
    Tuning *tuning = &viewer->tuning;
    const Report *report = viewer->report;
    if (report->param_count > 0)
        ui_heading("Params");
    for (int index = 0; index < report->param_count; index++) {
        ui_begin_group(index);
        control_param(tuning, &report->params[index]);
        ui_end_group();
    }
    const bw_fluid *fluid = &report->scene.fluid;
    ui_heading("Fluid");
    control_slider(tuning, "Buoyancy", "fluid.buoyancy", fluid->buoyancy, 0, 0.1);
    control_slider(tuning, "Weight", "fluid.weight", fluid->weight, 0, 10);
    control_slider(tuning, "Fade", "fluid.fade", fluid->fade, 0, 4);
    control_slider(tuning, "Cooling", "fluid.cooling", fluid->cooling, 0, 4);
    control_slider(tuning, "Vorticity", "fluid.vorticity", fluid->vorticity, 0, 12);
    ui_heading("Solver");
    control_slider(tuning, "CFL", "time.cfl", report->scene.time.cfl, 0.5, 8);
    control_numbers(tuning, "Tolerance", "fluid.tolerance", &fluid->tolerance, 1, fluid->tolerance / 100, 1e-7);
}

static void draw_backdrop(Tuning *tuning, const bw_look *look) {
    const char *path = "look.background";
    bool transparent = look->transparent;
    if (ui_begin_row("Transparent", transparent && tuning_has(tuning, PATH(path))))
        tuning_reset(tuning, PATH(path));
    if (ui_check(&transparent)) {
        if (transparent)
            tuning_set(tuning, PATH(path), "transparent");
        else
            tuning_set_numbers(tuning, PATH(path), look->background, 3);
    }
    ui_end_row();
    if (!look->transparent)
        control_color(tuning, "Background", path, look->background);
    control_switch(tuning, "Ground", PATH("look.ground"), look->ground);
    if (look->ground)
        control_color(tuning, "Ground colour", "look.ground_color", look->ground_color);
}

static void draw_look(Viewer *viewer) {
    Tuning *tuning = &viewer->tuning;
    const bw_look *look = &viewer->report->scene.look;
    ui_heading("Smoke");
    control_color(tuning, "Colour", "look.color", look->color);
    control_slider(tuning, "Opacity", "look.opacity", look->opacity, 0, 300);
    control_slider(tuning, "Anisotropy", "look.anisotropy", look->anisotropy, -0.95, 0.95);
    control_slider(tuning, "Bounce", "look.bounce", look->bounce, 0, 1);
    control_slider(tuning, "Feather", "look.feather", look->feather, 0, 1);
    ui_heading("Camera");
    control_slider(tuning, "Exposure", "look.exposure", look->exposure, -5, 5);
    control_slider(tuning, "Field of view", "camera.fov", viewer->report->scene.camera.fov, 5, 120);
    const Lens *lens = &viewer->lens;
    control_numbers(tuning, "Position", "camera.position", lens->eye.at, 3, lens->distance / 400, -INFINITY);
    control_numbers(tuning, "Target", "camera.target", lens->target.at, 3, lens->distance / 400, -INFINITY);
    ui_heading("Backdrop");
    draw_backdrop(tuning, look);
}

static Label light_path(int light, const char *key) {
    Label path;
    snprintf(path.text, sizeof path.text, "lights.%d.%s", light + 1, key);
    return path;
}

static void draw_lights(Viewer *viewer) {
    Tuning *tuning = &viewer->tuning;
    const bw_scene *scene = &viewer->report->scene;
    for (int index = 0; index < scene->light_count; index++) {
        const bw_light *light = &scene->lights[index];
        Label name;
        snprintf(name.text, sizeof name.text, "Sun %d", index + 1);
        ui_heading(name.text);
        ui_begin_group(index);
        control_slider(tuning, "Intensity", light_path(index, "intensity").text, light->intensity, 0, 30);
        control_color(tuning, "Colour", light_path(index, "color").text, light->color);
        control_numbers(tuning, "Direction", light_path(index, "direction").text, light->direction, 3, 0.01, -INFINITY);
        ui_end_group();
    }
    ui_heading("Sky");
    control_color(tuning, "Colour", "look.sky", scene->look.sky);
}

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

static void draw_object(Viewer *viewer, int object) {
#define KEY(name) object_path(scene, object, name).text
    Tuning *tuning = &viewer->tuning;
    const bw_scene *scene = &viewer->report->scene;
    const bw_body *body = object_body(scene, object);
    double cell = viewer->report->plan.grid.cell_size, speed = viewer->lens.distance / viewer->lens.focal;
    ui_heading(body->shape == BW_SHAPE_SPHERE ? "Sphere" : "Box");
    control_numbers(tuning, "Position", KEY("position"), body->position, 3, speed, -INFINITY);
    if (body->shape == BW_SHAPE_SPHERE) {
        control_numbers(tuning, "Radius", KEY("shape.radius"), &body->radius, 1, speed / body->scale, cell / 100);
    } else {
        control_numbers(tuning, "Sides", KEY("shape.sides"), body->sides, 3, speed / body->scale, cell / 100);
        control_numbers(tuning, "Rotation", KEY("rotation"), body->rotation, 3, 1, -INFINITY);
    }
    if (object < scene->emitter_count) {
        const bw_emitter *emitter = &scene->emitters[object];
        control_numbers(tuning, "Density", KEY("density"), &emitter->density, 1, 0.1, 0);
        control_numbers(tuning, "Temperature", KEY("temperature"), &emitter->temperature, 1, 2, -INFINITY);
        control_numbers(tuning, "Velocity", KEY("velocity"), emitter->velocity, 3, 0.02, -INFINITY);
    } else {
        const bw_collider *collider = &scene->colliders[object - scene->emitter_count];
        control_color(tuning, "Colour", KEY("color"), collider->color);
        control_switch(tuning, "Visible", PATH(KEY("visible")), collider->visible);
    }
#undef KEY
}

static void draw_objects(Viewer *viewer) {
    const bw_scene *scene = &viewer->report->scene;
    list_objects(viewer, "Emitters", 0, scene->emitter_count);
    list_objects(viewer, "Colliders", scene->emitter_count, scene->collider_count);
    if (viewer->selected != NO_OBJECT) {
        draw_object(viewer, viewer->selected);
    } else {
        ui_space(4);
        ui_text(COLOR_DIM, object_count(scene)
                               ? "Click an object, here or in the picture, and drag it through the smoke."
                               : "This scene has no emitters or colliders.");
    }
}

static void draw_changes(Viewer *viewer) {
    Tuning *tuning = &viewer->tuning;
    ui_heading("Settings over the scene file");
    for (int index = 0; index < tuning->settings.count; index++) {
        ui_begin_group(index);
        Rect row = ui_cursor();
        bool reset = ui_reset_button();
        ui_place((Point){row.x + UI_FIELD + 2, row.y + 4});
        ui_text(COLOR_LABEL, tuning->settings.items[index]);
        ui_end_group();
        if (reset)
            tuning_remove(tuning, index);
    }
    ui_space(4);
    if (tuning->settings.count == 0)
        ui_text(COLOR_DIM, "Nothing has been changed.");
    else if (ui_button("Reset all", false, 0))
        while (tuning->settings.count > 0)
            tuning_remove(tuning, 0);
}

void draw_side_panel(Viewer *viewer, Rect rect) {
    static const struct {
        const char *name;
        Action *draw;
    } TABS[] = {[TAB_FLUID] = {"Fluid", draw_fluid},
                [TAB_LOOK] = {"Look", draw_look},
                [TAB_LIGHTS] = {"Lights", draw_lights},
                [TAB_OBJECTS] = {"Objects", draw_objects},
                [TAB_CHANGES] = {"Changes", draw_changes}};
    ui_begin_panel("tabs", (Rect){rect.x, rect.y, rect.width, TAB_BAR}, COLOR_PANEL, (Point){12, 5});
    for (int tab = 0; tab < COUNT(TABS); tab++) {
        if (ui_button(TABS[tab].name, viewer->tab == tab, 0))
            viewer->tab = tab;
        ui_same_line(2);
    }
    ui_end_panel();
    ui_begin_panel(TABS[viewer->tab].name,
                   (Rect){rect.x, rect.y + TAB_BAR, rect.width, fmaxf(rect.height - TAB_BAR, 1)}, COLOR_PANEL,
                   (Point){14, 4});
    TABS[viewer->tab].draw(viewer);
    ui_end_panel();
}
