#include "io/output/checkpoint.h"

#include "io/output/formats.h"
#include "sim/cluster.h"
#include "sim/sim.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum { FORMAT_VERSION = 1, MOST_INDEX_BYTES = 1 << 30 };

typedef struct Header {
    char magic[8];
    uint64_t version, index_start, index_size;
} Header;

static const Header blank_header = {.magic = {'B', 'I', 'L', 'L', 'O', 'W', 'C', 'P'}, .version = FORMAT_VERSION};

json_t *bw_checkpoint_scene(const bw_scene *scene, int last_frame) {
    return json_pack("{si so}", "last_frame", last_frame, "settings", bw_digest_make(scene, last_frame));
}

/* ---- Writing ---- */

typedef struct Writer {
    bw_sim *sim;
    const bw_folder *folder;
    const char *name;
    uint64_t tag, end;
    json_t *fields;
    float *values;
    void **planes;
    size_t *sizes, *all; /* of each plane: this rank's, and every rank's */
    int most_planes;
} Writer;

static bw_status compress_planes(const Writer *w, bw_dense dense, bw_error *error) {
    bool failed = false;
    memset(w->sizes, 0, w->most_planes * sizeof *w->sizes);
#pragma omp parallel for schedule(dynamic) reduction(|| : failed) if (dense.values > 1 << 20)
    for (int z = dense.first; z < dense.end; z++) {
        w->planes[z] =
            bw_compress(w->values + (z - dense.first) * dense.plane, dense.plane * sizeof(float), &w->sizes[z]);
        failed = failed || !w->planes[z];
    }
    return failed ? bw_out_of_memory(error) : BW_OK;
}

static bw_status put_planes(Writer *w, bw_field field, bw_dense dense, bw_error *error) {
    bw_cluster *cluster = w->sim->team.cluster;
    if (cluster)
        BW_TRY(bw_cluster_gather(cluster, w->sizes, w->all, w->most_planes * sizeof *w->sizes, error));
    json_t *sizes = json_array();
    bw_status status =
        json_object_set_new(w->fields, bw_field_name(field), sizes) == 0 ? BW_OK : bw_out_of_memory(error);
    for (int z = 0; z < dense.extent[2] && status == BW_OK; z++) {
        size_t size = cluster ? 0 : w->sizes[z];
        for (int rank = 0; cluster && rank < cluster->size; rank++)
            size += w->all[rank * w->most_planes + z];
        if (json_array_append_new(sizes, json_integer((json_int_t)size)) != 0)
            status = bw_out_of_memory(error);
        else if (w->planes[z])
            status = bw_folder_write_at(w->folder, w->name, w->tag, w->end, &(bw_bytes){w->planes[z], size}, 1, error);
        w->end += size;
    }
    return status;
}

static bw_status write_field(Writer *w, bw_field field, bw_error *error) {
    bw_dense dense = bw_dense_of(w->sim, field);
    BW_TRY(bw_read_kept(w->sim, field, w->values, error));
    bw_status status = bw_sim_agree(w->sim, compress_planes(w, dense, error), error);
    if (status == BW_OK)
        status = bw_sim_agree(w->sim, put_planes(w, field, dense, error), error);
    for (int z = dense.first; z < dense.end; z++) {
        free(w->planes[z]);
        w->planes[z] = nullptr;
    }
    return status;
}

static bw_status write_index(const Writer *w, json_t *scene, json_t *run, bw_error *error) {
    const bw_sim *sim = w->sim;
    json_t *index = json_pack("{ss si sf sf sf s[fff] sb sO sO sO?}", "version", bw_version(), "frame",
                              sim->stats.frame, "time", sim->time, "speed", sim->speed, "swelling", sim->swelling,
                              "outside", sim->outside[0], sim->outside[1], sim->outside[2], "warm",
                              sim->pressure_is_useful, "fields", w->fields, "scene", scene, "run", run);
    char *text = json_dumps(index, JSON_COMPACT);
    size_t size = 0;
    void *packed = text ? bw_compress(text, strlen(text), &size) : nullptr;
    Header header = blank_header;
    header.index_start = w->end;
    header.index_size = size;
    bw_status status = packed
                           ? bw_folder_write_at(w->folder, w->name, w->tag, w->end, &(bw_bytes){packed, size}, 1, error)
                           : bw_out_of_memory(error);
    json_decref(index);
    free(text);
    free(packed);
    BW_TRY(status);
    return bw_folder_write_at(w->folder, w->name, w->tag, 0, &(bw_bytes){&header, sizeof header}, 1, error);
}

static bw_status write_all(Writer *w, json_t *scene, json_t *run, bw_error *error) {
    bw_sim *sim = w->sim;
    bool leads = sim->team.begin == 0, fits = w->fields && w->values && w->planes && w->sizes;
    BW_TRY(bw_sim_agree(sim, fits ? BW_OK : bw_out_of_memory(error), error));
    if (!fits)
        return error->status;
    w->all = w->sizes + w->most_planes;
    BW_TRY(bw_folder_join(w->folder, sim->team.cluster, &w->tag, error));
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++)
        if (bw_keeps_field(sim, field))
            BW_TRY(write_field(w, field, error));
    bw_status status = leads ? write_index(w, scene, run, error) : BW_OK;
    BW_TRY(bw_sim_agree(sim, status == BW_OK ? bw_folder_sync(w->folder, w->name, w->tag, error) : status, error));
    return bw_sim_agree(sim, leads ? bw_folder_publish(w->folder, w->name, w->tag, error) : BW_OK, error);
}

bw_status bw_checkpoint_write(bw_sim *sim, const bw_folder *folder, const char *name, json_t *scene, json_t *run,
                              bw_error *error) {
    if (sim->is_mid_frame || bw_sim_is_prerolling(sim))
        return bw_fail(error, BW_ERROR_INPUT, "a checkpoint can only be written at the end of a frame");
    if (!sim->velocity_is_projected)
        BW_TRY(bw_sim_project(sim, error));
    size_t most_values = 0;
    for (bw_field field = BW_FIELD_U; field <= BW_FIELD_W; field++)
        most_values = (size_t)fmax((double)most_values, (double)bw_dense_of(sim, field).values);
    Writer w = {sim, folder, name, .end = sizeof(Header), json_object(), .most_planes = sim->plan.grid.cells[2] + 1};
    w.values = calloc(most_values + 1, sizeof *w.values);
    w.planes = calloc(w.most_planes, sizeof *w.planes);
    w.sizes = calloc((size_t)w.most_planes * (sim->team.count + 1), sizeof *w.sizes);
    bw_status status = write_all(&w, scene, run, error);
    if (status != BW_OK)
        bw_folder_discard(folder, w.tag);
    json_decref(w.fields);
    free(w.values);
    free(w.planes);
    free(w.sizes);
    return status;
}

bw_status bw_sim_save(bw_sim *sim, const char *folder, const char *name, bw_error *error) {
    bw_folder opened;
    bw_status status = bw_sim_agree(sim, bw_folder_open(&opened, folder, name, error), error);
    json_t *scene = bw_checkpoint_scene(&sim->scene, (int)fmax(sim->scene.time.frames, sim->stats.frame));
    if (status == BW_OK)
        status = bw_checkpoint_write(sim, &opened, name, scene, nullptr, error);
    json_decref(scene);
    bw_folder_close(&opened);
    return status;
}

/* ---- Reading ---- */

static bw_status damaged(const bw_checkpoint *c, bw_error *error) {
    return bw_fail(error, BW_ERROR_FILE, "%s is damaged or cut short", c->path);
}

/* For the caller to free; NULL if they are not all there. */
static void *read_bytes(const bw_checkpoint *c, uint64_t start, uint64_t size) {
    void *bytes = size <= INT_MAX && start <= INT64_MAX / 2 ? malloc(size + 1) : nullptr;
    if (bytes && pread(fileno(c->file), bytes, size, (off_t)start) == (ssize_t)size)
        return bytes;
    free(bytes);
    return nullptr;
}

bw_status bw_checkpoint_open(bw_checkpoint *c, const char *path, bw_error *error) {
    *c = (bw_checkpoint){.file = fopen(path, "rbe")};
    snprintf(c->path, sizeof c->path, "%s", path);
    if (!c->file)
        return bw_fail(error, BW_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    Header header;
    if (fread(&header, sizeof header, 1, c->file) != 1 || memcmp(header.magic, blank_header.magic, 8) != 0)
        return damaged(c, error);
    if (header.version != FORMAT_VERSION)
        return bw_fail(error, BW_ERROR_FILE, "%s is damaged, or from a later version of Billow", path);
    void *packed = read_bytes(c, header.index_start, header.index_size);
    size_t size = packed ? ZSTD_getFrameContentSize(packed, header.index_size) : SIZE_MAX;
    char *text = size <= MOST_INDEX_BYTES ? malloc(size + 1) : nullptr;
    if (text && ZSTD_decompress(text, size, packed, header.index_size) == size)
        c->index = json_loadb(text, size, 0, nullptr);
    free(packed);
    free(text);
    bool is_whole =
        json_unpack(c->index, "{si}", "frame", &c->frame) == 0 && c->frame >= 0 && c->frame <= BW_MAX_FRAMES;
    return is_whole ? BW_OK : damaged(c, error);
}

void bw_checkpoint_close(bw_checkpoint *c) {
    if (c->file)
        fclose(c->file);
    json_decref(c->index);
    *c = (bw_checkpoint){0};
}

bw_status bw_checkpoint_compare(const bw_checkpoint *c, const bw_scene *scene, bw_changes *changes, bw_error *error) {
    int last_frame = 0;
    json_t *before = nullptr;
    if (json_unpack(c->index, "{s{si so}}", "scene", "last_frame", &last_frame, "settings", &before) != 0)
        return damaged(c, error);
    json_t *now = bw_digest_make(scene, last_frame);
    if (!now)
        return bw_out_of_memory(error);
    *changes = bw_digest_compare(before, now);
    json_decref(now);
    return BW_OK;
}

bw_status bw_checkpoint_refuse(const bw_checkpoint *c, const bw_changes *changes, bw_error *error) {
    return bw_fail(error, BW_ERROR_INPUT, "cannot resume from %s, since the physics has changed: %s", c->path,
                   changes->first);
}

/* `*start` moves on to the next field. */
static bw_status read_field(const bw_checkpoint *c, const json_t *sizes, bw_dense dense, uint64_t *start, float *values,
                            bw_error *error) {
    bool is_whole = json_array_size(sizes) == (size_t)dense.extent[2];
    for (int z = 0; z < dense.extent[2] && is_whole; z++) {
        uint64_t size = json_integer_value(json_array_get(sizes, z));
        if (z >= dense.first && z < dense.end && values) {
            void *packed = read_bytes(c, *start, size);
            size_t bytes = dense.plane * sizeof *values;
            is_whole =
                packed && ZSTD_decompress(values + (z - dense.first) * dense.plane, bytes, packed, size) == bytes;
            free(packed);
        }
        *start += size;
    }
    return is_whole ? BW_OK : damaged(c, error);
}

/* Expansion is the only field that one scene may keep and an equal one not, and each pair of steps makes it anew. */
static bw_status read_fields(const bw_checkpoint *c, bw_sim *sim, bw_error *error) {
    uint64_t start = sizeof(Header);
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++) {
        const json_t *sizes = json_object_get(json_object_get(c->index, "fields"), bw_field_name(field));
        bool is_kept = bw_keeps_field(sim, field);
        if (!sizes && (!is_kept || field == BW_FIELD_EXPANSION))
            continue;
        bw_dense dense = bw_dense_of(sim, field);
        float *values = is_kept ? calloc(dense.values, sizeof *values) : nullptr;
        bw_status status =
            is_kept && !values ? bw_out_of_memory(error) : read_field(c, sizes, dense, &start, values, error);
        status = bw_sim_agree(sim, status, error);
        if (status == BW_OK && is_kept)
            status = bw_write_kept(sim, field, values, error);
        free(values);
        BW_TRY(status);
    }
    return BW_OK;
}

static bw_status take_up(const bw_checkpoint *c, bw_sim *sim, bw_error *error) {
    double time = 0, outside[3] = {0};
    int warm = 0;
    if (json_unpack(c->index, "{sF sF sF s[FFF] sb}", "time", &time, "speed", &sim->speed, "swelling", &sim->swelling,
                    "outside", &outside[0], &outside[1], &outside[2], "warm", &warm) != 0 ||
        time < sim->scene.time.preroll || sim->speed < 0 || sim->swelling < 0)
        return damaged(c, error);
    sim->pressure_is_useful = warm;
    for (int axis = 0; axis < 3; axis++)
        sim->outside[axis] = (float)outside[axis];
    BW_TRY(bw_jump_to(sim, c->frame, time, error));
    BW_TRY(read_fields(c, sim, error));
    return bw_take_up(sim, error);
}

bw_status bw_checkpoint_load(const bw_checkpoint *c, const bw_scene *scene, const bw_sim_options *options, bw_sim **sim,
                             bw_error *error) {
    bw_sim_options empty = *options;
    empty.start = BW_START_EMPTY;
    BW_TRY(bw_sim_create(scene, &empty, sim, error));
    if (take_up(c, *sim, error) == BW_OK)
        return BW_OK;
    bw_sim_destroy(*sim);
    *sim = nullptr;
    return error->status;
}

bw_status bw_sim_restore(const bw_scene *scene, const bw_sim_options *options, const char *path, bw_sim **sim,
                         bw_error *error) {
    bw_checkpoint c;
    bw_changes changes = {0};
    *sim = nullptr;
    BW_TRY(bw_scene_check(scene, error));
    bw_status status = bw_checkpoint_open(&c, path, error);
    if (status == BW_OK)
        status = bw_checkpoint_compare(&c, scene, &changes, error);
    status =
        bw_cluster_agree(options->cluster, changes.physics ? bw_checkpoint_refuse(&c, &changes, error) : status, error);
    if (status == BW_OK)
        status = bw_checkpoint_load(&c, scene, options, sim, error);
    bw_checkpoint_close(&c);
    /* To a caller, a file that cannot be read is bad input. */
    return status == BW_ERROR_FILE ? (error->status = BW_ERROR_INPUT) : status;
}
