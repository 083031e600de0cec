/* Rows that show a value of the scene, and turn a change of it into a setting. Each has a reset button once set. */
#ifndef BILLOW_CONTROLS_H
#define BILLOW_CONTROLS_H

#include "tuning.h"

/* A typed value may lie outside the slider's range; the scene then checks it. */
void control_slider(Tuning *tuning, const char *label, const char *path, double value, double low, double high);

/* Numbers to drag, by `speed` for each point, and no lower than `least`. */
void control_numbers(Tuning *tuning, const char *label, const char *path, const double *values, int count, double speed,
                     double least);

void control_color(Tuning *tuning, const char *label, const char *path, const double linear[3]);
void control_switch(Tuning *tuning, const char *label, Name name, bool value);
void control_param(Tuning *tuning, const bw_param *param);

#endif
