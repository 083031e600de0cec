#include "io/script/schema.h"

#include <string.h>

const bw_unsupported bw_unsupported_names[] = {
    {"scene", "fire", NULL},        {"scene", "forces", "{}"},        {"time", "preroll", "0"},
    {"time", "speed", "1"},         {"fluid", "viscosity", "0"},      {"fluid", "conduction", "0"},
    {"initial", "fuel", "0"},       {"emitter", "fuel", "0"},         {"wall", "stick", NULL},
    {"field", "fuel", NULL},        {"field", "flame", NULL},         {"field", "expansion", NULL},
    {"function", "cylinder", NULL}, {"function", "capsule", NULL},    {"function", "torus", NULL},
    {"function", "mesh", NULL},     {"function", "volume", NULL},     {"function", "points", NULL},
    {"function", "wind", NULL},     {"function", "turbulence", NULL}, {0},
};

/* A key that is named like its member of the struct. */
#define KEY(type, member, sort) .name = #member, .kind = BW_KIND_##sort, .offset = offsetof(type, member)
#define OPTIONAL_KEY(type, member, sort) KEY(type, member, sort), .given = offsetof(type, has_##member)
#define WALL_KEY(side, index) .name = #side, .kind = BW_KIND_WALL, .offset = (index) * sizeof(bw_wall)

/* Emitters and colliders start with their body, so its keys need no further offset. */
_Static_assert(offsetof(bw_emitter, body) == 0 && offsetof(bw_collider, body) == 0, "bodies come first");

static const bw_key sphere_keys[] = {{KEY(bw_body, radius, NUMBER)}, {0}};
static const bw_key box_keys[] = {{KEY(bw_body, sides, VECTOR)}, {0}};

const bw_record bw_shape_records[] = {
    [BW_SHAPE_SPHERE] = {"sphere", BW_TAG_SPHERE, BW_MOTION_INHERITED, sphere_keys},
    [BW_SHAPE_BOX] = {"box", BW_TAG_BOX, BW_MOTION_INHERITED, box_keys},
    {0},
};

static const bw_key walls_keys[] = {
    {.name = "all", .kind = BW_KIND_ALL_WALLS},
    {WALL_KEY(left, 0)},
    {WALL_KEY(right, 1)},
    {WALL_KEY(bottom, 2)},
    {WALL_KEY(top, 3)},
    {WALL_KEY(back, 4)},
    {WALL_KEY(front, 5)},
    {0},
};
static const bw_record walls_record = {"walls", NULL, BW_MOTION_NONE, walls_keys};

static const bw_key domain_keys[] = {
    {KEY(bw_domain, size, VECTOR)},
    {OPTIONAL_KEY(bw_domain, origin, VECTOR)},
    {KEY(bw_domain, resolution, INTEGER)},
    {KEY(bw_domain, walls, TABLE), .record = &walls_record},
    {0},
};
static const bw_record domain_record = {"domain", NULL, BW_MOTION_NONE, domain_keys};

static const bw_key time_keys[] = {
    {KEY(bw_timing, fps, NUMBER)},
    {KEY(bw_timing, frames, INTEGER)},
    {KEY(bw_timing, cfl, NUMBER)},
    {0},
};
static const bw_record time_record = {"time", NULL, BW_MOTION_NONE, time_keys};

static const bw_key fluid_keys[] = {
    {KEY(bw_fluid, buoyancy, NUMBER)},
    {KEY(bw_fluid, weight, NUMBER)},
    {KEY(bw_fluid, fade, NUMBER)},
    {KEY(bw_fluid, cooling, NUMBER)},
    {KEY(bw_fluid, vorticity, NUMBER)},
    {KEY(bw_fluid, tolerance, NUMBER)},
    {0},
};
static const bw_record fluid_record = {"fluid", NULL, BW_MOTION_TIME, fluid_keys};

static const bw_key initial_keys[] = {
    {KEY(bw_initial, density, NUMBER)},
    {KEY(bw_initial, temperature, NUMBER)},
    {KEY(bw_initial, velocity, VECTOR)},
    {0},
};
static const bw_record initial_record = {"initial", NULL, BW_MOTION_SPACE, initial_keys};

static const bw_key emitter_keys[] = {
    {.name = "shape", .kind = BW_KIND_SHAPE},
    {KEY(bw_body, position, VECTOR)},
    {KEY(bw_body, rotation, VECTOR)},
    {KEY(bw_body, scale, NUMBER)},
    {KEY(bw_emitter, density, NUMBER)},
    {OPTIONAL_KEY(bw_emitter, temperature, NUMBER)},
    {OPTIONAL_KEY(bw_emitter, velocity, VECTOR)},
    {KEY(bw_emitter, start, NUMBER)},
    {KEY(bw_emitter, stop, NUMBER)},
    {0},
};
static const bw_record emitter_record = {"emitter", NULL, BW_MOTION_TIME, emitter_keys};

static const bw_key collider_keys[] = {
    {.name = "shape", .kind = BW_KIND_SHAPE},
    {KEY(bw_body, position, VECTOR)},
    {KEY(bw_body, rotation, VECTOR)},
    {KEY(bw_body, scale, NUMBER)},
    {KEY(bw_collider, color, COLOR)},
    {KEY(bw_collider, visible, BOOLEAN)},
    {0},
};
static const bw_record collider_record = {"collider", NULL, BW_MOTION_COLLIDER, collider_keys};

static const bw_key camera_keys[] = {
    {OPTIONAL_KEY(bw_camera, position, VECTOR)},
    {OPTIONAL_KEY(bw_camera, target, VECTOR)},
    {KEY(bw_camera, fov, NUMBER)},
    {0},
};
static const bw_record camera_record = {"camera", NULL, BW_MOTION_TIME, camera_keys};

static const bw_key sun_keys[] = {
    {KEY(bw_light, direction, VECTOR)},
    {KEY(bw_light, color, COLOR)},
    {KEY(bw_light, intensity, NUMBER)},
    {0},
};
static const bw_record sun_record = {"sun", BW_TAG_SUN, BW_MOTION_TIME, sun_keys};

static const bw_key look_keys[] = {
    {KEY(bw_look, background, BACKGROUND)},
    {KEY(bw_look, ground, BOOLEAN)},
    {KEY(bw_look, ground_color, COLOR)},
    {KEY(bw_look, sky, COLOR)},
    {KEY(bw_look, color, COLOR)},
    {KEY(bw_look, opacity, NUMBER)},
    {KEY(bw_look, anisotropy, NUMBER)},
    {KEY(bw_look, bounce, NUMBER)},
    {KEY(bw_look, feather, NUMBER)},
    {KEY(bw_look, exposure, NUMBER)},
    {0},
};
static const bw_record look_record = {"look", NULL, BW_MOTION_TIME, look_keys};

static const bw_key output_keys[] = {
    {KEY(bw_output, size, PICTURE_SIZE)},
    {KEY(bw_output, formats, FORMATS)},
    {KEY(bw_output, fields, FIELDS)},
    {0},
};
static const bw_record output_record = {"output", NULL, BW_MOTION_NONE, output_keys};

static const bw_key scene_keys[] = {
    {KEY(bw_scene, seed, SEED)},
    {KEY(bw_scene, domain, TABLE), .record = &domain_record},
    {KEY(bw_scene, time, TABLE), .record = &time_record},
    {KEY(bw_scene, fluid, TABLE), .record = &fluid_record},
    {KEY(bw_scene, initial, TABLE), .record = &initial_record},
    {KEY(bw_scene, emitters, EMITTERS), .record = &emitter_record},
    {KEY(bw_scene, colliders, COLLIDERS), .record = &collider_record},
    {KEY(bw_scene, camera, TABLE), .record = &camera_record},
    {KEY(bw_scene, lights, LIGHTS), .record = &sun_record},
    {KEY(bw_scene, look, TABLE), .record = &look_record},
    {KEY(bw_scene, output, TABLE), .record = &output_record},
    {0},
};
const bw_record bw_scene_record = {"scene", NULL, BW_MOTION_NONE, scene_keys};

const bw_key *bw_find_key(const bw_record *record, const char *name) {
    for (const bw_key *key = record->keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

const bw_unsupported *bw_find_unsupported(const char *owner, const char *name) {
    for (const bw_unsupported *entry = bw_unsupported_names; entry->name; entry++)
        if (strcmp(entry->owner, owner) == 0 && strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

static void offer_own_keys(bw_nearest *nearest, const char *table, const bw_record *record) {
    for (const bw_key *key = record->keys; key->name; key++)
        bw_nearest_offer(nearest, table, key->name);
    for (const bw_unsupported *entry = bw_unsupported_names; entry->name; entry++)
        if (strcmp(entry->owner, record->name) == 0)
            bw_nearest_offer(nearest, table, entry->name);
}

void bw_offer_keys(bw_nearest *nearest, const bw_record *record) {
    offer_own_keys(nearest, NULL, record);
    for (const bw_key *key = record->keys; key->name; key++)
        if (key->kind == BW_KIND_TABLE)
            offer_own_keys(nearest, key->name, key->record);
}
