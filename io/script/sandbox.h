/* A Lua state for code from strangers: bounded in memory and time, and the same on every run.
 * A function here that takes a lua_State may raise a Lua error, so it runs under bw_sandbox_run. */
#ifndef BW_SANDBOX_H
#define BW_SANDBOX_H

#include "sim/error.h"
#include "sim/hash.h"

#include <lauxlib.h>
#include <locale.h>
#include <lua.h>

enum {
    BW_SCRIPT_MEGABYTES = 256,
    BW_STRING_MEGABYTES = 1,
    BW_SOURCE_MEGABYTES = 16,
    BW_FILE_INSTRUCTIONS = 100000000,
    BW_CALL_INSTRUCTIONS = 10000000,
    BW_CALL_SECONDS = 5 /* of processor time: catches the instructions whose cost has no bound */
};

/* The limit that was passed. Nothing in the script can catch that. */
typedef enum bw_halt {
    BW_RUNNING,
    BW_HALT_INSTRUCTIONS,
    BW_HALT_TIME,
    BW_HALT_MEMORY,
    BW_HALT_STRING,
    BW_HALT_HOST_MEMORY
} bw_halt;

typedef struct bw_sandbox {
    lua_State *lua;
    const char *path; /* starts every message */
    locale_t locale;
    size_t bytes;
    double allowed, spent; /* instructions, in this call */
    double next_look;      /* the clock is read when `spent` passes this */
    double deadline;       /* 0 until the first look */
    bw_halt halt;
    int line; /* of the latest error, or 0 */
    uint64_t seed, random;
    bool drew_random;
} bw_sandbox;

/* The sandbox must not move while open. Close it after a failure too. */
bw_status bw_sandbox_open(bw_sandbox *sandbox, const char *path, int64_t seed, bw_error *error);
void bw_sandbox_close(bw_sandbox *sandbox);
bw_sandbox *bw_sandbox_of(lua_State *lua);

/* Calls `job` in the C locale and turns a Lua error into a message with file and line. */
typedef void bw_sandbox_job(lua_State *lua, void *data);
bw_status bw_sandbox_run(bw_sandbox *sandbox, bw_sandbox_job *job, void *data, bw_error *error);

/* Starts a fresh allowance. */
void bw_sandbox_allow(bw_sandbox *sandbox, int instructions);

/* Counts work done in C against the allowance, and raises if any limit has been passed. */
void bw_sandbox_spend(lua_State *lua, double instructions);

/* Pushes the text as a function. */
void bw_sandbox_compile(lua_State *lua, const char *text, size_t length);

[[noreturn, gnu::format(printf, 2, 3)]] void bw_raise(lua_State *lua, const char *format, ...);

/* Adds to the message that a failed bw_sandbox_run left. */
[[gnu::format(printf, 2, 3)]] void bw_explain(bw_error *error, const char *format, ...);

/* ---- library.c ---- */

/* Defines the safe part of Lua's standard library. */
void bw_open_library(lua_State *lua);

/* Given Lua's complaint about a nil global, pushes why it is nil, and returns whether it did. */
bool bw_push_global_hint(lua_State *lua, const char *message);

/* ---- order.c ---- */

int bw_lua_pairs(lua_State *lua);
int bw_lua_next(lua_State *lua);
int bw_lua_sort(lua_State *lua);

/* Pushes a list of the table's keys, in the order of pairs, and returns its length. */
lua_Integer bw_push_sorted_keys(lua_State *lua, int table);

/* ---- random.c ---- */

int bw_lua_random(lua_State *lua);
int bw_lua_randomseed(lua_State *lua);

/* Makes the coming numbers of math.random depend only on the seed, `stream` and the arguments. */
void bw_random_restart(bw_sandbox *sandbox, uint64_t stream, const double *arguments, int count);

#endif
