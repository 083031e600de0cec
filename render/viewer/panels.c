/* The side panel's tabs. */
#include "controls.h"
#include "viewer.h"

#include <math.h>
#include <stdio.h>

enum { TAB_BAR = 36 };

/* Its useful values span several powers of ten. */
static void control_diffusion(Tuning *tuning, const char *label, const char *path, double value) {
    control_numbers(tuning, label, path, &value, 1, 1e-6 + value / 100, 0);
}

static void draw_fire(Tuning *tuning, const bw_fire *fire) {
    ui_heading("Fire");
    control_slider(tuning, "Ignition", "fire.ignition", fire->ignition, 0, 1000);
    control_slider(tuning, "Burn rate", "fire.burn_rate", fire->burn_rate, 0, 30);
    control_slider(tuning, "Heat", "fire.heat", fire->heat, 0, 4000);
    control_slider(tuning, "Soot", "fire.soot", fire->soot, 0, 4);
    control_slider(tuning, "Expansion", "fire.expansion", fire->expansion, 0, 4);
}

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
    control_diffusion(tuning, "Viscosity", "fluid.viscosity", fluid->viscosity);
    control_diffusion(tuning, "Conduction", "fluid.conduction", fluid->conduction);
    if (bw_scene_has_fire(&report->scene))
        draw_fire(tuning, &report->scene.fire);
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
    if (bw_scene_has_fire(&viewer->report->scene)) {
        ui_heading("Fire");
        control_slider(tuning, "Flame", "look.flame", look->flame, 0, 8);
        control_slider(tuning, "Embers", "look.embers", look->embers, 0, 8);
        control_slider(tuning, "Kelvin", "look.kelvin", look->kelvin, 0.25, 4);
        control_slider(tuning, "Firelight", "look.firelight", look->firelight, 0, 8);
    }
    ui_heading("Camera");
    control_slider(tuning, "Exposure", "look.exposure", look->exposure, -5, 5);
    control_slider(tuning, "Bloom", "look.bloom", look->bloom, 0, 1);
    control_switch(tuning, "Orthographic", PATH("camera.orthographic"), viewer->report->scene.camera.orthographic);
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

static void draw_light(Viewer *viewer, int index) {
#define KEY(name) light_path(index, name).text
    static const char *const NAMES[BW_LIGHT_COUNT] = {"Sun", "Point", "Spot"};
    Tuning *tuning = &viewer->tuning;
    const bw_light *light = &viewer->report->scene.lights[index];
    double speed = viewer->lens.distance / viewer->lens.focal;
    Label name;
    snprintf(name.text, sizeof name.text, "%s %d", NAMES[light->type], index + 1);
    ui_heading(name.text);
    control_slider(tuning, "Intensity", KEY("intensity"), light->intensity, 0, 30);
    control_color(tuning, "Colour", KEY("color"), light->color);
    if (light->type != BW_LIGHT_SUN) {
        control_numbers(tuning, "Position", KEY("position"), light->position, 3, speed, -INFINITY);
        control_numbers(tuning, "Radius", KEY("radius"), &light->radius, 1, speed, speed / 100);
    }
    if (light->type != BW_LIGHT_POINT)
        control_numbers(tuning, "Direction", KEY("direction"), light->direction, 3, 0.01, -INFINITY);
    if (light->type == BW_LIGHT_SPOT) {
        control_slider(tuning, "Angle", KEY("angle"), light->angle, 1, 180);
        control_slider(tuning, "Softness", KEY("softness"), light->softness, 0, 1);
    }
#undef KEY
}

static void draw_lights(Viewer *viewer) {
    Tuning *tuning = &viewer->tuning;
    const bw_scene *scene = &viewer->report->scene;
    for (int index = 0; index < scene->light_count; index++) {
        ui_begin_group(index);
        draw_light(viewer, index);
        ui_end_group();
    }
    ui_heading("Sky");
    control_color(tuning, "Colour", "look.sky", scene->look.sky);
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
