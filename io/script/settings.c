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
        return NULL;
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

static void set_stray(lua_State *lua, const bw_place *table, const char *name, const char *value) {
    bw_nearest nearest = {.wanted = name};
    for (int i = 0; i < table->script->param_count && !table->path[0]; i++)
        bw_nearest_offer(&nearest, NULL, table->script->params[i].name);
    bw_push_parsed(lua, value, strchr(value, ',') ? 0 : 1);
    bw_read_stray(lua, table, &nearest);
}

/* For bw_push_parsed. */
static int value_count(const bw_place *place) {
    if (place->record || place->kind == BW_KIND_FORMATS || place->kind == BW_KIND_FIELDS)
        return 0;
    return bw_place_length(place) < 0 ? 1 : bw_place_length(place);
}

static void apply(lua_State *lua, bw_script *script, const char *setting) {
    const char *equals = strchr(setting, '=');
    const char *step = equals ? next_step(lua, &setting) : NULL;
    if (!step)
        bw_raise(lua, "a setting must be NAME=VALUE");
    bw_place place = bw_scene_place(script);
    for (; step; step = next_step(lua, &setting)) {
        const bw_record *record = bw_place_record(&place);
        const bw_key *key = record ? bw_find_key(record, step) : NULL;
        if (record && !key) {
            set_stray(lua, &place, step, equals + 1);
            return;
        }
        place = key ? bw_key_place(&place, key) : enter_list(lua, &place, step);
    }
    const bw_record *record = bw_place_record(&place);
    if (record)
        bw_raise(lua, "%s cannot be set as a whole; set one of its keys, such as %s.%s", place.path, place.path,
                 record->keys[0].name);
    bw_unbind(&place);
    bw_push_parsed(lua, equals + 1, value_count(&place));
    bw_read(lua, &place);
}

void bw_apply_settings(lua_State *lua, bw_script *script) {
    int top = lua_gettop(lua);
    for (int i = 0; i < script->setting_count; i++) {
        script->applying = script->settings[i];
        if (!sets_param(script, script->applying))
            apply(lua, script, script->applying);
        lua_settop(lua, top);
    }
    script->applying = NULL;
}
