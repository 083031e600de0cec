/* Geometries, from files or from memory. */
#include "io/geometry/readers.h"
#include "io/vdb/vdb.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *parts_of(bw_shape shape) { return shape == BW_SHAPE_MESH ? "triangles" : "points"; }
static size_t floats_in(bw_shape shape, const bw_model *model) {
    if (shape == BW_SHAPE_VOLUME)
        return (size_t)model->size[0] * (size_t)model->size[1] * (size_t)model->size[2];
    return (size_t)model->count * (shape == BW_SHAPE_MESH ? 9 : 3);
}

bw_status bw_model_reserve(bw_shape shape, int64_t count, bw_model *model, bw_error *error) {
    if (count <= 0)
        return bw_fail(error, BW_ERROR_INPUT, "it has no %s", parts_of(shape));
    if (count > BW_MAX_TRIANGLES)
        return bw_fail(error, BW_ERROR_INPUT, "it has %lld %s, and the most is %d", (long long)count, parts_of(shape),
                       BW_MAX_TRIANGLES);
    model->count = (int)count;
    model->positions = malloc(floats_in(shape, model) * sizeof(float));
    return model->positions ? BW_OK : bw_out_of_memory(error);
}

/* Checks the positions, and works out all that follows from them. */
static bw_status complete(bw_shape shape, bool in_sequence, bw_model *model, bw_error *error) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    const float *end = model->positions + floats_in(shape, model);
    for (const float *point = model->positions; point < end; point += 3) {
        for (int axis = 0; axis < 3; axis++) {
            if (!isfinite(point[axis]))
                return bw_fail(error, BW_ERROR_INPUT, "a vertex is at {%g, %g, %g}, which is not finite", point[0],
                               point[1], point[2]);
            low[axis] = point[axis] < low[axis] ? point[axis] : low[axis];
            high[axis] = point[axis] > high[axis] ? point[axis] : high[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        model->low[axis] = low[axis];
        model->high[axis] = high[axis];
    }
    model->topology = (uint64_t)model->count;
    return shape == BW_SHAPE_MESH ? bw_surface_describe(model, in_sequence, error) : BW_OK;
}

static bw_status refuse_blank(const bw_model *model, bw_error *error) {
    for (size_t i = 0, count = floats_in(BW_SHAPE_VOLUME, model); i < count && model->values; i++)
        if (model->values[i] > 0)
            return BW_OK;
    return bw_fail(error, BW_ERROR_INPUT, "its grid is empty");
}

static bw_status read_volume(const char *path, bw_model *model, bw_error *error) {
    const bw_vdb_module *module = bw_vdb_load(error);
    return module ? module->read_volume(path, model, error) : error->status;
}

static bw_status read_file(const bw_geometry *geometry, const char *path, bw_model *model, bw_error *error) {
    bool in_sequence = geometry->frames > 1;
    if (geometry->shape == BW_SHAPE_VOLUME) {
        BW_TRY(read_volume(path, model, error));
        /* Caches of smoke start and end blank. */
        return in_sequence ? BW_OK : refuse_blank(model, error);
    }
    BW_TRY(bw_read_mesh(geometry->shape, path, model, error));
    return complete(geometry->shape, in_sequence, model, error);
}

static bw_status read_frame(const bw_geometry *geometry, int frame, bw_model *model, bw_error *error) {
    const char *path = ((const bw_sequence *)geometry->files)->files[frame].path;
    bw_error cause;
    *model = (bw_model){0};
    bw_status status = read_file(geometry, path, model, &cause);
    return status == BW_OK ? BW_OK : bw_fail(error, status, "%s: %s", path, cause.message);
}

static void hash_first(bw_geometry *geometry) {
    const bw_model *model = &geometry->first;
    size_t bytes = floats_in(geometry->shape, model) * sizeof(float);
    uint32_t sum = libdeflate_crc32(0, model->values ? model->values : model->positions, bytes);
    geometry->identity = bw_hash(bw_hash(bw_hash(geometry->identity, geometry->shape), bytes), sum);
}

static bw_status load(bw_geometry *geometry, bw_error *error) {
    bw_sequence *sequence = calloc(1, sizeof *sequence);
    geometry->files = sequence;
    if (!sequence)
        return bw_out_of_memory(error);
    BW_TRY(bw_sequence_list(geometry->name, sequence, error));
    BW_TRY(bw_sequence_hash(sequence, &geometry->identity, error));
    geometry->frames = sequence->count;
    geometry->read = read_frame;
    return read_frame(geometry, 0, &geometry->first, error);
}

static bw_status copy(bw_geometry *geometry, const float *positions, int count, bw_error *error) {
    bw_model *model = &geometry->first;
    BW_TRY(bw_model_reserve(geometry->shape, count, model, error));
    memcpy(model->positions, positions, floats_in(geometry->shape, model) * sizeof(float));
    return complete(geometry->shape, false, model, error);
}

static bw_status start(bw_shape shape, const char *name, bw_geometry **geometry, bw_error *error) {
    *geometry = malloc(sizeof **geometry + strlen(name) + 1);
    if (!*geometry)
        return bw_out_of_memory(error);
    **geometry = (bw_geometry){.shape = shape, .name = (char *)(*geometry + 1), .frames = 1};
    memcpy((*geometry)->name, name, strlen(name) + 1);
    return BW_OK;
}

static bw_status finish(bw_status status, bw_geometry **geometry) {
    if (status == BW_OK) {
        hash_first(*geometry);
    } else {
        bw_geometry_destroy(*geometry);
        *geometry = nullptr;
    }
    return status;
}

bw_status bw_geometry_load(bw_shape shape, const char *path, bw_geometry **geometry, bw_error *error) {
    *geometry = nullptr;
    if (shape != BW_SHAPE_MESH && shape != BW_SHAPE_VOLUME && shape != BW_SHAPE_POINTS)
        return bw_fail(error, BW_ERROR_INPUT, "%s: only a mesh, a volume or points come from a file", path);
    BW_TRY(start(shape, path, geometry, error));
    return finish(load(*geometry, error), geometry);
}

bw_status bw_geometry_create(bw_shape shape, const float *positions, int count, bw_geometry **geometry,
                             bw_error *error) {
    *geometry = nullptr;
    if (shape != BW_SHAPE_MESH && shape != BW_SHAPE_POINTS)
        return bw_fail(error, BW_ERROR_INPUT, "only a mesh or points can be made from positions");
    BW_TRY(start(shape, shape == BW_SHAPE_MESH ? "a list of triangles" : "a list of points", geometry, error));
    return finish(copy(*geometry, positions, count, error), geometry);
}

bool bw_geometry_is_current(const bw_geometry *geometry) {
    bw_sequence now;
    bool same = bw_sequence_list(geometry->name, &now, &(bw_error){0}) == BW_OK &&
                now.stamp == ((const bw_sequence *)geometry->files)->stamp;
    bw_sequence_release(&now);
    return same;
}

bw_geometry_info bw_geometry_describe(const bw_geometry *geometry) {
    bool voxels = geometry->shape == BW_SHAPE_VOLUME;
    return (bw_geometry_info){.name = geometry->name,
                              .count =
                                  voxels ? (int)floats_in(BW_SHAPE_VOLUME, &geometry->first) : geometry->first.count,
                              .frames = geometry->frames};
}

void bw_geometry_destroy(bw_geometry *geometry) {
    if (!geometry)
        return;
    if (geometry->files)
        bw_sequence_release(geometry->files);
    bw_model_release(&geometry->first);
    free(geometry->files);
    free(geometry);
}
