/* What a bw_geometry holds. io/ makes them, and the simulation reads them. */
#ifndef BW_GEOMETRY_H
#define BW_GEOMETRY_H

#include "billow.h"

/* One file of a sequence, in the geometry's own units. It is never empty, and every number is finite. */
typedef struct bw_model {
    int count;         /* triangles or points */
    float *positions;  /* 9 for each triangle, or 3 for each point */
    float *normals;    /* of unit length and either sign, for each corner; NULL for flat triangles */
    uint64_t topology; /* the same in two files whose triangles or points correspond one to one */

    int size[3];   /* of a volume. Its voxels fill the box, X fastest */
    float *values; /* at least 0: a fog's own values, or the share of a voxel that lies inside a level set */

    double low[3], high[3];
} bw_model;

struct bw_geometry {
    bw_shape shape;
    char *name;        /* for messages */
    uint64_t identity; /* a hash of its contents */
    int frames;
    bw_model first;
    /* Reads a frame after the first, for the caller to release, whether this succeeds or not. */
    bw_status (*read)(const bw_geometry *geometry, int frame, bw_model *model, bw_error *error);
    void *files; /* the reader's own */
};

static inline bool bw_has_geometry(const bw_body *body) { return body->shape >= BW_SHAPE_MESH; }

void bw_model_release(bw_model *model);

#endif
