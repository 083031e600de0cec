/* pairs, next and table.sort in an order that is the same on every run. Lua's own depend on addresses and the
 * clock. */
#include "io/script/sandbox.h"

enum { COMPARISON_INSTRUCTIONS = 3 };

/* Whether the value at index `a` goes before that at `b`. Both are absolute. */
typedef bool before_fn(lua_State *lua, int a, int b);

/* ---- A stable merge sort of Lua lists ---- */

static void merge(lua_State *lua, int from, int to, const lua_Integer bounds[3], before_fn *before) {
    lua_Integer left = bounds[0];
    lua_Integer right = bounds[1];
    int top = lua_gettop(lua);
    for (lua_Integer out = bounds[0]; out < bounds[2]; out++) {
        bw_sandbox_spend(lua, COMPARISON_INSTRUCTIONS);
        lua_rawgeti(lua, from, left);
        lua_rawgeti(lua, from, right);
        if (left == bounds[1] || (right < bounds[2] && before(lua, top + 2, top + 1))) {
            right++;
        } else {
            lua_pop(lua, 1);
            left++;
        }
        lua_rawseti(lua, to, out);
        lua_settop(lua, top);
    }
}

static lua_Integer smaller(lua_Integer a, lua_Integer b) { return a < b ? a : b; }

static void sort_list(lua_State *lua, int list, lua_Integer count, before_fn *before) {
    bw_sandbox_spend(lua, (double)count); /* also keeps the count within an int */
    lua_createtable(lua, (int)count, 0);
    int from = list;
    int to = lua_gettop(lua);
    /* A last pass that is wider than the list copies it back. */
    for (lua_Integer width = 1; width < count || from != list; width *= 2) {
        for (lua_Integer first = 1; first <= count; first += 2 * width) {
            lua_Integer bounds[3] = {first, smaller(first + width, count + 1), smaller(first + 2 * width, count + 1)};
            merge(lua, from, to, bounds, before);
        }
        int sorted = to;
        to = from;
        from = sorted;
    }
    lua_pop(lua, 1);
}

static bool value_before(lua_State *lua, int a, int b) {
    if (lua_isnil(lua, 2))
        return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return before;
}

int bw_lua_sort(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2))
        luaL_checktype(lua, 2, LUA_TFUNCTION);
    sort_list(lua, 1, luaL_len(lua, 1), value_before);
    return 0;
}

/* ---- Keys: numbers, then strings, then false and true ---- */

static int key_rank(lua_State *lua, int key) {
    switch (lua_type(lua, key)) {
    case LUA_TNUMBER:
        return 0;
    case LUA_TSTRING:
        return 1;
    case LUA_TBOOLEAN:
        return 2 + lua_toboolean(lua, key);
    default:
        bw_raise(lua, "a table with %s keys has no fixed order; use numbers or strings as keys",
                 luaL_typename(lua, key));
    }
}

static bool key_before(lua_State *lua, int a, int b) {
    int rank = key_rank(lua, a);
    int other = key_rank(lua, b);
    return rank != other || lua_isboolean(lua, a) ? rank < other : lua_compare(lua, a, b, LUA_OPLT);
}

lua_Integer bw_push_sorted_keys(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    lua_newtable(lua);
    int keys = lua_gettop(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, keys, ++count);
    }
    sort_list(lua, keys, count, key_before);
    return count;
}

/* Upvalues: the table, its sorted keys and how many have been visited. */
static int visit_key(lua_State *lua) {
    lua_Integer visited = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++visited) != LUA_TNIL) {
        lua_pushinteger(lua, visited);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(lua, 2); /* removed since the loop began */
    }
    return 1;
}

int bw_lua_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    bw_push_sorted_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, visit_key, 3);
    return 1;
}

int bw_lua_next(lua_State *lua) {
    enum { TABLE = 1, PREVIOUS, BEST, KEY };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, PREVIOUS);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        bw_sandbox_spend(lua, COMPARISON_INSTRUCTIONS);
        if ((lua_isnil(lua, PREVIOUS) || key_before(lua, PREVIOUS, KEY)) &&
            (lua_isnil(lua, BEST) || key_before(lua, KEY, BEST)))
            lua_copy(lua, KEY, BEST);
    }
    if (lua_isnil(lua, BEST))
        return 1;
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return 2;
}
