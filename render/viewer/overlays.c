/* What is drawn over the picture: outlines, and the colour scale. */
#include "viewer.h"

#include <math.h>
#include <stdio.h>

enum { CIRCLE_SIDES = 48, LEGEND_WIDTH = 220, LEGEND_STEPS = 110 };

static const Color DOMAIN_COLOR = 0xffffff38, SLAB_COLOR = 0x5cc8ffb0, SLICE_COLOR = 0xffffff90;

static void draw_line(const Lens *lens, Vector from, Vector to, Color color) {
    Point ends[2];
    if (lens_project(lens, from, to, ends))
        ui_line(ends[0], ends[1], color, color == COLOR_ACCENT ? 2 : 1);
}

static void draw_box(const Lens *lens, const Hull *box, Color color) {
    Vector half = box->half, corners[8];
    for (int corner = 0; corner < 8; corner++) {
        corners[corner] = box->centre;
        for (int axis = 0; axis < 3; axis++)
            corners[corner] =
                vector_add(corners[corner], (corner >> axis & 1 ? 1 : -1) * half.at[axis], box->axes[axis]);
        for (int axis = 0; axis < 3; axis++)
            if (corner >> axis & 1)
                draw_line(lens, corners[corner], corners[corner ^ 1 << axis], color);
    }
}

/* The circle that faces the camera. */
static void draw_sphere(const Lens *lens, const Hull *sphere, Color color) {
    double radius = sphere->half.at[0];
    Vector last = {{0}};
    for (int side = 0; side <= CIRCLE_SIDES; side++) {
        double angle = 2 * M_PI * side / CIRCLE_SIDES;
        Vector next = vector_add(sphere->centre, radius * cos(angle), lens->right);
        next = vector_add(next, radius * sin(angle), lens->down);
        if (side > 0)
            draw_line(lens, last, next, color);
        last = next;
    }
}

static void draw_cut(const Lens *lens, Hull domain, int axis, double share, Color color) {
    domain.centre.at[axis] += (2 * share - 1) * domain.half.at[axis];
    domain.half.at[axis] = 0;
    draw_box(lens, &domain, color);
}

static void draw_legend(const PictureFacts *facts, Rect viewport) {
    static const char *const TITLES[BW_SHOW_COUNT] = {
        "", "Density", "Temperature, K", "Speed, m/s", "Vorticity, 1/s", "Pressure, m²/s²", "Solids"};
    Point at = {viewport.x + 28, viewport.y + viewport.height - 80};
    ui_box((Rect){at.x - 12, at.y - 8, LEGEND_WIDTH + 24, 72}, COLOR_BAR, 6);
    ui_label(at, 0, COLOR_TEXT, true, TITLES[facts->quantity]);
    const float width = (float)LEGEND_WIDTH / LEGEND_STEPS;
    for (int step = 0; step < LEGEND_STEPS; step++) {
        float parts[3];
        bw_scale_color(facts->quantity, (step + 0.5) / LEGEND_STEPS, parts);
        Color color = 255;
        for (int part = 0; part < 3; part++)
            color |= (Color)lroundf(255 * parts[part]) << (24 - 8 * part);
        ui_box((Rect){at.x + (float)step * width, at.y + 22, width, 12}, color, 0);
    }
    for (int mark = 0; mark <= 2; mark++) {
        float share = (float)mark / 2;
        Label value;
        snprintf(value.text, sizeof value.text, "%.3g", facts->low + share * (facts->high - facts->low));
        ui_label((Point){at.x + share * LEGEND_WIDTH, at.y + 40}, share, COLOR_LABEL, false, value.text);
    }
}

void draw_overlays(const Viewer *viewer, Rect viewport) {
    const Lens *lens = &viewer->lens;
    const bw_plan *plan = &viewer->report->plan;
    Hull domain = grid_hull(&plan->grid);
    if (viewer->shows_outline)
        draw_box(lens, &domain, DOMAIN_COLOR);
    for (int slab = 1; slab < plan->slab_count && viewer->shows_slabs; slab++)
        draw_cut(lens, domain, 2, (double)plan->slabs[slab].first / plan->grid.cells[2], SLAB_COLOR);
    if (viewer->shows_outline && viewer->view.quantity != BW_SHOW_PICTURE && viewer->view.slice)
        draw_cut(lens, domain, viewer->view.axis, viewer->view.position, SLICE_COLOR);
    if (viewer->selected != NO_OBJECT) {
        Object object = selected_object(viewer);
        Hull hull = object_hull(&object);
        if (object.has_outline)
            (hull.is_round ? draw_sphere : draw_box)(lens, &hull, COLOR_ACCENT);
    }
    if (viewer->pictures.shown.quantity != BW_SHOW_PICTURE)
        draw_legend(&viewer->pictures.shown, viewport);
}
