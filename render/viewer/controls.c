#include "controls.h"

#include "ui.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct Range {
    double low, high;   /* of a slider; equal for numbers to drag */
    double least, most; /* that a value may be */
    double speed;
} Range;

static void begin(Tuning *tuning, const char *label, Name name) {
    if (ui_begin_row(label, tuning_has(tuning, name)))
        tuning_reset(tuning, name);
}

static void numbers(Tuning *tuning, const char *label, Name name, const double *current, int count, Range range) {
    double values[3];
    memcpy(values, current, (size_t)count * sizeof *values);
    tuning_get(tuning, name, values, count);
    begin(tuning, label, name);
    if (range.low < range.high ? ui_slider(values, range.low, range.high)
                               : ui_numbers(values, count, range.speed, count > 1 ? "%.3g" : "%.4g")) {
        for (int index = 0; index < count; index++)
            values[index] = fmax(range.least, fmin(values[index], range.most));
        tuning_set_numbers(tuning, name, values, count);
    }
    ui_end_row();
}

void control_slider(Tuning *tuning, const char *label, const char *path, double value, double low, double high) {
    numbers(tuning, label, PATH(path), &value, 1, (Range){low, high, -INFINITY, INFINITY, 0});
}

void control_numbers(Tuning *tuning, const char *label, const char *path, const double *values, int count, double speed,
                     double least) {
    numbers(tuning, label, PATH(path), values, count, (Range){0, 0, least, INFINITY, speed});
}

/* The picker works in sRGB from 0 to 1. A brighter colour keeps its brightness as a factor. */
void control_color(Tuning *tuning, const char *label, const char *path, const double linear[3]) {
    double values[3] = {linear[0], linear[1], linear[2]};
    tuning_get(tuning, PATH(path), values, 3);
    double factor = fmax(fmax(1, values[0]), fmax(values[1], values[2]));
    float shown[3];
    for (int part = 0; part < 3; part++) {
        double share = values[part] / factor;
        shown[part] = (float)(share <= 0.0031308 ? 12.92 * share : 1.055 * pow(share, 1 / 2.4) - 0.055);
    }
    begin(tuning, label, PATH(path));
    if (ui_color(shown)) {
        for (int part = 0; part < 3; part++) {
            double share = shown[part] <= 0.04045 ? shown[part] / 12.92 : pow((shown[part] + 0.055) / 1.055, 2.4);
            values[part] = round(1e5 * factor * share) / 1e5;
        }
        tuning_set_numbers(tuning, PATH(path), values, 3);
    }
    ui_end_row();
}

void control_switch(Tuning *tuning, const char *label, Name name, bool value) {
    begin(tuning, label, name);
    if (ui_check(&value))
        tuning_set(tuning, name, value ? "true" : "false");
    ui_end_row();
}

void control_param(Tuning *tuning, const bw_param *param) {
    Name name = {param->name, true};
    if (param->type == BW_PARAM_BOOLEAN) {
        control_switch(tuning, param->name, name, param->value[0] != 0);
    } else if (param->type == BW_PARAM_STRING) {
        char text[1024];
        snprintf(text, sizeof text, "%s", param->text);
        begin(tuning, param->name, name);
        if (ui_string(text, sizeof text))
            tuning_set(tuning, name, text);
        ui_end_row();
    } else {
        /* ImGui's sliders take at most half the range of a double. */
        double span = param->max - param->min;
        bool bounded = fabs(param->min) < 1e300 && fabs(param->max) < 1e300;
        bool slides = bounded && param->type == BW_PARAM_NUMBER;
        Range range = {slides ? param->min : 0, slides ? param->max : 0, param->min, param->max,
                       (bounded ? span : fmax(fabs(param->value[0]), 1)) / 200};
        numbers(tuning, param->name, name, param->value, param->type == BW_PARAM_VECTOR ? 3 : 1, range);
    }
}
