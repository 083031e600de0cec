#include "io/script/schema.h"

#include <string.h>

/* A key that is named like its member of the struct. */
#define KEY(type, member, sort) .name = #member, .kind = BW_KIND_##sort, .offset = offsetof(type, member)
#define OPTIONAL_KEY(type, member, sort) KEY(type, member, sort), .given = offsetof(type, has_##member)
#define WALL_KEY(side, index) \
    .name = #side, .kind = BW_KIND_WALL, .offset = (index) * sizeof(bw_wall_surface), .record = &wall_record

/* ---- Objects and forces ---- */

/* Each starts with its body, so the body's keys need no further offset. */
static_assert(offsetof(bw_emitter, body) + offsetof(bw_collider, body) + offsetof(bw_force, body) == 0, "body first");

#define SHAPE_KEY .name = "shape", .kind = BW_KIND_SHAPE
#define PLACING_KEYS                                                                                     \
    {KEY(bw_body, position, VECTOR)}, {KEY(bw_body, rotation, VECTOR)}, {KEY(bw_body, scale, NUMBER)}, { \
        KEY(bw_body, fps, NUMBER), .motion = BW_MOTION_NONE                                              \
    }

static const bw_key sphere_keys[] = {{KEY(bw_body, radius, NUMBER)}, {0}};
static const bw_key box_keys[] = {{KEY(bw_body, sides, VECTOR)}, {0}};
static const bw_key rod_keys[] = {{KEY(bw_body, radius, NUMBER)}, {KEY(bw_body, height, NUMBER)}, {0}};
static const bw_key torus_keys[] = {
    {.name = "major", .kind = BW_KIND_NUMBER, .offset = offsetof(bw_body, radius)},
    {KEY(bw_body, minor, NUMBER)},
    {0},
};

#define FILE_KEY .name = "file", .kind = BW_KIND_GEOMETRY, .offset = offsetof(bw_body, geometry)
static const bw_key file_keys[] = {{FILE_KEY}, {0}};
static const bw_key points_keys[] = {{FILE_KEY}, {KEY(bw_body, radius, NUMBER)}, {0}};

#define SHAPE(name, keys, usage) {keys, BW_MOTION_INHERITED, #name, #name "(...)", usage}
const bw_record bw_shape_records[] = {
    [BW_SHAPE_SPHERE] = SHAPE(sphere, sphere_keys, "one radius, as in sphere(0.1)"),
    [BW_SHAPE_BOX] = SHAPE(box, box_keys, "one list of sides, as in box{0.4, 0.1, 0.4}"),
    [BW_SHAPE_CYLINDER] = SHAPE(cylinder, rod_keys, "a radius and a height, as in cylinder(0.1, 0.4)"),
    [BW_SHAPE_CAPSULE] = SHAPE(capsule, rod_keys, "a radius and a height, as in capsule(0.1, 0.4)"),
    [BW_SHAPE_TORUS] = SHAPE(torus, torus_keys, "the radii of its ring and its tube, as in torus(0.2, 0.05)"),
    [BW_SHAPE_MESH] = SHAPE(mesh, file_keys, "one file, as in mesh(\"car.obj\"), or one table of vertices and faces"),
    [BW_SHAPE_VOLUME] = SHAPE(volume, file_keys, "one file, as in volume(\"cloud.vdb\")"),
    [BW_SHAPE_POINTS] =
        SHAPE(points, points_keys, "a file or a list, and a radius, as in points(\"sparks.ply\", 0.01)"),
    {0},
};

static const bw_key emitter_keys[] = {
    {SHAPE_KEY},
    PLACING_KEYS,
    {KEY(bw_emitter, density, NUMBER)},
    {KEY(bw_emitter, fuel, NUMBER)},
    {OPTIONAL_KEY(bw_emitter, temperature, NUMBER)},
    {OPTIONAL_KEY(bw_emitter, velocity, VECTOR)},
    {OPTIONAL_KEY(bw_emitter, color, COLOR)},
    {KEY(bw_emitter, inherit, NUMBER)},
    {KEY(bw_emitter, noise, NUMBER)},
    {KEY(bw_emitter, noise_size, NUMBER)},
    {KEY(bw_emitter, noise_speed, NUMBER)},
    {KEY(bw_emitter, start, NUMBER)},
    {KEY(bw_emitter, stop, NUMBER)},
    {0},
};
static const bw_record emitter_record = {emitter_keys, .motion = BW_MOTION_TIME};

static const bw_key collider_keys[] = {
    {SHAPE_KEY},
    PLACING_KEYS,
    {KEY(bw_collider, color, COLOR)},
    {KEY(bw_collider, visible, BOOLEAN)},
    {KEY(bw_collider, filled, BOOLEAN)},
    {0},
};
static const bw_record collider_record = {collider_keys, .motion = BW_MOTION_TIME};

#define FORCE_KEYS                                                                                    \
    {KEY(bw_force, strength, NUMBER)}, {KEY(bw_force, start, NUMBER)}, {KEY(bw_force, stop, NUMBER)}, \
        {SHAPE_KEY, .given = offsetof(bw_force, has_shape)}, PLACING_KEYS

static const bw_key wind_keys[] = {FORCE_KEYS, {KEY(bw_force, velocity, VECTOR)}, {0}};
static const bw_key turbulence_keys[] = {
    FORCE_KEYS, {KEY(bw_force, size, NUMBER)}, {KEY(bw_force, speed, NUMBER)}, {0}};
static const bw_key vortex_keys[] = {FORCE_KEYS, {KEY(bw_force, axis, VECTOR)}, {KEY(bw_force, radius, NUMBER)}, {0}};
static const bw_key radial_keys[] = {FORCE_KEYS, {KEY(bw_force, radius, NUMBER)}, {0}};
static const bw_key drag_keys[] = {FORCE_KEYS, {0}};

#define TAGGED(name, keys) {keys, BW_MOTION_TIME, #name, #name "{...}", nullptr}
const bw_record bw_force_records[] = {
    [BW_FORCE_WIND] = TAGGED(wind, wind_keys),
    [BW_FORCE_TURBULENCE] = TAGGED(turbulence, turbulence_keys),
    [BW_FORCE_VORTEX] = TAGGED(vortex, vortex_keys),
    [BW_FORCE_ATTRACTOR] = TAGGED(attractor, radial_keys),
    [BW_FORCE_BLAST] = TAGGED(blast, radial_keys),
    [BW_FORCE_DRAG] = TAGGED(drag, drag_keys),
    {0},
};

/* ---- The air ---- */

static const bw_key wall_keys[] = {
    {KEY(bw_wall_surface, velocity, VECTOR)},
    {OPTIONAL_KEY(bw_wall_surface, temperature, NUMBER)},
    {0},
};
static const bw_record wall_record = {wall_keys, .motion = BW_MOTION_TIME};

const char *const bw_wall_names[] = {
    [BW_WALL_OPEN] = "open", [BW_WALL_SLIP] = "slip", [BW_WALL_PERIODIC] = "periodic", [BW_WALL_STICK] = "stick"};

static const bw_key walls_keys[] = {
    {.name = "all", .kind = BW_KIND_ALL_WALLS, .record = &wall_record},
    {WALL_KEY(left, 0)},
    {WALL_KEY(right, 1)},
    {WALL_KEY(bottom, 2)},
    {WALL_KEY(top, 3)},
    {WALL_KEY(back, 4)},
    {WALL_KEY(front, 5)},
    {0},
};
static const bw_record walls_record = {walls_keys, .motion = BW_MOTION_NONE};

static const bw_key domain_keys[] = {
    {KEY(bw_domain, size, VECTOR)},
    {OPTIONAL_KEY(bw_domain, origin, VECTOR)},
    {KEY(bw_domain, resolution, INTEGER)},
    {.name = "walls", .kind = BW_KIND_TABLE, .offset = offsetof(bw_domain, surfaces), .record = &walls_record},
    {0},
};
static const bw_record domain_record = {domain_keys, .motion = BW_MOTION_NONE};

static const bw_key time_keys[] = {
    {KEY(bw_timing, fps, NUMBER)},     {KEY(bw_timing, frames, INTEGER)}, {KEY(bw_timing, cfl, NUMBER)},
    {KEY(bw_timing, preroll, NUMBER)}, {KEY(bw_timing, speed, NUMBER)},   {0},
};
static const bw_record time_record = {time_keys, .motion = BW_MOTION_NONE};

static const bw_key fluid_keys[] = {
    {KEY(bw_fluid, buoyancy, NUMBER)},   {KEY(bw_fluid, weight, NUMBER)},    {KEY(bw_fluid, viscosity, NUMBER)},
    {KEY(bw_fluid, conduction, NUMBER)}, {KEY(bw_fluid, fade, NUMBER)},      {KEY(bw_fluid, cooling, NUMBER)},
    {KEY(bw_fluid, vorticity, NUMBER)},  {KEY(bw_fluid, tolerance, NUMBER)}, {0},
};
static const bw_record fluid_record = {fluid_keys, .motion = BW_MOTION_TIME};

static const bw_key fire_keys[] = {
    {KEY(bw_fire, ignition, NUMBER)}, {KEY(bw_fire, burn_rate, NUMBER)}, {KEY(bw_fire, heat, NUMBER)},
    {KEY(bw_fire, soot, NUMBER)},     {KEY(bw_fire, expansion, NUMBER)}, {0},
};
static const bw_record fire_record = {fire_keys, .motion = BW_MOTION_TIME};

static const bw_key initial_keys[] = {
    {KEY(bw_initial, density, NUMBER)},
    {KEY(bw_initial, temperature, NUMBER)},
    {KEY(bw_initial, fuel, NUMBER)},
    {KEY(bw_initial, velocity, VECTOR)},
    {0},
};
static const bw_record initial_record = {initial_keys, .motion = BW_MOTION_SPACE};

/* ---- Pictures and files ---- */

static const bw_key camera_keys[] = {
    {OPTIONAL_KEY(bw_camera, position, VECTOR)},
    {OPTIONAL_KEY(bw_camera, target, VECTOR)},
    {KEY(bw_camera, fov, NUMBER)},
    {KEY(bw_camera, orthographic, BOOLEAN)},
    {0},
};
static const bw_record camera_record = {camera_keys, .motion = BW_MOTION_TIME};

#define LIGHT_KEYS \
    {KEY(bw_light, intensity, NUMBER)}, { KEY(bw_light, color, COLOR) }
#define LAMP_KEYS \
    LIGHT_KEYS, {KEY(bw_light, position, VECTOR)}, { KEY(bw_light, radius, NUMBER) }

static const bw_key sun_keys[] = {LIGHT_KEYS, {KEY(bw_light, direction, VECTOR)}, {0}};
static const bw_key point_keys[] = {LAMP_KEYS, {0}};
static const bw_key spot_keys[] = {
    LAMP_KEYS, {KEY(bw_light, direction, VECTOR)}, {KEY(bw_light, angle, NUMBER)}, {KEY(bw_light, softness, NUMBER)},
    {0},
};

const bw_record bw_light_records[] = {
    [BW_LIGHT_SUN] = TAGGED(sun, sun_keys),
    [BW_LIGHT_POINT] = TAGGED(point, point_keys),
    [BW_LIGHT_SPOT] = TAGGED(spot, spot_keys),
    {0},
};

static const bw_key look_keys[] = {
    {KEY(bw_look, background, BACKGROUND)}, {KEY(bw_look, ground, BOOLEAN)},
    {KEY(bw_look, ground_color, COLOR)},    {KEY(bw_look, sky, COLOR)},
    {KEY(bw_look, color, COLOR)},           {KEY(bw_look, opacity, NUMBER)},
    {KEY(bw_look, anisotropy, NUMBER)},     {KEY(bw_look, bounce, NUMBER)},
    {KEY(bw_look, feather, NUMBER)},        {KEY(bw_look, exposure, NUMBER)},
    {KEY(bw_look, flame, NUMBER)},          {KEY(bw_look, embers, NUMBER)},
    {KEY(bw_look, kelvin, NUMBER)},         {KEY(bw_look, firelight, NUMBER)},
    {KEY(bw_look, bloom, NUMBER)},          {0},
};
static const bw_record look_record = {look_keys, .motion = BW_MOTION_TIME};

static const bw_key vdb_keys[] = {
    {KEY(bw_vdb_output, half, BOOLEAN)},
    {KEY(bw_vdb_output, z_up, BOOLEAN)},
    {KEY(bw_vdb_output, clip_velocity, BOOLEAN)},
    {KEY(bw_vdb_output, threshold, NUMBER)},
    {0},
};
static const bw_record vdb_record = {vdb_keys, .motion = BW_MOTION_NONE};

static const bw_key flipbook_keys[] = {
    {KEY(bw_flipbook_output, size, INTEGER)},
    {KEY(bw_flipbook_output, columns, INTEGER)},
    {KEY(bw_flipbook_output, border, INTEGER)},
    {KEY(bw_flipbook_output, loop, INTEGER)},
    {0},
};
static const bw_record flipbook_record = {flipbook_keys, .motion = BW_MOTION_NONE};

static const bw_key output_keys[] = {
    {KEY(bw_output, size, PICTURE_SIZE)},
    {KEY(bw_output, formats, FORMATS)},
    {KEY(bw_output, fields, FIELDS)},
    {KEY(bw_output, vdb, TABLE), .record = &vdb_record},
    {KEY(bw_output, flipbook, TABLE), .record = &flipbook_record},
    {0},
};
static const bw_record output_record = {output_keys, .motion = BW_MOTION_NONE};

static const bw_key scene_keys[] = {
    {KEY(bw_scene, seed, SEED)},
    {KEY(bw_scene, domain, TABLE), .record = &domain_record},
    {KEY(bw_scene, time, TABLE), .record = &time_record},
    {KEY(bw_scene, fluid, TABLE), .record = &fluid_record},
    {KEY(bw_scene, fire, TABLE), .record = &fire_record, .given = offsetof(bw_scene, fire.enabled)},
    {KEY(bw_scene, initial, TABLE), .record = &initial_record},
    {KEY(bw_scene, emitters, EMITTERS), .record = &emitter_record},
    {KEY(bw_scene, colliders, COLLIDERS), .record = &collider_record},
    {KEY(bw_scene, forces, FORCES), .record = bw_force_records},
    {KEY(bw_scene, camera, TABLE), .record = &camera_record},
    {KEY(bw_scene, lights, LIGHTS), .record = bw_light_records},
    {KEY(bw_scene, look, TABLE), .record = &look_record},
    {KEY(bw_scene, output, TABLE), .record = &output_record},
    {0},
};
const bw_record bw_scene_record = {scene_keys, .motion = BW_MOTION_NONE};

const bw_key *bw_find_key(const bw_record *record, const char *name) {
    for (const bw_key *key = record->keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return nullptr;
}

static void offer_own_keys(bw_nearest *nearest, const char *table, const bw_record *record) {
    for (const bw_key *key = record->keys; key->name; key++)
        bw_nearest_offer(nearest, table, key->name);
}

void bw_offer_keys(bw_nearest *nearest, const bw_record *record) {
    offer_own_keys(nearest, nullptr, record);
    for (const bw_key *key = record->keys; key->name; key++)
        if (key->kind == BW_KIND_TABLE)
            offer_own_keys(nearest, key->name, key->record);
}
