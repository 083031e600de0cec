#include "io/output/manifest.h"

#include "sim/error.h"
#include "sim/team.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* However long the manifest grows, rewriting it takes at most this share of the run. */
static const double REWRITE_SHARE = 0.005;
static const double SHORTEST_INTERVAL = 2000; /* ms */

static bw_file_name manifest_name(const bw_folder *folder) { return bw_file_name_make("%s.json", folder->run); }

/* JSON has no infinity or NaN. */
static json_t *number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *vector(const double value[3]) {
    return json_pack("[ooo]", number(value[0]), number(value[1]), number(value[2]));
}

/* JSON holds only Unicode, so text that is not UTF-8 is read as Latin-1. */
static json_t *text(const char *bytes) {
    json_t *string = json_string(bytes);
    char *converted = string ? NULL : malloc(2 * strlen(bytes) + 1);
    if (!converted)
        return string;
    size_t size = 0;
    for (const unsigned char *byte = (const unsigned char *)bytes; *byte; byte++) {
        if (*byte >= 0x80)
            converted[size++] = (char)(0xC0 | *byte >> 6);
        converted[size++] = (char)(*byte >= 0x80 ? *byte & 0xBF : *byte);
    }
    string = json_stringn(converted, size);
    free(converted);
    return string;
}

static json_t *param_value(const bw_param *param) {
    switch (param->type) {
    case BW_PARAM_BOOLEAN:
        return json_boolean(param->value[0] != 0);
    case BW_PARAM_STRING:
        return text(param->text);
    case BW_PARAM_VECTOR:
        return vector(param->value);
    default:
        return number(param->value[0]);
    }
}

/* Jansson's functions accept NULL and fail, so running out of memory shows as a NULL result at the top. */
static json_t *discard_if(bool failed, json_t *value) {
    if (!failed)
        return value;
    json_decref(value);
    return NULL;
}

/* Consumes the value. */
static bool set_member(json_t *object, const char *name, json_t *value) {
    json_t *key = text(name);
    bool set = json_object_set_new(object, json_string_value(key), value) == 0;
    json_decref(key);
    return set;
}

bw_status bw_file_set_add(json_t *files, const char *name, bw_error *error) {
    return set_member(files, name, json_null()) ? BW_OK : bw_fail(error, BW_ERROR_DEVICE, "out of memory");
}

bool bw_file_set_has(const json_t *files, const char *name) {
    json_t *key = text(name);
    bool found = json_object_get(files, json_string_value(key)) != NULL;
    json_decref(key);
    return found;
}

static json_t *describe_params(const bw_script *script) {
    int count = 0;
    const bw_param *params = script ? bw_script_params(script, &count) : NULL;
    json_t *object = json_object();
    bool failed = false;
    for (int index = 0; index < count; index++)
        failed |= !set_member(object, params[index].name, param_value(&params[index]));
    return discard_if(failed, object);
}

static json_t *describe_devices(const bw_plan *plan) {
    json_t *array = json_array();
    bool failed = false;
    for (int slab = 0; slab < plan->slab_count; slab++)
        failed |= json_array_append_new(array, json_string(plan->slabs[slab].device.id)) != 0;
    return discard_if(failed, array);
}

static json_t *describe_files(json_t *files) {
    json_t *array = json_array();
    bool failed = false;
    for (void *entry = json_object_iter(files); entry; entry = json_object_iter_next(files, entry))
        failed |= json_array_append_new(array, json_string(json_object_iter_key(entry))) != 0;
    return discard_if(failed, array);
}

/* Consumes the value. */
static char *to_text(json_t *value, size_t flags) {
    char *result = json_dumps(value, flags);
    json_decref(value);
    return result;
}

bw_status bw_manifest_open(bw_manifest *manifest, const bw_sim *sim, const bw_export_options *options,
                           bw_error *error) {
    const bw_plan *plan = bw_sim_plan(sim);
    const bw_grid *grid = &plan->grid;
    /* Devices are left out: they do not change the frames. */
    if (options->script)
        snprintf(manifest->fingerprint, sizeof manifest->fingerprint, "%016" PRIx64 "-%dx%dx%d-%d",
                 bw_script_fingerprint(options->script), grid->cells[0], grid->cells[1], grid->cells[2],
                 options->first_number);

    json_t *head = json_pack("{ss ss s[iii] so so so si so so}",                      //
                             "version", bw_version(),                                 //
                             "fingerprint", manifest->fingerprint,                    //
                             "cells", grid->cells[0], grid->cells[1], grid->cells[2], //
                             "cell_size", number(grid->cell_size),                    //
                             "origin", vector(grid->origin),                          //
                             "fps", number(bw_sim_scene(sim)->time.fps),              //
                             "first_number", options->first_number,                   //
                             "devices", describe_devices(plan),                       //
                             "params", describe_params(options->script));
    manifest->head = to_text(head, JSON_EMBED);
    manifest->frames = open_memstream(&manifest->frames_text, &manifest->frames_size);
    return manifest->head && manifest->frames ? BW_OK : bw_fail(error, BW_ERROR_DEVICE, "out of memory");
}

void bw_manifest_close(bw_manifest *manifest) {
    if (manifest->frames)
        fclose(manifest->frames);
    free(manifest->frames_text);
    free(manifest->head);
}

bw_status bw_manifest_add(bw_manifest *manifest, const bw_stats *stats, bw_error *error) {
    json_t *frame = json_pack("{si so si si so so so so so so}",                     //
                              "frame", stats->frame,                                 //
                              "time", number(stats->time),                           //
                              "steps", stats->steps,                                 //
                              "iterations", stats->iterations,                       //
                              "ms", number(stats->ms),                               //
                              "divergence_before", number(stats->divergence_before), //
                              "divergence_after", number(stats->divergence_after),   //
                              "max_speed", number(stats->max_speed),                 //
                              "mass", number(stats->mass),                           //
                              "energy", number(stats->energy));
    char *line = to_text(frame, 0);
    bool added = line && fprintf(manifest->frames, "%s\n  %s", manifest->frame_count++ ? "," : "", line) > 0;
    free(line);
    return added ? BW_OK : bw_fail(error, BW_ERROR_DEVICE, "out of memory");
}

static bw_bytes bytes_of(const char *string) { return (bw_bytes){string, strlen(string)}; }

bw_status bw_manifest_write(bw_manifest *manifest, const bw_folder *folder, json_t *files, bw_error *error) {
    double start = bw_milliseconds();
    bw_file_name name = manifest_name(folder);
    char *list = fflush(manifest->frames) == 0 ? to_text(describe_files(files), JSON_INDENT(2)) : NULL;
    if (!list)
        return bw_folder_fail(folder, "write", name.text, ENOMEM, error);
    bw_bytes parts[] = {bytes_of("{"),
                        bytes_of(manifest->head),
                        bytes_of(",\n\"frames\": ["),
                        {manifest->frames_text, manifest->frames_size},
                        bytes_of("\n],\n\"files\": "),
                        bytes_of(list),
                        bytes_of("}\n")};
    bw_status status = bw_folder_write(folder, name.text, parts, BW_COUNT(parts), error);
    free(list);
    double end = bw_milliseconds();
    manifest->due = end + fmax(SHORTEST_INTERVAL, (end - start) / REWRITE_SHARE);
    return status;
}

bool bw_manifest_is_due(const bw_manifest *manifest) { return bw_milliseconds() >= manifest->due; }

bw_status bw_manifest_read_earlier(const bw_manifest *manifest, const bw_folder *folder, bw_earlier_run *earlier,
                                   json_t *files, bw_error *error) {
    *earlier = BW_EARLIER_NONE;
    bw_file_name name = manifest_name(folder);
    FILE *file = bw_folder_stream(folder, name.text, O_RDONLY, "r");
    if (!file)
        return errno == ENOENT ? BW_OK : bw_folder_fail(folder, "read", name.text, errno, error);
    json_t *root = json_loadf(file, 0, NULL);
    fclose(file);

    const char *print = json_string_value(json_object_get(root, "fingerprint"));
    json_t *list = json_object_get(root, "files");
    if (!print || !json_is_array(list)) {
        json_decref(root);
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s in %s is not a Billow manifest and would be lost; move it, or choose another folder",
                       name.text, folder->path);
    }
    *earlier = *print && strcmp(print, manifest->fingerprint) == 0 ? BW_EARLIER_SAME : BW_EARLIER_DIFFERENT;
    bw_status status = BW_OK;
    for (size_t index = 0; index < json_array_size(list) && status == BW_OK; index++) {
        const char *listed = json_string_value(json_array_get(list, index));
        if (listed)
            status = bw_file_set_add(files, listed, error);
    }
    json_decref(root);
    return status;
}
