#include "io/output/manifest.h"

#include "sim/error.h"
#include "sim/hash.h"
#include "sim/team.h"

#include <errno.h>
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

static json_t *param_value(const bw_param *param) {
    switch (param->type) {
    case BW_PARAM_BOOLEAN:
        return json_boolean(param->value[0] != 0);
    case BW_PARAM_STRING:
        return bw_json_text(param->text);
    case BW_PARAM_VECTOR:
        return vector(param->value);
    default:
        return number(param->value[0]);
    }
}

bw_status bw_file_set_add(json_t *files, const char *name, bw_error *error) {
    return bw_json_set(files, name, json_null()) ? BW_OK : bw_out_of_memory(error);
}

bool bw_file_set_has(const json_t *files, const char *name) {
    json_t *key = bw_json_text(name);
    bool found = json_object_get(files, json_string_value(key)) != nullptr;
    json_decref(key);
    return found;
}

static json_t *describe_params(const bw_script *script) {
    int count = 0;
    const bw_param *params = script ? bw_script_params(script, &count) : nullptr;
    json_t *object = json_object();
    bool failed = false;
    for (int index = 0; index < count; index++)
        failed |= !bw_json_set(object, params[index].name, param_value(&params[index]));
    return bw_json_unless(failed, object);
}

static json_t *describe_devices(const bw_plan *plan) {
    json_t *array = json_array();
    bool failed = false;
    for (int slab = 0; slab < plan->slab_count; slab++)
        failed |= json_array_append_new(array, json_string(plan->slabs[slab].device.id)) != 0;
    return bw_json_unless(failed, array);
}

static json_t *describe_files(json_t *files) {
    json_t *array = json_array();
    bool failed = false;
    for (void *entry = json_object_iter(files); entry; entry = json_object_iter_next(files, entry))
        failed |= json_array_append_new(array, json_string(json_object_iter_key(entry))) != 0;
    return bw_json_unless(failed, array);
}

/* Consumes the value. */
static char *to_text(json_t *value, size_t flags) {
    char *result = json_dumps(value, flags);
    json_decref(value);
    return result;
}

/* Devices are left out: they do not change the frames. */
bw_fingerprint bw_fingerprint_of(const bw_scene *scene, const bw_export_options *options) {
    bw_fingerprint print = {""};
    bw_grid grid = bw_domain_grid(&scene->domain);
    uint64_t source = options->cache ? bw_mix(bw_cache_describe(options->cache)->identity + 1) : 0;
    if (options->script)
        snprintf(print.text, sizeof print.text, "%016" PRIx64 "-%dx%dx%d-%d",
                 bw_script_fingerprint(options->script) ^ source, grid.cells[0], grid.cells[1], grid.cells[2],
                 options->first_number);
    return print;
}

bw_status bw_manifest_open(bw_manifest *manifest, const bw_sim *sim, const bw_export_options *options,
                           bw_error *error) {
    const bw_plan *plan = bw_sim_plan(sim);
    const bw_grid *grid = &plan->grid;
    manifest->fingerprint = bw_fingerprint_of(bw_sim_scene(sim), options);
    json_t *head = json_pack("{ss ss s[iii] so so so si so so}",                      //
                             "version", bw_version(),                                 //
                             "fingerprint", manifest->fingerprint.text,               //
                             "cells", grid->cells[0], grid->cells[1], grid->cells[2], //
                             "cell_size", number(grid->cell_size),                    //
                             "origin", vector(grid->origin),                          //
                             "fps", number(bw_sim_scene(sim)->time.fps),              //
                             "first_number", options->first_number,                   //
                             "devices", describe_devices(plan),                       //
                             "params", describe_params(options->script));
    manifest->head = to_text(head, JSON_EMBED);
    manifest->frames = open_memstream(&manifest->frames_text, &manifest->frames_size);
    return manifest->head && manifest->frames ? BW_OK : bw_out_of_memory(error);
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
    return added ? BW_OK : bw_out_of_memory(error);
}

const char *bw_manifest_frames(bw_manifest *manifest) {
    return fflush(manifest->frames) == 0 ? manifest->frames_text : nullptr;
}

bw_status bw_manifest_carry_on(bw_manifest *manifest, const char *frames, bw_error *error) {
    manifest->frame_count = *frames != '\0';
    return fputs(frames, manifest->frames) >= 0 ? BW_OK : bw_out_of_memory(error);
}

static bw_bytes bytes_of(const char *string) { return (bw_bytes){string, strlen(string)}; }

bw_status bw_manifest_write(bw_manifest *manifest, const bw_folder *folder, json_t *files, bw_error *error) {
    double start = bw_milliseconds();
    bw_file_name name = manifest_name(folder);
    char *list = fflush(manifest->frames) == 0 ? to_text(describe_files(files), JSON_INDENT(2)) : nullptr;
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

bw_status bw_manifest_read(const bw_folder *folder, bw_earlier_run *earlier, json_t *files, bw_error *error) {
    *earlier = (bw_earlier_run){0};
    bw_file_name name = manifest_name(folder);
    json_t *root = nullptr;
    BW_TRY(bw_json_read(folder, name.text, &earlier->exists, &root, error));
    if (!earlier->exists)
        return BW_OK;

    const char *print = json_string_value(json_object_get(root, "fingerprint"));
    json_t *list = json_object_get(root, "files");
    if (!print || !json_is_array(list)) {
        json_decref(root);
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s in %s is not a Billow manifest and would be lost; move it, or choose another folder",
                       name.text, folder->path);
    }
    snprintf(earlier->fingerprint.text, sizeof earlier->fingerprint.text, "%s", print);
    const json_t *frames = json_object_get(root, "frames"), *last = json_array_get(frames, json_array_size(frames) - 1);
    earlier->last_frame = (int)json_integer_value(json_object_get(last, "frame"));
    bw_status status = BW_OK;
    for (size_t index = 0; files && index < json_array_size(list) && status == BW_OK; index++) {
        const char *listed = json_string_value(json_array_get(list, index));
        if (listed)
            status = bw_file_set_add(files, listed, error);
    }
    json_decref(root);
    return status;
}
