/* The geometries of a scene's meshes, volumes and points. They are made last, since a setting may name another file. */
#include "io/geometry/readers.h"
#include "io/script/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A script shares its geometries with those reloaded from it. */
typedef struct shared {
    bw_geometry *geometry;
    int users;
} shared;

struct bw_asset {
    struct bw_asset *next;
    shared *shared;
    const void *table; /* that it was made from; NULL for a file */
};

typedef struct making {
    bw_script *script;
    const bw_script *earlier; /* may be NULL */
    const bw_binding *binding;
    bw_body *body;
    bw_status status;
    bw_error error;
} making;

static shared *find(const bw_script *script, bw_shape shape, const void *table, const char *path) {
    for (const bw_asset *asset = script ? script->assets : nullptr; asset; asset = asset->next) {
        const bw_geometry *geometry = asset->shared->geometry;
        if (geometry->shape == shape && asset->table == table && (table || strcmp(geometry->name, path) == 0))
            return asset->shared;
    }
    return nullptr;
}

/* Lists a geometry, or an empty place for one, as the script's. */
static shared *keep(lua_State *lua, bw_script *script, shared *existing, const void *table) {
    bw_asset *asset = malloc(sizeof *asset);
    shared *kept = asset && !existing ? calloc(1, sizeof *kept) : existing;
    if (!asset || !kept) {
        free(asset);
        bw_sandbox_of(lua)->halt = BW_HALT_HOST_MEMORY;
        bw_raise(lua, "out of memory");
    }
    kept->users++;
    *asset = (bw_asset){script->assets, kept, table};
    script->assets = asset;
    return kept;
}

static shared *from_file(lua_State *lua, making *job) {
    const char *name = lua_tostring(lua, -1);
    const char *path = lua_pushfstring(lua, "%s%s", name[0] == '/' ? "" : job->script->folder, name);
    shared *found = find(job->script, job->body->shape, nullptr, path);
    if (found)
        return found;
    found = find(job->earlier, job->body->shape, nullptr, path);
    found = keep(lua, job->script, found && bw_geometry_is_current(found->geometry) ? found : nullptr, nullptr);
    if (!found->geometry)
        job->status = bw_geometry_load(job->body->shape, path, &found->geometry, &job->error);
    return found;
}

static shared *from_table(lua_State *lua, making *job, const char *path) {
    const void *table = lua_topointer(lua, -1);
    shared *found = find(job->script, job->body->shape, table, "");
    if (found)
        return found;
    int count;
    const float *positions =
        (job->body->shape == BW_SHAPE_MESH ? bw_push_triangles : bw_push_points)(lua, path, &count);
    found = keep(lua, job->script, nullptr, table);
    job->status = bw_geometry_create(job->body->shape, positions, count, &found->geometry, &job->error);
    return found;
}

static void make_geometry(lua_State *lua, void *data) {
    making *job = data;
    const char *key = job->binding->path;
    const char *path = lua_pushlstring(lua, key, (size_t)(strrchr(key, '.') - key));
    bool named = lua_rawgeti(lua, LUA_REGISTRYINDEX, job->binding->reference) == LUA_TSTRING;
    job->body->geometry = (named ? from_file(lua, job) : from_table(lua, job, path))->geometry;
    if (job->status != BW_OK)
        bw_raise(lua, "%s: %s", path, job->error.message);
}

static bw_body *body_of(bw_script *script, const bw_binding *binding) {
    return (bw_body *)(bw_list_start(&script->scene, binding->list) + binding->offset - offsetof(bw_body, geometry));
}

bw_status bw_make_assets(bw_script *script, const bw_script *earlier, bw_error *error) {
    for (const bw_binding *binding = script->bindings; binding; binding = binding->next) {
        if (binding->role != BW_ROLE_GEOMETRY)
            continue;
        making job = {script, earlier, binding, body_of(script, binding), BW_OK, {0}};
        bw_status status = bw_sandbox_run(&script->sandbox, make_geometry, &job, error);
        if (status != BW_OK)
            return error->status = job.status == BW_OK ? status : job.status;
        script->fingerprint = bw_hash(script->fingerprint, job.body->geometry->identity);
    }
    return BW_OK;
}

static bool is_animated(bw_script *script, const bw_body *body) {
    for (const bw_binding *binding = script->bindings; binding; binding = binding->next) {
        uintptr_t target = (uintptr_t)(bw_list_start(&script->scene, binding->list) + binding->offset);
        if (binding->role == BW_ROLE_TIME && target - (uintptr_t)body < sizeof *body)
            return true;
    }
    return body->geometry->frames > 1;
}

void bw_refuse_lost_assets(lua_State *lua, bw_script *script) {
    bw_grid grid = bw_domain_grid(&script->scene.domain);
    for (const bw_binding *binding = script->bindings; binding; binding = binding->next) {
        const bw_body *body = binding->role == BW_ROLE_GEOMETRY ? body_of(script, binding) : nullptr;
        bw_error error;
        if (body && !is_animated(script, body) && bw_check_reach(body, &grid, &error) != BW_OK)
            bw_raise(lua, "%.*s: %s", (int)strcspn(binding->path, "."), binding->path, error.message);
    }
}

void bw_release_assets(bw_script *script) {
    for (bw_asset *asset; (asset = script->assets); free(asset)) {
        script->assets = asset->next;
        if (--asset->shared->users == 0) {
            bw_geometry_destroy(asset->shared->geometry);
            free(asset->shared);
        }
    }
}
