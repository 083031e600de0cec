/* The functions that a scene is written with. Constructors only tag their tables: read.c checks what is in them,
 * since it knows their path. */
#include "io/script/script.h"

static int tag_table(lua_State *lua, const char *tag) {
    luaL_newmetatable(lua, tag);
    lua_setmetatable(lua, -2);
    return 1;
}

/* A shape's arguments are its record's keys, in order. */
static int make_shape(lua_State *lua) {
    const bw_record *record = lua_touserdata(lua, lua_upvalueindex(1));
    int given = lua_gettop(lua);
    int count = 0;
    lua_newtable(lua);
    for (; count < given && record->keys[count].name && !lua_isnil(lua, count + 1); count++) {
        lua_pushvalue(lua, count + 1);
        lua_setfield(lua, -2, record->keys[count].name);
    }
    if (count < given || record->keys[count].name)
        bw_raise(lua, "%s takes %s", record->name, record->usage);
    return tag_table(lua, record->tag);
}

static int make_tagged(lua_State *lua) {
    const bw_record *record = lua_touserdata(lua, lua_upvalueindex(1));
    if (lua_gettop(lua) == 0)
        lua_newtable(lua);
    if (lua_gettop(lua) > 1 || !(bw_is_table(lua, 1, nullptr) || bw_is_table(lua, 1, record->tag)))
        bw_raise(lua, "%s takes one table, as in %s{ %s = 2 }", record->name, record->name, record->keys[0].name);
    return tag_table(lua, record->tag);
}

static void define(lua_State *lua, const char *name, lua_CFunction function, const void *upvalue) {
    lua_pushlightuserdata(lua, (void *)upvalue);
    lua_pushcclosure(lua, function, 1);
    lua_setglobal(lua, name);
}

static void define_constructors(lua_State *lua, const bw_record *records, lua_CFunction function) {
    for (; records->name; records++)
        define(lua, records->name, function, records);
}

void bw_open_prelude(lua_State *lua, bw_script *script) {
    define_constructors(lua, bw_shape_records, make_shape);
    define_constructors(lua, bw_force_records, make_tagged);
    define_constructors(lua, bw_light_records, make_tagged);
    define(lua, "param", bw_lua_param, script);
    lua_register(lua, "keys", bw_lua_keys);
}
