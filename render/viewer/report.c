#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *items, int count, size_t size, bool *failed) {
    void *copy = count > 0 ? malloc((size_t)count * size) : nullptr;
    *failed |= count > 0 && !copy;
    return copy ? memcpy(copy, items, (size_t)count * size) : nullptr;
}

static const char *copy_of_text(const char *text, bool *failed) {
    return text ? copy_of(text, (int)strlen(text) + 1, 1, failed) : nullptr;
}

bool force_has_centre(const bw_force *force) {
    return force->type == BW_FORCE_VORTEX || force->type == BW_FORCE_ATTRACTOR || force->type == BW_FORCE_BLAST;
}

static Object *add_object(Report *report, List list, int index, bw_body body) {
    Object *object = &report->objects[report->object_count++];
    *object = (Object){list, index, body, .has_outline = true, .is_round = body.shape == BW_SHAPE_SPHERE};
    bw_body_bounds(&body, object->low, object->high);
    return object;
}

static void add_objects(Report *report, const bw_scene *scene) {
    for (int index = 0; index < scene->emitter_count; index++)
        add_object(report, EMITTERS, index, scene->emitters[index].body);
    for (int index = 0; index < scene->collider_count; index++)
        add_object(report, COLLIDERS, index, scene->colliders[index].body);
    for (int index = 0; index < scene->force_count; index++) {
        const bw_force *force = &scene->forces[index];
        bw_body body = force->body;
        if (!force->has_shape)
            body.radius = force->radius / body.scale;
        add_object(report, FORCES, index, body)->has_outline = force->has_shape || force_has_centre(force);
    }
}

Report *report_create(const bw_script *script, const bw_scene *scene, const bw_plan *plan, const bw_stats *stats) {
    Report *report = malloc(sizeof *report);
    if (!report)
        return nullptr;
    bool failed = false;
    *report = (Report){.scene = *scene, .plan = *plan, .stats = *stats};
    report->scene.sample = nullptr;
    report->scene.animate = nullptr;
    report->scene.emitters = copy_of(scene->emitters, scene->emitter_count, sizeof *scene->emitters, &failed);
    report->scene.colliders = copy_of(scene->colliders, scene->collider_count, sizeof *scene->colliders, &failed);
    report->scene.forces = copy_of(scene->forces, scene->force_count, sizeof *scene->forces, &failed);
    report->objects =
        calloc(1 + (size_t)scene->emitter_count + scene->collider_count + scene->force_count, sizeof(Object));
    failed |= !report->objects;
    if (report->objects)
        add_objects(report, scene);
    int count = 0;
    const bw_param *params = bw_script_params(script, &count);
    report->params = copy_of(params, count, sizeof *params, &failed);
    for (; report->params && report->param_count < count; report->param_count++) {
        bw_param *param = &report->params[report->param_count];
        param->name = copy_of_text(param->name, &failed);
        param->text = copy_of_text(param->text, &failed);
    }
    if (!failed)
        return report;
    report_destroy(report);
    return nullptr;
}

void report_destroy(Report *report) {
    if (!report)
        return;
    for (int index = 0; index < report->param_count; index++) {
        free((char *)report->params[index].name);
        free((char *)report->params[index].text);
    }
    free(report->params);
    free(report->scene.emitters);
    free(report->scene.colliders);
    free(report->scene.forces);
    free(report->objects);
    free(report);
}

Label object_path(const Object *object, const char *key) {
    static const char *const NAMES[] = {"emitters", "colliders", "forces"};
    Label path;
    snprintf(path.text, sizeof path.text, "%s.%d.%s", NAMES[object->list], object->index + 1, key);
    return path;
}
