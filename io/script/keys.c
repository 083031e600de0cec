#include "io/script/keys.h"

#include <math.h>
#include <stdio.h>

const bw_keys *bw_to_keys(lua_State *lua, int index) { return luaL_testudata(lua, index, BW_TAG_KEYS); }

void bw_keys_evaluate(const bw_keys *keys, double time, int width, double *values) {
    int low = 0; /* the last key at or before `time`, or the first of all */
    for (int end = keys->count; end - low > 1;) {
        int middle = (low + end) / 2;
        if (keys->frames[middle].time <= time)
            low = middle;
        else
            end = middle;
    }
    const struct bw_keyframe *from = &keys->frames[low];
    bool held = time <= from->time || low == keys->count - 1;
    const struct bw_keyframe *to = held ? from : from + 1;
    double share = held ? 0 : (time - from->time) / (to->time - from->time);
    for (int i = 0; i < width; i++)
        values[i] = from->value[i] + share * (to->value[i] - from->value[i]);
}

static int call_keys(lua_State *lua) {
    const bw_keys *keys = bw_to_keys(lua, 1);
    double values[3];
    bw_keys_evaluate(keys, luaL_checknumber(lua, 2), 3, values);
    if (!keys->vectors) {
        lua_pushnumber(lua, values[0]);
        return 1;
    }
    lua_createtable(lua, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(lua, values[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

/* Reads and pops one {time, value}. */
static void read_keyframe(lua_State *lua, bw_keys *keys, int index) {
    char path[BW_NAME_SIZE];
    snprintf(path, sizeof path, "keys[%d]", index + 1);
    if (!lua_istable(lua, -1) || bw_list_length(lua, -1, path) != 2)
        bw_mismatch(lua, -1, path, "{time, value}");
    struct bw_keyframe *frame = &keys->frames[index];

    lua_rawgeti(lua, -1, 1);
    if (!bw_to_numbers(lua, -1, BW_FORM_NUMBER, &frame->time) || !isfinite(frame->time))
        bw_raise(lua, "the time of %s must be a finite number, not %s", path, bw_describe(lua, -1));
    if (index > 0 && frame->time <= frame[-1].time)
        bw_raise(lua, "keys must have increasing times, but %s is at %g, after %g", path, frame->time, frame[-1].time);

    bool vector = lua_rawgeti(lua, -2, 2) == LUA_TTABLE;
    if (!bw_to_numbers(lua, -1, BW_FORM_COLOR, frame->value))
        bw_raise(lua, "the value of %s must be a number or a list of 3 numbers, not %s", path, bw_describe(lua, -1));
    if (!isfinite(frame->value[0] + frame->value[1] + frame->value[2]))
        bw_raise(lua, "the value of %s must be finite", path);
    if (index > 0 && vector != keys->vectors)
        bw_raise(lua, "keys must be all numbers or all vectors, but %s differs from keys[1]", path);
    keys->vectors = vector;
    lua_pop(lua, 3);
}

int bw_lua_keys(lua_State *lua) {
    int count = lua_gettop(lua) == 1 ? bw_list_length(lua, 1, "keys") : 0;
    if (count == 0)
        bw_raise(lua, "keys takes one list of at least one key, as in keys{ {0, 1}, {2, 5} }");
    bw_keys *keys = lua_newuserdatauv(lua, sizeof *keys + (size_t)count * sizeof keys->frames[0], 0);
    keys->count = count;
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, 1, i + 1);
        read_keyframe(lua, keys, i);
    }
    if (luaL_newmetatable(lua, BW_TAG_KEYS)) {
        lua_pushcfunction(lua, call_keys);
        lua_setfield(lua, -2, "__call");
    }
    lua_setmetatable(lua, -2);
    return 1;
}
