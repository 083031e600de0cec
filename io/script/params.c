/* param(name, default, { min = ..., max = ... }): a value that a setting can replace. */
#include "io/script/script.h"

#include <math.h>
#include <string.h>

enum { NAME = 1, VALUE, OPTIONS };

const char *bw_setting_value(const char *setting, const char *name) {
    size_t length = strlen(name);
    if (strncmp(setting, name, length) != 0)
        return nullptr;
    setting += length + strspn(setting + length, " ");
    return setting[0] == '=' ? setting + 1 : nullptr;
}

/* The string at `index`, kept from the collector for good. */
static const char *keep_string(lua_State *lua, int index) {
    lua_pushvalue(lua, index);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    return lua_tostring(lua, index);
}

static bw_param_type default_type(lua_State *lua, const char *label) {
    switch (lua_type(lua, VALUE)) {
    case LUA_TNUMBER:
        return BW_PARAM_NUMBER;
    case LUA_TBOOLEAN:
        return BW_PARAM_BOOLEAN;
    case LUA_TSTRING:
        return BW_PARAM_STRING;
    case LUA_TTABLE:
        return BW_PARAM_VECTOR;
    default:
        bw_mismatch(lua, VALUE, label, "given a default: a number, boolean, string or list of 3 numbers");
    }
}

static void read_options(lua_State *lua, bw_param *param, const char *label) {
    if (lua_isnil(lua, OPTIONS))
        return;
    luaL_checktype(lua, OPTIONS, LUA_TTABLE);
    lua_Integer count = bw_push_sorted_keys(lua, OPTIONS);
    for (lua_Integer i = 1; i <= count; i++) {
        const char *key = lua_rawgeti(lua, -1, i) == LUA_TSTRING ? lua_tostring(lua, -1) : nullptr;
        if (!key)
            bw_raise(lua, "%s: its limits need keys, as in { min = 0, max = 1 }", label);
        if (strcmp(key, "min") != 0 && strcmp(key, "max") != 0)
            bw_raise(lua, "%s: unknown key %s; the keys are min and max", label, key);
        double *limit = strcmp(key, "min") == 0 ? &param->min : &param->max;
        lua_getfield(lua, OPTIONS, key);
        if (!bw_to_numbers(lua, -1, BW_FORM_NUMBER, limit) || isnan(*limit))
            bw_raise(lua, "%s: %s must be a number, not %s", label, key, bw_describe(lua, -1));
        lua_pop(lua, 2);
    }
    lua_pop(lua, 1);
    if (count > 0 && (param->type == BW_PARAM_BOOLEAN || param->type == BW_PARAM_STRING))
        bw_raise(lua, "%s: only numbers and vectors have a min and max", label);
    if (param->min > param->max)
        bw_raise(lua, "%s: its min of %g is above its max of %g", label, param->min, param->max);
}

static void read_numbers(lua_State *lua, bw_param *param, const char *label) {
    bw_form form = param->type == BW_PARAM_VECTOR ? BW_FORM_VECTOR : BW_FORM_NUMBER;
    if (!bw_to_numbers(lua, VALUE, form, param->value))
        bw_mismatch(lua, VALUE, label, bw_form_name(form));
    for (int i = 0; i < bw_form_width(form); i++) {
        double value = param->value[i];
        if (!isfinite(value))
            bw_raise(lua, "%s must be finite", label);
        if (value < param->min)
            bw_raise(lua, "%s must be at least its min of %.10g, not %.10g", label, param->min, value);
        if (value > param->max)
            bw_raise(lua, "%s must be at most its max of %.10g, not %.10g", label, param->max, value);
    }
}

static void read_value(lua_State *lua, bw_param *param, const char *label) {
    if (param->type == BW_PARAM_STRING) {
        param->text = keep_string(lua, VALUE);
    } else if (param->type == BW_PARAM_BOOLEAN) {
        if (!lua_isboolean(lua, VALUE))
            bw_mismatch(lua, VALUE, label, "true or false");
        param->value[0] = lua_toboolean(lua, VALUE);
    } else {
        read_numbers(lua, param, label);
    }
}

static void apply_settings(lua_State *lua, bw_script *script, bw_param *param, const char *label) {
    for (int i = 0; i < script->setting_count; i++) {
        const char *text = bw_setting_value(script->settings[i], param->name);
        if (!text)
            continue;
        script->applying = script->settings[i];
        if (param->type == BW_PARAM_STRING)
            lua_pushstring(lua, text);
        else
            bw_push_parsed(lua, text, param->type == BW_PARAM_VECTOR ? 3 : 1);
        lua_replace(lua, VALUE);
        read_value(lua, param, label);
        script->applying = nullptr;
    }
}

int bw_lua_param(lua_State *lua) {
    bw_script *script = lua_touserdata(lua, lua_upvalueindex(1));
    if (!script->running_file)
        bw_raise(lua, "param cannot be called from a function of time or position; call it before the return");
    luaL_checktype(lua, NAME, LUA_TSTRING);
    luaL_argcheck(lua, lua_gettop(lua) <= OPTIONS, OPTIONS + 1, "param takes a name, a default and { min, max }");
    lua_settop(lua, OPTIONS);
    const char *name = keep_string(lua, NAME);
    const char *label = lua_pushfstring(lua, "param \"%s\"", name);
    luaL_argcheck(lua, name[0] && !strchr(name, '='), NAME, "the name must not be empty or contain =");
    for (int i = 0; i < script->param_count; i++)
        if (strcmp(script->params[i].name, name) == 0)
            bw_raise(lua, "%s is declared twice", label);
    if (script->param_count == BW_MAX_PARAMS)
        bw_raise(lua, "a scene may have at most %d params", BW_MAX_PARAMS);

    bw_param param = {.name = name, .type = default_type(lua, label), .min = -INFINITY, .max = INFINITY};
    read_options(lua, &param, label);
    read_value(lua, &param, label);
    apply_settings(lua, script, &param, label);
    script->params[script->param_count++] = param;
    lua_settop(lua, VALUE);
    return 1;
}
