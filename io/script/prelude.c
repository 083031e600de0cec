/* The functions that a scene is written with. Constructors only tag their tables: read.c checks what is in them,
 * since it knows their path. */
#include "io/script/script.h"

#include <string.h>

void bw_refuse(lua_State *lua, const char *what) { bw_raise(lua, "%s is not supported by this version", what); }

static int tag_table(lua_State *lua, const char *tag) {
    luaL_newmetatable(lua, tag);
    lua_setmetatable(lua, -2);
    return 1;
}

/* A shape's arguments are its record's keys, in order. */
static int make_shape(lua_State *lua, bw_shape shape, const char *usage) {
    const bw_record *record = &bw_shape_records[shape];
    int given = lua_gettop(lua);
    int count = 0;
    lua_newtable(lua);
    for (; count < given && record->keys[count].name && !lua_isnil(lua, count + 1); count++) {
        lua_pushvalue(lua, count + 1);
        lua_setfield(lua, -2, record->keys[count].name);
    }
    if (count < given || record->keys[count].name)
        bw_raise(lua, "%s takes %s", record->name, usage);
    return tag_table(lua, record->tag);
}

static int make_sphere(lua_State *lua) { return make_shape(lua, BW_SHAPE_SPHERE, "one radius, as in sphere(0.1)"); }

static int make_box(lua_State *lua) {
    return make_shape(lua, BW_SHAPE_BOX, "one list of sides, as in box{0.4, 0.1, 0.4}");
}

static int make_sun(lua_State *lua) {
    if (lua_gettop(lua) == 0)
        lua_newtable(lua);
    if (lua_gettop(lua) > 1 || !(bw_is_table(lua, 1, NULL) || bw_is_table(lua, 1, BW_TAG_SUN)))
        bw_raise(lua, "sun takes one table, as in sun{ direction = {-1, -2, -1} }");
    return tag_table(lua, BW_TAG_SUN);
}

static int refuse_call(lua_State *lua) { bw_refuse(lua, lua_tostring(lua, lua_upvalueindex(1))); }

void bw_open_prelude(lua_State *lua, bw_script *script) {
    lua_register(lua, "sphere", make_sphere);
    lua_register(lua, "box", make_box);
    lua_register(lua, "sun", make_sun);
    lua_register(lua, "keys", bw_lua_keys);
    lua_pushlightuserdata(lua, script);
    lua_pushcclosure(lua, bw_lua_param, 1);
    lua_setglobal(lua, "param");

    for (const bw_unsupported *entry = bw_unsupported_names; entry->name; entry++) {
        if (strcmp(entry->owner, "function") == 0) {
            lua_pushfstring(lua, "%s()", entry->name);
            lua_pushcclosure(lua, refuse_call, 1);
            lua_setglobal(lua, entry->name);
        }
    }
}
