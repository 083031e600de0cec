#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *items, int count, size_t size, bool *failed) {
    void *copy = count > 0 ? malloc((size_t)count * size) : NULL;
    *failed |= count > 0 && !copy;
    return copy ? memcpy(copy, items, (size_t)count * size) : NULL;
}

static const char *copy_of_text(const char *text, bool *failed) {
    return text ? copy_of(text, (int)strlen(text) + 1, 1, failed) : NULL;
}

Report *report_create(const bw_script *script, const bw_scene *scene, const bw_plan *plan, const bw_stats *stats) {
    Report *report = malloc(sizeof *report);
    if (!report)
        return NULL;
    bool failed = false;
    *report = (Report){.scene = *scene, .plan = *plan, .stats = *stats};
    report->scene.sample = NULL;
    report->scene.animate = NULL;
    report->scene.emitters = copy_of(scene->emitters, scene->emitter_count, sizeof *scene->emitters, &failed);
    report->scene.colliders = copy_of(scene->colliders, scene->collider_count, sizeof *scene->colliders, &failed);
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
    return NULL;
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
    free(report);
}

int object_count(const bw_scene *scene) { return scene->emitter_count + scene->collider_count; }

const bw_body *object_body(const bw_scene *scene, int object) {
    return object < scene->emitter_count ? &scene->emitters[object].body
                                         : &scene->colliders[object - scene->emitter_count].body;
}

Label object_path(const bw_scene *scene, int object, const char *key) {
    bool emits = object < scene->emitter_count;
    Label path;
    snprintf(path.text, sizeof path.text, "%s.%d.%s", emits ? "emitters" : "colliders",
             1 + object - (emits ? 0 : scene->emitter_count), key);
    return path;
}
