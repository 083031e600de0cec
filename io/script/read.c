/* Reads Lua values into a bw_scene, as the schema directs. It checks types; bw_scene_check checks ranges. */
#include "io/script/script.h"

#include <limits.h>
#include <string.h>

/* ---- Values. Each reader finds its value on top of the stack. ---- */

static void read_entries(lua_State *lua, const bw_place *list) {
    for (int i = 0; i < bw_place_length(list); i++) {
        bw_place entry = bw_entry_place(list, i);
        lua_rawgeti(lua, -1, i + 1);
        bw_read(lua, &entry);
    }
}

static bool is_list_of(lua_State *lua, const bw_place *place, int length) {
    return bw_is_table(lua, -1, nullptr) && luaL_len(lua, -1) == length &&
           bw_list_length(lua, -1, place->path) == length;
}

static void read_moving(lua_State *lua, const bw_place *place, bw_form form) {
    const bw_keys *keys = bw_to_keys(lua, -1);
    if (place->motion == BW_MOTION_NONE)
        bw_raise(lua, "%s cannot change with time, so it must be %s, not %s", place->path, bw_form_name(form),
                 bw_describe(lua, -1));
    if (keys && place->motion == BW_MOTION_SPACE)
        bw_mismatch(lua, -1, place->path, "a constant or a function of (x, y, z)");
    if (keys && form == (keys->vectors ? BW_FORM_NUMBER : BW_FORM_VECTOR))
        bw_raise(lua, "each key of %s must have %s as its value", place->path, bw_form_name(form));
    bw_bind(lua, place, form);
}

static void read_numbers(lua_State *lua, const bw_place *place, bw_form form) {
    if (lua_isfunction(lua, -1) || bw_to_keys(lua, -1))
        read_moving(lua, place, form);
    else if (form != BW_FORM_NUMBER && is_list_of(lua, place, 3))
        read_entries(lua, place); /* each may move by itself */
    else if (!bw_to_numbers(lua, -1, form, place->target))
        bw_mismatch(lua, -1, place->path, bw_form_name(form));
}

static void read_background(lua_State *lua, const bw_place *place) {
    bool word = lua_type(lua, -1) == LUA_TSTRING;
    place->script->scene.look.transparent = word;
    if (!word)
        read_numbers(lua, place, BW_FORM_COLOR);
    else if (strcmp(lua_tostring(lua, -1), "transparent") != 0)
        bw_mismatch(lua, -1, place->path, "\"transparent\" or a colour");
}

static lua_Integer to_integer(lua_State *lua, const bw_place *place, lua_Integer least, lua_Integer most) {
    int whole;
    lua_Integer value = lua_tointegerx(lua, -1, &whole);
    if (lua_type(lua, -1) != LUA_TNUMBER || !whole)
        bw_mismatch(lua, -1, place->path, "a whole number");
    if (value < least || value > most)
        bw_raise(lua, "%s is far out of range at %s", place->path, bw_describe(lua, -1));
    return value;
}

/* The string's place among the choices. `others` ends the list of them in a message. */
static int to_choice(lua_State *lua, const char *path, const char *const *choices, int count, const char *others) {
    const char *word = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    for (int i = 0; i < count; i++)
        if (strcmp(word, choices[i]) == 0)
            return i;
    lua_pushliteral(lua, "one of");
    for (int i = 0; i < count; i++) {
        lua_pushfstring(lua, "%s \"%s\"%s", i ? "," : "", choices[i], i == count - 1 ? others : "");
        lua_concat(lua, 2);
    }
    bw_mismatch(lua, -2, path, lua_tostring(lua, -1));
}

static void read_geometry(lua_State *lua, const bw_place *place) {
    const bw_body *body = (const bw_body *)((char *)place->target - offsetof(bw_body, geometry));
    bool named = lua_type(lua, -1) == LUA_TSTRING && lua_tostring(lua, -1)[0];
    if (!named && (body->shape == BW_SHAPE_VOLUME || !bw_is_table(lua, -1, nullptr)))
        bw_mismatch(lua, -1, place->path, "the name of a file");
    bw_bind(lua, place, BW_FORM_NUMBER);
}

static unsigned to_format(lua_State *lua, const char *path) {
    unsigned format = 0;
    bw_error error;
    if (lua_type(lua, -1) != LUA_TSTRING)
        bw_mismatch(lua, -1, path, "the name of a format");
    if (bw_format_parse(lua_tostring(lua, -1), &format, &error) != BW_OK)
        bw_raise(lua, "%s: %s", path, error.message);
    return format;
}

static unsigned to_field(lua_State *lua, const char *path) {
    const char *names[BW_FIELD_COUNT];
    for (int field = 0; field < BW_FIELD_COUNT; field++)
        names[field] = bw_field_name((bw_field)field);
    return 1U << to_choice(lua, path, names, BW_FIELD_COUNT, "");
}

static void read_bits(lua_State *lua, const bw_place *place, unsigned to_bit(lua_State *, const char *)) {
    unsigned *bits = place->target;
    int count = bw_list_length(lua, -1, place->path);
    *bits = 0;
    for (int i = 1; i <= count; i++) {
        const char *path = lua_pushfstring(lua, "%s[%d]", place->path, i);
        lua_rawgeti(lua, -2, i);
        *bits |= to_bit(lua, path);
        lua_pop(lua, 2);
    }
}

/* ---- Tables and lists ---- */

void bw_refuse_stray(lua_State *lua, const bw_place *table, bw_nearest *nearest) {
    const char *dot = bw_dot_after(table);
    bw_offer_keys(nearest, bw_place_record(table));
    bw_raise(lua, "unknown key %s%s%.100s; did you mean %s%s%s%s%s?", table->path, dot, nearest->wanted, table->path,
             dot, nearest->table ? nearest->table : "", nearest->table ? "." : "", nearest->name);
}

static void refuse_strays(lua_State *lua, const bw_place *place, const char *label) {
    int table = lua_gettop(lua);
    lua_Integer count = bw_push_sorted_keys(lua, table);
    for (lua_Integer i = 1; i <= count; i++) {
        bool named = lua_rawgeti(lua, table + 1, i) == LUA_TSTRING;
        lua_pushvalue(lua, -1);
        bool number = lua_rawget(lua, table) == LUA_TNUMBER;
        if (!named)
            bw_raise(lua, "%s has a value without a key: %s%s", label, bw_describe(lua, -1),
                     number ? "; if it follows a decimal comma, write a point" : "");
        bw_nearest nearest = {.wanted = lua_tostring(lua, -2)};
        if (!bw_find_key(bw_place_record(place), nearest.wanted))
            bw_refuse_stray(lua, place, &nearest);
        lua_settop(lua, table + 1);
    }
    lua_settop(lua, table);
}

static void read_table(lua_State *lua, const bw_place *place) {
    const bw_record *record = bw_place_record(place);
    const char *label = place->path[0] ? place->path : "the scene";
    if (!bw_is_table(lua, -1, record->tag))
        bw_mismatch(lua, -1, label, "a table of keys");
    refuse_strays(lua, place, label);
    for (const bw_key *key = record->keys; key->name; key++) {
        if (lua_getfield(lua, -1, key->name) == LUA_TNIL) {
            lua_pop(lua, 1);
            continue;
        }
        bw_place member = bw_key_place(place, key);
        bw_read(lua, &member);
    }
}

static void read_wall(lua_State *lua, const bw_place *place) {
    bw_unbind(place);
    *(bw_wall_surface *)place->target = (bw_wall_surface){0};
    *bw_wall_at(place) = BW_WALL_STICK;
    if (lua_istable(lua, -1))
        read_table(lua, place);
    else
        *bw_wall_at(place) = (bw_wall)to_choice(lua, place->path, bw_wall_names, BW_COUNT(bw_wall_names),
                                                ", or a table of velocity and temperature");
}

static void read_all_walls(lua_State *lua, const bw_place *place) {
    /* First under its own name, for the sake of any message. */
    bw_place all = *place;
    all.kind = BW_KIND_WALL;
    read_wall(lua, &all);
    bw_unbind(&all);
    for (int side = 0; side < 6; side++) {
        bw_place wall = bw_side_place(place, side);
        read_wall(lua, &wall);
    }
}

/* Which of the records' constructors made the value. */
static int to_constructor(lua_State *lua, const bw_place *place, const bw_record *records, const char *wanted) {
    for (int i = 0; records[i].name; i++)
        if (bw_is_table(lua, -1, records[i].tag))
            return i;
    bw_mismatch(lua, -1, place->path, wanted);
}

static void read_constructed(lua_State *lua, const bw_place *place) {
    if (place->kind == BW_KIND_SHAPE)
        ((bw_body *)place->target)->shape =
            (bw_shape)to_constructor(lua, place, bw_shape_records, "a shape, such as sphere(0.1) or box{1, 1, 1}");
    else if (place->kind == BW_KIND_FORCE)
        *(bw_force *)place->target = bw_default_force(
            (bw_force_type)to_constructor(lua, place, bw_force_records, "a force, such as wind{...} or vortex{...}"));
    else
        *(bw_light *)place->target = bw_default_light(
            (bw_light_type)to_constructor(lua, place, bw_light_records, "sun{...}, point{...} or spot{...}"));
    read_table(lua, place);
}

static int count_entries(lua_State *lua, const bw_place *place, int most) {
    int count = bw_list_length(lua, -1, place->path);
    if (count > most)
        bw_raise(lua, "%s may have at most %d entries, not %d", place->path, most, count);
    return count;
}

/* An array of copies of `entry` that lasts as long as the Lua state. */
static void *make_array(lua_State *lua, int count, const void *entry, size_t size) {
    char *array = lua_newuserdatauv(lua, (size_t)count * size, 0);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    for (int i = 0; i < count; i++)
        memcpy(array + (size_t)i * size, entry, size);
    return array;
}

static void read_objects(lua_State *lua, const bw_place *place) {
    bw_scene *scene = &place->script->scene;
    if (place->kind == BW_KIND_EMITTERS) {
        bw_emitter emitter = bw_default_emitter();
        scene->emitter_count = count_entries(lua, place, BW_MAX_OBJECTS);
        scene->emitters = make_array(lua, scene->emitter_count, &emitter, sizeof emitter);
    } else if (place->kind == BW_KIND_COLLIDERS) {
        bw_collider collider = bw_default_collider();
        scene->collider_count = count_entries(lua, place, BW_MAX_OBJECTS);
        scene->colliders = make_array(lua, scene->collider_count, &collider, sizeof collider);
    } else if (place->kind == BW_KIND_FORCES) {
        bw_force force = bw_default_force(BW_FORCE_WIND);
        scene->force_count = count_entries(lua, place, BW_MAX_FORCES);
        scene->forces = make_array(lua, scene->force_count, &force, sizeof force);
    } else {
        scene->light_count = count_entries(lua, place, BW_MAX_LIGHTS);
    }
    read_entries(lua, place);
}

void bw_read(lua_State *lua, const bw_place *place) {
    int below = lua_gettop(lua) - 1;
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    switch (place->kind) {
    case BW_KIND_NUMBER:
        read_numbers(lua, place, BW_FORM_NUMBER);
        break;
    case BW_KIND_VECTOR:
        read_numbers(lua, place, BW_FORM_VECTOR);
        break;
    case BW_KIND_COLOR:
        read_numbers(lua, place, BW_FORM_COLOR);
        break;
    case BW_KIND_BACKGROUND:
        read_background(lua, place);
        break;
    case BW_KIND_INTEGER:
        *(int *)place->target = (int)to_integer(lua, place, INT_MIN, INT_MAX);
        break;
    case BW_KIND_SEED:
        *(int64_t *)place->target = to_integer(lua, place, INT64_MIN, INT64_MAX);
        break;
    case BW_KIND_BOOLEAN:
        if (!lua_isboolean(lua, -1))
            bw_mismatch(lua, -1, place->path, "true or false");
        *(bool *)place->target = lua_toboolean(lua, -1);
        break;
    case BW_KIND_PICTURE_SIZE:
        if (!is_list_of(lua, place, 2))
            bw_mismatch(lua, -1, place->path, "{width, height}");
        read_entries(lua, place);
        break;
    case BW_KIND_WALL:
        read_wall(lua, place);
        break;
    case BW_KIND_ALL_WALLS:
        read_all_walls(lua, place);
        break;
    case BW_KIND_FORMATS:
        read_bits(lua, place, to_format);
        break;
    case BW_KIND_FIELDS:
        read_bits(lua, place, to_field);
        break;
    case BW_KIND_GEOMETRY:
        read_geometry(lua, place);
        break;
    case BW_KIND_SHAPE:
    case BW_KIND_FORCE:
    case BW_KIND_LIGHT:
        read_constructed(lua, place);
        break;
    case BW_KIND_TABLE:
        read_table(lua, place);
        break;
    case BW_KIND_EMITTERS:
    case BW_KIND_COLLIDERS:
    case BW_KIND_FORCES:
    case BW_KIND_LIGHTS:
        read_objects(lua, place);
        break;
    }
    if (place->given)
        *place->given = true;
    lua_settop(lua, below);
}
