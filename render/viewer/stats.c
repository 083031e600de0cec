/* What the last whole frame cost. */
#include "viewer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { COLUMN = 116, NUMBER = 68 };

/* Returns the line's place. */
[[gnu::format(printf, 2, 3)]] static Rect line(const char *label, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Rect row = ui_cursor();
    ui_label((Point){row.x, row.y}, 0, COLOR_DIM, false, label);
    ui_label((Point){row.x + row.width, row.y}, 1, COLOR_LABEL, false, text);
    ui_space(UI_LINE);
    return row;
}

static void timed_line(const char *label, double ms, double longest, Color color) {
    Rect row = line(label, "%.1f ms", ms), bar = {row.x + COLUMN, row.y + 5, row.width - COLUMN - NUMBER, 6};
    ui_box(bar, COLOR_FIELD, 3);
    bar.width *= (float)(ms / longest);
    if (bar.width >= 1)
        ui_box(bar, color, 3);
}

void draw_stats(const Viewer *viewer, Rect rect) {
    static const char *const STAGES[BW_STAGE_COUNT] = {"Velocity", "Scalars", "Emitters", "Forces", "Pressure"};
    const bw_stats *stats = &viewer->report->stats;
    const bw_plan *plan = &viewer->report->plan;
    const PictureFacts *picture = &viewer->pictures.shown;
    ui_begin_panel("stats", rect, COLOR_BAR, (Point){14, 4});
    ui_heading("Last frame");
    double longest = fmax(picture->ms, 1e-6);
    for (int stage = 0; stage < BW_STAGE_COUNT; stage++)
        longest = fmax(longest, stats->stage_ms[stage]);
    for (int stage = 0; stage < BW_STAGE_COUNT; stage++)
        timed_line(STAGES[stage], stats->stage_ms[stage], longest, 0x6f8fd0ff);
    timed_line("Render", picture->ms, longest, COLOR_ACCENT);

    line("Steps", "%d in %.1f ms", stats->steps, stats->ms);
    line("Iterations", "%d", stats->iterations);
    line("Residual", "%.1e", stats->divergence_before > 0 ? stats->divergence_after / stats->divergence_before : 0);
    line("Picture", "%d × %d by %s", picture->size[0], picture->size[1], picture->interop ? "interop" : "staging");
    for (const bw_slab_plan *slab = plan->slabs; slab < plan->slabs + plan->slab_count; slab++) {
        line(slab == plan->slabs ? "Memory" : "", "%s on %s", format_bytes(slab->bytes).text, slab->device.id);
        if (slab + 1 == plan->slabs + plan->slab_count || strcmp(slab->device.name, slab[1].device.name) != 0)
            line("", "%s", slab->device.name);
    }
    ui_end_panel();
}
