/* A math.random that follows the scene's seed. */
#include "io/script/sandbox.h"

#include <string.h>

static uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits;
    number += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &number, sizeof bits);
    return bw_hash(hash, bits);
}

void bw_random_restart(bw_sandbox *sandbox, uint64_t stream, const double *arguments, int count) {
    sandbox->random = bw_hash(bw_mix(sandbox->seed), stream);
    for (int i = 0; i < count; i++)
        sandbox->random = hash_number(sandbox->random, arguments[i]);
}

static uint64_t draw(bw_sandbox *sandbox) {
    sandbox->drew_random = true;
    sandbox->random += BW_GOLDEN_GAMMA;
    return bw_mix(sandbox->random);
}

int bw_lua_random(lua_State *lua) {
    uint64_t bits = draw(bw_sandbox_of(lua));
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, (double)(bits >> 11) * 0x1p-53);
        return 1;
    }
    luaL_argcheck(lua, count <= 2, 3, "too many arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count);
    if (count == 2 || high != 0) { /* math.random(0) is any integer */
        luaL_argcheck(lua, low <= high, count, "interval is empty");
        uint64_t span = (uint64_t)high - (uint64_t)low + 1;
        bits = (uint64_t)low + (span ? bits % span : bits);
    }
    lua_pushinteger(lua, (lua_Integer)bits);
    return 1;
}

int bw_lua_randomseed(lua_State *lua) {
    if (!lua_isnoneornil(lua, 1)) {
        double arguments[] = {luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 0)};
        bw_random_restart(bw_sandbox_of(lua), 0, arguments, BW_COUNT(arguments));
    }
    return 0;
}
