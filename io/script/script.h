/* A loaded scene file. The loader runs the file (prelude.c, params.c), reads the table that it returns (read.c),
 * applies the settings (settings.c), makes the geometries (assets.c) and keeps the functions for later (callbacks.c).
 */
#ifndef BW_SCRIPT_H
#define BW_SCRIPT_H

#include "io/script/keys.h"
#include "io/script/schema.h"

enum { BW_MAX_PARAMS = 256 };

typedef enum bw_role {
    BW_ROLE_TIME,     /* a function of time, or keys */
    BW_ROLE_POSITION, /* a function of position */
    BW_ROLE_GEOMETRY  /* what a geometry will be made from */
} bw_role;

/* A Lua value that stands for a value of the scene. */
typedef struct bw_binding {
    struct bw_binding *next;
    char path[BW_NAME_SIZE];
    uint64_t stream; /* of random numbers */
    bw_form form;
    bw_role role;
    bw_kind list; /* the array that the offset counts from: see bw_list_start */
    size_t offset;
    const bw_keys *keys; /* NULL for a function */
    int reference;       /* in the registry */
} bw_binding;

typedef struct bw_asset bw_asset;
typedef struct bw_twins bw_twins;

/* The objects, bindings and strings that this points to live in the Lua state and are freed with it. */
struct bw_script {
    uint64_t fingerprint;
    bw_sandbox sandbox;
    bw_scene scene;
    bw_param params[BW_MAX_PARAMS];
    int param_count;
    bw_binding *bindings, **bindings_end;
    const bw_binding *initial[BW_FIELD_W + 1];
    bw_asset *assets;
    char *folder;    /* that file names are relative to: empty, or ending in a slash */
    bw_twins *twins; /* may be NULL */
    bw_script *next_idle;
    int setting_count;

    /* Only while loading. */
    const char *const *settings;
    const char *applying; /* the setting that an error would be about */
    bool running_file;

    char path[];
};

/* ---- source.c ---- */

typedef struct bw_source {
    char *buffer;     /* the caller frees it, after a failure too */
    const char *text; /* without any byte-order mark or "#!" line */
    size_t length;
} bw_source;

bw_status bw_source_read(const char *path, bw_source *source, bw_error *error);

/* The same whichever line ends the file was saved with. */
uint64_t bw_source_hash(const bw_source *source);

/* ---- script.c ---- */

/* Runs the same text again. The copy has the functions, but no geometries. */
bw_status bw_script_copy(const bw_script *script, const bw_source *source, const char *const *settings,
                         bw_script **copy, bw_error *error);

/* ---- twins.c ---- */

/* While loading. It may take the source's buffer. */
void bw_allow_twins(bw_script *script, bw_source *source);
void bw_release_twins(bw_script *script);

/* The script, or a copy if other threads have it. */
bw_status bw_borrow_twin(bw_script *script, bw_script **twin, bw_error *error);
void bw_return_twin(bw_script *script, bw_script *twin);

/* ---- prelude.c ---- */

/* Defines sphere, keys, param and the rest. */
void bw_open_prelude(lua_State *lua, bw_script *script);

/* ---- params.c ---- */

/* Its upvalue is the script. */
int bw_lua_param(lua_State *lua);

/* The value in "NAME=VALUE" if NAME is `name`, else NULL. */
const char *bw_setting_value(const char *setting, const char *name);

/* ---- places.c ---- */

/* Somewhere in the scene that a Lua value can be read into. */
typedef struct bw_place {
    bw_script *script;
    bw_kind kind;
    const bw_record *record;
    void *target;
    bool *given;  /* may be NULL */
    bw_kind list; /* that it lies in, or BW_KIND_TABLE */
    bw_motion motion;
    char path[BW_NAME_SIZE];
} bw_place;

bw_place bw_scene_place(bw_script *script);

/* What goes between a table's path and its keys. */
static inline const char *bw_dot_after(const bw_place *table) { return table->path[0] ? "." : ""; }

/* The record of a table, wall, shape, force or light; NULL for other places. */
const bw_record *bw_place_record(const bw_place *place);
bw_place bw_key_place(const bw_place *table, const bw_key *key);

/* The entries of a list or vector, from 0. Other places have a length of -1. */
int bw_place_length(const bw_place *place);
bw_place bw_entry_place(const bw_place *list, int index);

/* The emitters, colliders or forces; for any other kind, the scene itself. */
char *bw_list_start(bw_scene *scene, bw_kind list);

/* One of the six that `all` stands for, from 0. */
bw_place bw_side_place(const bw_place *all, int side);
bw_wall *bw_wall_at(const bw_place *wall);

/* ---- read.c ---- */

/* Reads the value on top of the stack, and pops it. */
void bw_read(lua_State *lua, const bw_place *place);

/* Raises for a name that is no key of the table, with the best of its keys and whatever `nearest` has been offered. */
[[noreturn]] void bw_refuse_stray(lua_State *lua, const bw_place *table, bw_nearest *nearest);

/* ---- settings.c ---- */

/* Applies every setting that is not a param. */
void bw_apply_settings(lua_State *lua, bw_script *script);

/* ---- callbacks.c ---- */

/* Pops a function, keys or the source of a geometry, which from now on gives the place its value. */
void bw_bind(lua_State *lua, const bw_place *place, bw_form form);

/* Forgets the bindings of the place and of everything in it. */
void bw_unbind(const bw_place *place);
bool bw_is_bound(const bw_place *place);

/* Gives the scene the callbacks that its bindings need, and marks what they will change. */
void bw_connect_callbacks(bw_script *script);

/* ---- assets.c ---- */

/* Gives each body its geometry, from `earlier` where that has it, and adds them to the fingerprint. */
bw_status bw_make_assets(bw_script *script, const bw_script *earlier, bw_error *error);
void bw_release_assets(bw_script *script);

/* Raises for a geometry that stands still outside the domain. The scene must be valid. */
void bw_refuse_lost_assets(lua_State *lua, bw_script *script);

/* ---- lists.c ---- */

/* Each reads the table on top of the stack, and pushes and returns its positions for bw_geometry_create. */
const float *bw_push_points(lua_State *lua, const char *path, int *count);
const float *bw_push_triangles(lua_State *lua, const char *path, int *count);

#endif
