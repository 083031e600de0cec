/* The limits on a script, and the one protected way into it. */
#include "io/script/sandbox.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HOOK_INSTRUCTIONS = 1000, BYTES_PER_INSTRUCTION = 16, STRING_HEADER_BYTES = 64, PIECE_BYTES = 4096 };

/* ---- Limits ---- */

bw_sandbox *bw_sandbox_of(lua_State *lua) { return *(bw_sandbox **)lua_getextraspace(lua); }

/* The first refusal is final: a script that lived at the limit would make Lua collect at every allocation. */
static bool may_grow(bw_sandbox *sandbox, size_t growth, bool string) {
    if (sandbox->halt)
        return false;
    if (string && growth > ((size_t)BW_STRING_MEGABYTES << 20) + STRING_HEADER_BYTES)
        sandbox->halt = BW_HALT_STRING;
    else if (growth > ((size_t)BW_SCRIPT_MEGABYTES << 20) - sandbox->bytes)
        sandbox->halt = BW_HALT_MEMORY;
    else
        sandbox->spent += (double)growth / BYTES_PER_INSTRUCTION;
    return !sandbox->halt;
}

static void *allocate(void *user, void *block, size_t old_size, size_t size) {
    bw_sandbox *sandbox = user;
    size_t held = block ? old_size : 0; /* for a new block, old_size is the object's type */
    if (size == 0) {
        free(block);
        sandbox->bytes -= held;
        return nullptr;
    }
    if (size > held && !may_grow(sandbox, size - held, !block && old_size == LUA_TSTRING))
        return nullptr;
    void *moved = realloc(block, size);
    if (moved)
        sandbox->bytes = sandbox->bytes - held + size;
    else
        sandbox->halt = BW_HALT_HOST_MEMORY;
    return moved;
}

static bool out_of_time(bw_sandbox *sandbox) {
    struct timespec clock;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (sandbox->deadline == 0)
        sandbox->deadline = now + BW_CALL_SECONDS;
    sandbox->next_look = sandbox->spent + HOOK_INSTRUCTIONS;
    return now > sandbox->deadline;
}

static void note_line(bw_sandbox *sandbox) {
    lua_Debug frame;
    for (int level = 0; sandbox->line <= 0 && lua_getstack(sandbox->lua, level, &frame); level++) {
        lua_getinfo(sandbox->lua, "l", &frame);
        sandbox->line = frame.currentline;
    }
}

void bw_sandbox_spend(lua_State *lua, double instructions) {
    bw_sandbox *sandbox = bw_sandbox_of(lua);
    if (instructions > 0)
        sandbox->spent += instructions;
    if (!sandbox->halt && sandbox->spent > sandbox->allowed)
        sandbox->halt = BW_HALT_INSTRUCTIONS;
    if (!sandbox->halt && sandbox->spent >= sandbox->next_look && out_of_time(sandbox))
        sandbox->halt = BW_HALT_TIME;
    if (sandbox->halt) {
        note_line(sandbox); /* there may be no memory to call the message handler with */
        lua_pushnil(lua);
        lua_error(lua);
    }
}

static void count_instructions(lua_State *lua, lua_Debug *) { bw_sandbox_spend(lua, HOOK_INSTRUCTIONS); }

void bw_sandbox_allow(bw_sandbox *sandbox, int instructions) {
    sandbox->allowed = instructions;
    sandbox->spent = 0;
    sandbox->next_look = HOOK_INSTRUCTIONS;
    sandbox->deadline = 0;
    lua_sethook(sandbox->lua, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
}

/* ---- Errors ---- */

void bw_raise(lua_State *lua, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lua_pushstring(lua, message);
    lua_error(lua);
    unreachable();
}

void bw_explain(bw_error *error, const char *format, ...) {
    size_t length = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    va_end(arguments);
}

/* The message handler: it runs where the error was raised, so it can still see the line. */
static int locate_error(lua_State *lua) {
    bw_sandbox *sandbox = bw_sandbox_of(lua);
    note_line(sandbox);
    if (sandbox->halt)
        return 1;
    if (!lua_isstring(lua, 1))
        lua_pushfstring(lua, "the script raised a %s value as an error", luaL_typename(lua, 1));
    else if (bw_push_global_hint(lua, lua_tostring(lua, 1)))
        lua_concat(lua, 2);
    return 1;
}

static void explain_halt(const bw_sandbox *sandbox, bw_error *error) {
    switch (sandbox->halt) {
    case BW_HALT_INSTRUCTIONS:
        bw_explain(error, "the script passed its limit of %.0f million instructions; is there an endless loop?",
                   sandbox->allowed / 1e6);
        break;
    case BW_HALT_TIME:
        bw_explain(error, "the script passed its time limit of %d seconds", BW_CALL_SECONDS);
        break;
    case BW_HALT_MEMORY:
        bw_explain(error, "the script passed its memory limit of %d MiB", BW_SCRIPT_MEGABYTES);
        break;
    case BW_HALT_STRING:
        bw_explain(error, "the script passed its memory limit of %d MiB for one string", BW_STRING_MEGABYTES);
        break;
    default:
        bw_explain(error, "out of memory");
        break;
    }
}

/* The chunk has an empty name, because Lua would cut a long path short. So its messages start ":line:". */
static bw_status report(const bw_sandbox *sandbox, bw_error *error) {
    bw_status status = sandbox->halt == BW_HALT_HOST_MEMORY ? BW_ERROR_DEVICE : BW_ERROR_INPUT;
    const char *message = sandbox->halt ? "" : lua_tostring(sandbox->lua, -1);
    if (message[0] == ':' && isdigit((unsigned char)message[1]))
        bw_fail(error, status, "%s%s", sandbox->path, message);
    else if (sandbox->line > 0)
        bw_fail(error, status, "%s:%d: %s", sandbox->path, sandbox->line, message);
    else
        bw_fail(error, status, "%s: %s", sandbox->path, message);
    if (sandbox->halt)
        explain_halt(sandbox, error);
    return status;
}

/* ---- Running ---- */

typedef struct task {
    bw_sandbox_job *job;
    void *data;
} task;

static int run_task(lua_State *lua) {
    const task *work = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    work->job(lua, work->data);
    return 0;
}

bw_status bw_sandbox_run(bw_sandbox *sandbox, bw_sandbox_job *job, void *data, bw_error *error) {
    lua_State *lua = sandbox->lua;
    task work = {job, data};
    locale_t outer = uselocale(sandbox->locale);
    sandbox->halt = BW_RUNNING;
    sandbox->line = 0;
    bw_sandbox_allow(sandbox, BW_FILE_INSTRUCTIONS);

    /* These pushes allocate nothing, so they cannot raise. */
    lua_pushcfunction(lua, locate_error);
    lua_pushcfunction(lua, run_task);
    lua_pushlightuserdata(lua, &work);
    bool failed = lua_pcall(lua, 1, 0, 1) != LUA_OK || sandbox->halt;
    bw_status status = failed ? report(sandbox, error) : BW_OK;
    lua_settop(lua, 0);
    uselocale(outer);
    return status;
}

typedef struct unread {
    const char *text;
    size_t length;
} unread;

/* Some texts take quadratic time to compile, so the clock is checked between pieces. */
static const char *next_piece(lua_State *lua, void *data, size_t *size) {
    unread *rest = data;
    const char *piece = rest->text;
    *size = rest->length < PIECE_BYTES ? rest->length : PIECE_BYTES;
    rest->text += *size;
    rest->length -= *size;
    bw_sandbox_spend(lua, HOOK_INSTRUCTIONS);
    return piece;
}

void bw_sandbox_compile(lua_State *lua, const char *text, size_t length) {
    unread rest = {text, length};
    if (lua_load(lua, next_piece, &rest, "=", "t") == LUA_OK)
        return;
    if (lua_isstring(lua, -1) && strstr(lua_tostring(lua, -1), "near '<\\")) {
        lua_pushliteral(lua, "; is there a no-break space, a curly quote or an accent outside a string?");
        lua_concat(lua, 2);
    }
    lua_error(lua);
}

static void open_library(lua_State *lua, void *) { bw_open_library(lua); }

bw_status bw_sandbox_open(bw_sandbox *sandbox, const char *path, int64_t seed, bw_error *error) {
    *sandbox = (bw_sandbox){.path = path, .seed = (uint64_t)seed, .locale = newlocale(LC_ALL_MASK, "C", nullptr)};
    bw_random_restart(sandbox, 0, nullptr, 0);
    sandbox->lua = sandbox->locale ? lua_newstate(allocate, sandbox) : nullptr;
    if (!sandbox->lua) {
        sandbox->halt = BW_HALT_HOST_MEMORY;
        return report(sandbox, error);
    }
    *(bw_sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    return bw_sandbox_run(sandbox, open_library, nullptr, error);
}

void bw_sandbox_close(bw_sandbox *sandbox) {
    if (sandbox->lua)
        lua_close(sandbox->lua);
    if (sandbox->locale)
        freelocale(sandbox->locale);
    *sandbox = (bw_sandbox){0};
}
