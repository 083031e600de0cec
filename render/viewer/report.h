/* What the window knows of the simulation: a copy, since the original belongs to another thread. */
#ifndef BILLOW_REPORT_H
#define BILLOW_REPORT_H

#include "app/app.h"

typedef enum List { EMITTERS, COLLIDERS, FORCES } List;

typedef struct Object {
    List list;
    int index;
    bw_body body;
    bool has_outline;       /* false for a force that acts alike everywhere */
    bool is_round;          /* its outline is a sphere */
    double low[3], high[3]; /* of its outline, before it is scaled, turned and placed */
} Object;

typedef struct Report {
    bw_scene scene;  /* at the current time, without callbacks. Its geometries may be gone */
    Object *objects; /* emitters, then colliders, then forces */
    int object_count;
    bw_param *params;
    int param_count;
    bw_plan plan;
    bw_stats stats; /* of the last whole frame */
} Report;

/* NULL if out of memory. */
Report *report_create(const bw_script *script, const bw_scene *scene, const bw_plan *plan, const bw_stats *stats);
void report_destroy(Report *report);

bool force_has_centre(const bw_force *force);

/* "emitters.2.position" */
Label object_path(const Object *object, const char *key);

#endif
