/* The part of Lua's standard library that a scene gets.
 *
 * There are no metatables or coroutines. Finalizers and weak tables make the collector work, beyond the reach of the
 * instruction limit and at times that differ between runs. Without them only pcall and xpcall can catch an error. */
#include "io/script/sandbox.h"
#include "io/script/values.h"

#include <ctype.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

static const char *const withheld[] = {
    "collectgarbage", "coroutine", "debug",   "dofile",  "getmetatable", "io",  "load",
    "loadfile",       "os",        "package", "require", "setmetatable", "warn"};

/* ---- Replacements ---- */

static int print_nothing(lua_State *) { return 0; }

/* Calls the function at `slot` with the values above it. A passed limit is raised again. */
static bool try_call(lua_State *lua, int slot) {
    enum { CATCH_INSTRUCTIONS = 50 };
    bool succeeded = lua_pcall(lua, lua_gettop(lua) - slot, LUA_MULTRET, 0) == LUA_OK;
    bw_sandbox_spend(lua, CATCH_INSTRUCTIONS);
    return succeeded;
}

/* Returns the outcome, which replaces the first value on the stack, and all above it. */
static int return_outcome(lua_State *lua, bool succeeded) {
    luaL_checkstack(lua, 1, nullptr);
    lua_pushboolean(lua, succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

static int safe_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushnil(lua);
    lua_insert(lua, 1);
    return return_outcome(lua, try_call(lua, 2));
}

/* The handler runs after unwinding. Lua would run it inside the hook, where instructions are not counted. */
static int safe_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    bool succeeded = try_call(lua, 2);
    if (!succeeded) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 2);
        try_call(lua, 2);
        lua_settop(lua, 2);
    }
    return return_outcome(lua, succeeded);
}

/* ---- Guards: each runs before the library's own function ---- */

/* Lua would spell these values with their address. */
static void hide_addresses(lua_State *lua) {
    for (int i = 1; i <= lua_gettop(lua); i++) {
        if (lua_istable(lua, i) || lua_isfunction(lua, i) || lua_isuserdata(lua, i)) {
            lua_pushstring(lua, luaL_typename(lua, i));
            lua_replace(lua, i);
        }
    }
}

static void guard_format(lua_State *lua) {
    size_t length;
    const char *format = luaL_checklstring(lua, 1, &length);
    for (size_t i = 0; i < length; i++) {
        if (format[i] == '%') {
            i += 1 + strspn(format + i + 1, "-+ #.0123456789");
            luaL_argcheck(lua, format[i] != 'p', 1, "%p is not available in scenes");
        }
    }
    hide_addresses(lua);
}

static void guard_rep(lua_State *lua) { bw_sandbox_spend(lua, (double)luaL_checkinteger(lua, 2)); }

/* A match cannot be interrupted, so it pays for its worst case first: every way to share the subject among the
 * start and the pattern's items of variable length. */
static void pay_for_match(lua_State *lua, bool plain, size_t replacement) {
    enum { STEPS_PER_INSTRUCTION = 16 };
    size_t subject;
    size_t length;
    luaL_checklstring(lua, 1, &subject);
    const char *pattern = luaL_checklstring(lua, 2, &length);
    double ways = (double)subject + 1;
    double choices = 1;
    for (size_t i = 0; i < length && !plain; i++) {
        bool varies = pattern[i] && strchr("*+-?", pattern[i]);
        if (pattern[i] == '%') {
            i++;
            varies = pattern[i] == 'b' || isdigit((unsigned char)pattern[i]);
        }
        if (varies) {
            choices++;
            ways *= ((double)subject + choices) / choices;
        }
    }
    double steps = ways * (double)(length + 1) + (double)(subject + 1) * (double)replacement;
    const bw_sandbox *sandbox = bw_sandbox_of(lua);
    if (steps / STEPS_PER_INSTRUCTION > sandbox->allowed)
        bw_raise(lua, "this pattern could pass the limit on instructions; use a simpler one or a shorter string");
    bw_sandbox_spend(lua, steps / STEPS_PER_INSTRUCTION);
}

static void guard_match(lua_State *lua) { pay_for_match(lua, false, 0); }
static void guard_find(lua_State *lua) { pay_for_match(lua, lua_toboolean(lua, 4), 0); }
static void guard_gsub(lua_State *lua) { pay_for_match(lua, false, lua_isstring(lua, 3) ? lua_rawlen(lua, 3) : 0); }

/* A table with a few dozen well-chosen keys has a length of 2^62, so memory does not bound these loops. */
static void pay_for_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    if (last > first)
        bw_sandbox_spend(lua, (double)((lua_Unsigned)last - (lua_Unsigned)first));
}

static lua_Integer list_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    return luaL_len(lua, 1);
}

static void guard_remove(lua_State *lua) {
    lua_Integer length = list_length(lua);
    pay_for_range(lua, luaL_optinteger(lua, 2, length), length);
}

static void guard_insert(lua_State *lua) {
    if (lua_gettop(lua) > 2)
        guard_remove(lua);
}

static void guard_concat(lua_State *lua) {
    pay_for_range(lua, luaL_optinteger(lua, 3, 1), luaL_optinteger(lua, 4, list_length(lua)));
}

static void guard_move(lua_State *lua) { pay_for_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3)); }

/* ---- The library ---- */

/* With a guard, the library's function stays. Otherwise it is replaced, or removed if there is no replacement. */
typedef struct change {
    const char *library, *name;
    lua_CFunction replacement;
    void (*guard)(lua_State *lua);
} change;

static const change changes[] = {
    {"_G", "print", print_nothing, nullptr},    {"_G", "pcall", safe_pcall, nullptr},
    {"_G", "xpcall", safe_xpcall, nullptr},     {"_G", "pairs", bw_lua_pairs, nullptr},
    {"_G", "next", bw_lua_next, nullptr},       {"_G", "tostring", nullptr, hide_addresses},
    {"math", "random", bw_lua_random, nullptr}, {"math", "randomseed", bw_lua_randomseed, nullptr},
    {"string", "dump", nullptr, nullptr},       {"string", "format", nullptr, guard_format},
    {"string", "rep", nullptr, guard_rep},      {"string", "find", nullptr, guard_find},
    {"string", "match", nullptr, guard_match},  {"string", "gmatch", nullptr, guard_match},
    {"string", "gsub", nullptr, guard_gsub},    {"table", "sort", bw_lua_sort, nullptr},
    {"table", "insert", nullptr, guard_insert}, {"table", "remove", nullptr, guard_remove},
    {"table", "concat", nullptr, guard_concat}, {"table", "move", nullptr, guard_move},
};

/* Upvalues: the library's function and its place in `changes`. */
static int call_guarded(lua_State *lua) {
    changes[lua_tointeger(lua, lua_upvalueindex(2))].guard(lua);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void bw_open_library(lua_State *lua) {
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},
                                         {"math", luaopen_math},
                                         {"string", luaopen_string},
                                         {"table", luaopen_table},
                                         {"utf8", luaopen_utf8}};
    for (int i = 0; i < BW_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    for (int i = 0; i < BW_COUNT(withheld); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, withheld[i]);
    }
    for (int i = 0; i < BW_COUNT(changes); i++) {
        lua_getglobal(lua, changes[i].library);
        if (changes[i].guard) {
            lua_getfield(lua, -1, changes[i].name);
            lua_pushinteger(lua, i);
            lua_pushcclosure(lua, call_guarded, 2);
        } else if (changes[i].replacement) {
            lua_pushcfunction(lua, changes[i].replacement);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, changes[i].name);
        lua_pop(lua, 1);
    }
}

bool bw_push_global_hint(lua_State *lua, const char *message) {
    char name[BW_NAME_SIZE];
    const char *complaint = strstr(message, "a nil value (global '");
    if (!complaint || sscanf(complaint, "a nil value (global '%63[^']", name) != 1)
        return false;
    for (int i = 0; i < BW_COUNT(withheld); i++) {
        if (strcmp(name, withheld[i]) == 0) {
            lua_pushfstring(lua, "; %s is not available in scenes", name);
            return true;
        }
    }
    bw_nearest nearest = {.wanted = name};
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            bw_nearest_offer(&nearest, nullptr, lua_tostring(lua, -2));
    lua_pop(lua, 1);
    if (!nearest.name || nearest.distance > (int)strlen(name) / 3)
        return false;
    lua_pushfstring(lua, "; did you mean %s?", nearest.name);
    return true;
}
