/* Settings by path, such as "emitters[1].density=3". Their values are parsed as data and never run. */
#include "io/script/script.h"

#include <stdlib.h>
#include <string.h>

static bool sets_param(const bw_script *script, const char *setting) {
    for (int i = 0; i < script->param_count; i++)
        if (bw_setting_value(setting, script->params[i].name))
            return true;
    return false;
}

/* Pushes and returns the next name or number of the path, and moves past it. NULL at the equals sign. */
static const char *next_step(lua_State *lua, const char **path) {
    *path += strspn(*path, ".[] ");
    size_t length = strcspn(*path, ".[] =");
    if (length == 0)
        return nullptr;
    *path += length;
    return lua_pushlstring(lua, *path - length, length);
}

static bw_place enter_list(lua_State *lua, const bw_place *list, const char *step) {
    int length = bw_place_length(list);
    char *end;
    long number = strtol(step, &end, 10);
    if (length < 0)
        bw_raise(lua, "%s has no part called %s", list->path, step);
    if (*end)
        bw_raise(lua, "%s is a list, so a number must follow it, as in %s[1]", list->path, list->path);
    if (number < 1 || number > length)
        bw_raise(lua, "there is no %s[%s]: entries count from 1, and there are %d", list->path, step, length);
    if (bw_is_bound(list) || (list->given && !*list->given))
        bw_raise(lua, "the scene gives %s no constant value, so it can only be set as a whole", list->path);
    return bw_entry_place(list, (int)number - 1);
}

static bw_place enter_table(lua_State *lua, const bw_place *table, const char *step) {
    const bw_key *key = bw_find_key(bw_place_record(table), step);
    if (table->kind == BW_KIND_SHAPE && table->given && !*table->given)
        bw_raise(lua, "the scene gives no %s", table->path);
    if (!key) {
        bw_nearest nearest = {.wanted = step};
        for (int i = 0; i < table->script->param_count && !table->path[0]; i++)
            bw_nearest_offer(&nearest, nullptr, table->script->params[i].name);
        bw_refuse_stray(lua, table, &nearest);
    }
    if (table->kind == BW_KIND_WALL)
        *bw_wall_at(table) = BW_WALL_STICK;
    return bw_key_place(table, key);
}

/* For bw_push_parsed. */
static int value_count(const bw_place *place) {
    if (place->kind == BW_KIND_WALL)
        return 1;
    if (place->record || place->kind == BW_KIND_FORMATS || place->kind == BW_KIND_FIELDS)
        return 0;
    return bw_place_length(place) < 0 ? 1 : bw_place_length(place);
}

/* Follows the rest of a setting's path from `place`, and reads the value there. */
static void follow(lua_State *lua, const bw_place *place, const char *rest) {
    if (place->kind == BW_KIND_ALL_WALLS) {
        for (int side = 0; side < 6; side++) {
            bw_place wall = bw_side_place(place, side);
            follow(lua, &wall, rest);
        }
        return;
    }
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    const bw_record *record = bw_place_record(place);
    const char *step = next_step(lua, &rest);
    if (step) {
        bw_place part = record ? enter_table(lua, place, step) : enter_list(lua, place, step);
        follow(lua, &part, rest);
        return;
    }
    if (record && place->kind != BW_KIND_WALL)
        bw_raise(lua, "%s cannot be set as a whole; set one of its keys, such as %s.%s", place->path, place->path,
                 record->keys[0].name);
    bw_unbind(place);
    bw_push_parsed(lua, rest + 1, value_count(place));
    bw_read(lua, place);
}

static void apply(lua_State *lua, bw_script *script, const char *setting) {
    const char *name = setting;
    if (!strchr(setting, '=') || !next_step(lua, &name))
        bw_raise(lua, "a setting must be NAME=VALUE");
    bw_place scene = bw_scene_place(script);
    follow(lua, &scene, setting);
}

void bw_apply_settings(lua_State *lua, bw_script *script) {
    int top = lua_gettop(lua);
    for (int i = 0; i < script->setting_count; i++) {
        script->applying = script->settings[i];
        if (!sets_param(script, script->applying))
            apply(lua, script, script->applying);
        lua_settop(lua, top);
    }
    script->applying = nullptr;
}
