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
    BW_KIND_GEOMETRY, /* the name of a file, or a table in its place */
    BW_KIND_SHAPE,    /* this and the next two are tables whose constructor picks their record */
    BW_KIND_FORCE,
    BW_KIND_LIGHT,
    BW_KIND_TABLE,
    BW_KIND_EMITTERS,
    BW_KIND_COLLIDERS,
    BW_KIND_FORCES,
    BW_KIND_LIGHTS
} bw_kind;

/* What a function means in place of a number or vector. */
typedef enum bw_motion {
    BW_MOTION_INHERITED, /* as in the table round this one */
    BW_MOTION_NONE,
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
    bw_motion motion;
} bw_key;

/* One sort of Lua table, and the struct that it fills. */
struct bw_record {
    const bw_key *keys; /* read in this order, and ended by one without a name */
    bw_motion motion;
    const char *name, *tag; /* of the constructor that makes it, if any, and how messages spell what that returns */
    const char *usage;      /* of a shape's constructor */
};

extern const bw_record bw_scene_record;
extern const char *const bw_wall_names[BW_WALL_STICK + 1];

/* One for each bw_shape, bw_force_type and bw_light_type, ended by one without a name. */
extern const bw_record bw_shape_records[], bw_force_records[], bw_light_records[];

const bw_key *bw_find_key(const bw_record *record, const char *name);

/* Offers the record's keys and, for a key in the wrong table, those of the tables in it. */
void bw_offer_keys(bw_nearest *nearest, const bw_record *record);

#endif
