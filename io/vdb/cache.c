/* Finds a run's VDB files, and puts them back in a simulation. */
#include "io/vdb/vdb.h"
#include "sim/sim.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct bw_cache {
    bw_cache_info info;
    const bw_vdb_module *module;
    char folder[PATH_MAX], run[NAME_MAX + 1];
    bool frames[BW_MAX_FRAMES + 1];
};

/* Of RUN.0001.vdb. Returns the length of RUN, or 0. */
static int parse_name(const char *name, int *number) {
    const char *extension = strrchr(name, '.');
    const char *dot = extension && strcmp(extension, ".vdb") == 0 ? memrchr(name, '.', extension - name) : nullptr;
    char *end = nullptr;
    *number = dot ? (int)strtol(dot + 1, &end, 10) : 0;
    return dot && end == extension && end - dot > 4 ? (int)(dot - name) : 0;
}

static bool is_of(const char *name, const char *run, int *number) {
    return parse_name(name, number) == (int)strlen(run) && strncmp(name, run, strlen(run)) == 0;
}

static bw_status choose_run(bw_cache *cache, struct dirent **entries, int count, const char *name, int *number,
                            bw_error *error) {
    snprintf(cache->run, sizeof cache->run, "%s", name);
    for (int k = 0; k < count; k++)
        if (is_of(entries[k]->d_name, name, number))
            return BW_OK;
    *cache->run = '\0';
    for (int k = 0, own; k < count; k++) {
        const char *file = entries[k]->d_name;
        int length = parse_name(file, &own);
        if (length > 0 && *cache->run && !is_of(file, cache->run, number))
            return bw_fail(error, BW_ERROR_INPUT, "%s holds the VDB files of both %s and %.*s, and none of %s",
                           cache->folder, cache->run, length, file, name);
        if (length > 0) {
            snprintf(cache->run, sizeof cache->run, "%.*s", length, file);
            *number = own;
        }
    }
    return *cache->run ? BW_OK
                       : bw_fail(error, BW_ERROR_INPUT, "%s holds no VDB files; billow run --format vdb writes them",
                                 cache->folder);
}

typedef struct File {
    char path[PATH_MAX + NAME_MAX + 32];
    bw_vdb_frame frame;
} File;

static bw_status named(const File *file, bw_status status, bw_error *error) {
    bw_error cause = *error;
    return status == BW_OK ? BW_OK : bw_fail(error, status, "%s: %s", file->path, cause.message);
}

static bw_status describe(const bw_cache *cache, int number, File *file, bw_error *error) {
    snprintf(file->path, sizeof file->path, "%s/%s.%04d.vdb", cache->folder, cache->run, number);
    return named(file, cache->module->describe_frame(file->path, &file->frame, error), error);
}

static bw_status survey(bw_cache *cache, struct dirent **entries, int count, const char *name, bw_error *error) {
    int number = 0;
    File file;
    cache->module = bw_vdb_load(error);
    if (!cache->module)
        return error->status;
    BW_TRY(choose_run(cache, entries, count, name, &number, error));
    BW_TRY(describe(cache, number, &file, error));
    int64_t first = (int64_t)number - file.frame.frame + 1;
    cache->info = (bw_cache_info){file.frame.grid, (int)first, 0, cache->frames, file.frame.run};
    for (int k = 0; k < count; k++) {
        int64_t frame = is_of(entries[k]->d_name, cache->run, &number) ? number - first + 1 : -1;
        if (frame >= 0 && frame <= BW_MAX_FRAMES) {
            cache->frames[frame] = true;
            cache->info.last_frame = (int)fmax(cache->info.last_frame, (double)frame);
        }
    }
    return BW_OK;
}

bw_status bw_cache_open(const char *folder, const char *name, bw_cache **cache, bw_error *error) {
    struct dirent **entries;
    *cache = nullptr;
    int count = scandir(folder, &entries, nullptr, versionsort);
    if (count < 0)
        return bw_fail(error, BW_ERROR_INPUT, "cannot read the folder %s: %s", folder, strerror(errno));
    bw_cache *made = calloc(1, sizeof *made);
    if (made)
        snprintf(made->folder, sizeof made->folder, "%s", folder);
    bw_status status = made ? survey(made, entries, count, name, error) : bw_out_of_memory(error);
    while (count > 0)
        free(entries[--count]);
    free(entries);
    if (status == BW_OK)
        *cache = made;
    else
        free(made);
    return status;
}

void bw_cache_destroy(bw_cache *cache) { free(cache); }

const bw_cache_info *bw_cache_describe(const bw_cache *cache) { return &cache->info; }

static bool same_grid(const bw_grid *p, const bw_grid *q) {
    return memcmp(p->cells, q->cells, sizeof p->cells) == 0 && p->cell_size == q->cell_size &&
           bw_same_vector(p->origin, q->origin);
}

static bw_status find_frame(const bw_cache *cache, int frame, const bw_sim *sim, File *file, bw_error *error) {
    if (frame < 0 || frame > BW_MAX_FRAMES || !cache->frames[frame])
        return bw_fail(error, BW_ERROR_INPUT, "%s has no VDB file of frame %d", cache->folder, frame);
    BW_TRY(describe(cache, cache->info.first_number + frame - 1, file, error));
    const bw_grid *grid = &file->frame.grid;
    if (!same_grid(grid, &sim->plan.grid))
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s has %d x %d x %d cells of %g m from (%g, %g, %g), and the scene's domain differs",
                       file->path, grid->cells[0], grid->cells[1], grid->cells[2], grid->cell_size, grid->origin[0],
                       grid->origin[1], grid->origin[2]);
    return BW_OK;
}

/* Turns what the file holds into what the simulation keeps, in place. A face takes the mean of its cells. */
static void convert(const bw_sim *sim, bw_field field, const bw_vdb_fields *fields) {
    bw_dense cells = bw_dense_of(sim, BW_FIELD_DENSITY), own = bw_dense_of(sim, field);
    float *values = fields->of[field], rate = (float)sim->scene.fire.burn_rate;
    for (size_t i = 0; i < cells.values && field == BW_FIELD_FLAME; i++)
        values[i] = rate > 0 ? values[i] / rate : 0;
    for (size_t i = 0; i < cells.values && field >= BW_FIELD_RED; i++)
        values[i] = (1 - values[i]) * fields->of[BW_FIELD_DENSITY][i];
    if (field < BW_FIELD_U || field > BW_FIELD_W)
        return;
    const size_t counts[3] = {cells.extent[0], cells.extent[1], cells.end - cells.first};
    const size_t strides[3] = {1, counts[0], cells.plane}, axis = field - BW_FIELD_U;
    for (size_t i = own.values; i-- > 0;) {
        size_t at[3] = {i % own.extent[0], i / own.extent[0] % own.extent[1], i / own.plane};
        size_t above = at[0] + at[1] * strides[1] + at[2] * strides[2], below = above - strides[axis];
        values[i] = 0.5f * (values[at[axis] < counts[axis] ? above : below] + values[at[axis] > 0 ? below : above]);
    }
}

static bw_status read_fields(const bw_cache *cache, const File *file, const bw_sim *sim, bw_vdb_fields *fields,
                             bw_error *error) {
    bw_dense cells = bw_dense_of(sim, BW_FIELD_DENSITY);
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++) {
        bool is_velocity = field >= BW_FIELD_U && field <= BW_FIELD_W;
        bool needed = field <= BW_FIELD_TEMPERATURE || (field == BW_FIELD_FLAME && sim->fuel) ||
                      (field >= BW_FIELD_RED && sim->tints[0]) ||
                      (is_velocity && sim->scene.output.formats & BW_FORMAT_FLIPBOOK);
        if (!needed)
            continue;
        fields->of[field] = calloc(bw_dense_of(sim, field).values, sizeof(float));
        if (!fields->of[field])
            return bw_out_of_memory(error);
        for (size_t i = 0; field >= BW_FIELD_RED && i < cells.values; i++)
            fields->of[field][i] = 1;
    }
    return named(file, cache->module->read_frame(file->path, &file->frame, cells.first, cells.end, fields, error),
                 error);
}

bw_status bw_cache_show(const bw_cache *cache, int frame, bw_sim *sim, bw_error *error) {
    File file = {0};
    bw_vdb_fields fields = {0};
    BW_TRY(bw_sim_agree(sim, find_frame(cache, frame, sim, &file, error), error));
    BW_TRY(bw_jump_to(sim, frame, file.frame.time, error));
    bw_status status = bw_sim_agree(sim, read_fields(cache, &file, sim, &fields, error), error);
    for (bw_field field = 0; field < BW_FIELD_COUNT && status == BW_OK; field++)
        if (fields.of[field]) {
            convert(sim, field, &fields);
            status = bw_write_kept(sim, field == BW_FIELD_FLAME ? BW_FIELD_FUEL : field, fields.of[field], error);
        }
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++)
        free(fields.of[field]);
    return status == BW_OK ? bw_take_up(sim, error) : status;
}
