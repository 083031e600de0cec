/* What the window knows of the simulation: a copy, since the original belongs to another thread. */
#ifndef BILLOW_REPORT_H
#define BILLOW_REPORT_H

#include "app/app.h"

typedef struct Report {
    bw_scene scene; /* at the current time, without callbacks */
    bw_param *params;
    int param_count;
    bw_plan plan;
    bw_stats stats; /* of the last whole frame */
} Report;

/* NULL if out of memory. */
Report *report_create(const bw_script *script, const bw_scene *scene, const bw_plan *plan, const bw_stats *stats);
void report_destroy(Report *report);

/* Emitters and colliders are numbered together, emitters first. */
int object_count(const bw_scene *scene);
const bw_body *object_body(const bw_scene *scene, int object);

/* "emitters.2.position" */
Label object_path(const bw_scene *scene, int object, const char *key);

#endif
