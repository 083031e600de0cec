/* The parts of bw_geometry_load. Their messages leave out the name of the file, which geometry.c adds. */
#ifndef BW_READERS_H
#define BW_READERS_H

#include "sim/error.h"
#include "sim/geometry.h"
#include "sim/hash.h"

#include <limits.h>

/* ---- geometry.c ---- */

/* Whether a loaded geometry's files are still the ones that it read. */
bool bw_geometry_is_current(const bw_geometry *geometry);

/* Gives the model room for so many triangles or points, unless that is none or too many. */
bw_status bw_model_reserve(bw_shape shape, int64_t count, bw_model *model, bw_error *error);

/* ---- reach.c ---- */

/* Refuses a body whose geometry does not touch the grid. */
bw_status bw_check_reach(const bw_body *body, const bw_grid *grid, bw_error *error);

/* ---- sequence.c, whose messages are whole ---- */

typedef struct bw_sequence {
    int count;
    struct bw_numbered {
        long long number;
        char *path;
    } *files;
    uint64_t stamp; /* a hash of their sizes and dates */
} bw_sequence;

/* The files that a path stands for, in order. Release them after a failure too. */
bw_status bw_sequence_list(const char *path, bw_sequence *sequence, bw_error *error);
void bw_sequence_release(bw_sequence *sequence);

bw_status bw_sequence_hash(const bw_sequence *sequence, uint64_t *hash, bw_error *error);

/* ---- assimp.c ---- */

/* Fills the count and positions of a mesh or of points. */
bw_status bw_read_mesh(bw_shape shape, const char *path, bw_model *model, bw_error *error);

/* ---- whole.c ---- */

bw_status bw_check_whole(const char *path, const char *extension, bw_error *error);

/* ---- surface.c ---- */

/* Fills a mesh's normals and, if it is part of a sequence, its topology. */
bw_status bw_surface_describe(bw_model *model, bool in_sequence, bw_error *error);

/* Keeps one of the points at each position. */
bw_status bw_points_merge(bw_model *model, bw_error *error);

#endif
