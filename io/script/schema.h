/* The keys of a scene file, and where each goes in a bw_scene. */
#ifndef BW_SCHEMA_H
#define BW_SCHEMA_H

#include "io/script/values.h"

typedef enum bw_kind {
    BW_KIND_NUMBER,
    BW_KIND_VECTOR,
    BW_KIND_COLOR,
    BW_KIND_BACKGROUND, /* a colour, or "transparent" */
    BW_KIND_INTEGER,
    BW_KIND_SEED,
    BW_KIND_BOOLEAN,
    BW_KIND_PICTURE_SIZE,
    BW_KIND_WALL,
    BW_KIND_ALL_WALLS,
    BW_KIND_FORMATS,
    BW_KIND_FIELDS,
    BW_KIND_SHAPE,
    BW_KIND_TABLE,
    BW_KIND_EMITTERS,
    BW_KIND_COLLIDERS,
    BW_KIND_LIGHTS
} bw_kind;

/* What a function means in place of a number or vector. */
typedef enum bw_motion {
    BW_MOTION_INHERITED, /* as in the table round this one */
    BW_MOTION_NONE,
    BW_MOTION_COLLIDER, /* none, with its own message */
    BW_MOTION_TIME,
    BW_MOTION_SPACE
} bw_motion;

typedef struct bw_record bw_record;

typedef struct bw_key {
    const char *name;
    bw_kind kind;
    size_t offset;           /* in the record's struct */
    size_t given;            /* unless 0, the offset of a bool that says the key was given */
    const bw_record *record; /* of a table, or of each entry of a list */
} bw_key;

/* One sort of Lua table, and the struct that it fills. */
struct bw_record {
    const char *name;
    const char *tag; /* of the constructor that makes it, if any */
    bw_motion motion;
    const bw_key *keys; /* read in this order, and ended by one without a name */
};

extern const bw_record bw_scene_record;

/* One for each bw_shape, ended by one without a name. */
extern const bw_record bw_shape_records[];

const bw_key *bw_find_key(const bw_record *record, const char *name);

/* A name that scenes reserve but this version cannot act on. */
typedef struct bw_unsupported {
    const char *owner; /* a record's name, "function", "wall" or "field" */
    const char *name;
    const char *harmless; /* the value that asks for nothing, as a setting spells it; may be NULL */
} bw_unsupported;

/* Ended by one without a name. */
extern const bw_unsupported bw_unsupported_names[];

const bw_unsupported *bw_find_unsupported(const char *owner, const char *name);

/* Offers the record's keys and, for a key in the wrong table, those of the tables in it. */
void bw_offer_keys(bw_nearest *nearest, const bw_record *record);

#endif
