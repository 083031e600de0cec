/* The scene's functions of time and position, behind bw_scene.animate and bw_scene.sample. */
#include "io/script/script.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* ---- Bindings ---- */

static bw_role role_of(const bw_place *place) {
    if (place->kind == BW_KIND_GEOMETRY)
        return BW_ROLE_GEOMETRY;
    return place->motion == BW_MOTION_SPACE ? BW_ROLE_POSITION : BW_ROLE_TIME;
}

void bw_bind(lua_State *lua, const bw_place *place, bw_form form) {
    bw_script *script = place->script;
    const bw_keys *keys = bw_to_keys(lua, -1);
    int reference = luaL_ref(lua, LUA_REGISTRYINDEX);
    bw_binding *binding = lua_newuserdatauv(lua, sizeof *binding, 0);
    luaL_ref(lua, LUA_REGISTRYINDEX);

    const char *base = bw_list_start(&script->scene, place->list);
    *binding = (bw_binding){.stream = bw_hash_text(0, place->path),
                            .form = form,
                            .role = role_of(place),
                            .list = place->list,
                            .offset = (size_t)((const char *)place->target - base),
                            .keys = keys,
                            .reference = reference};
    memcpy(binding->path, place->path, sizeof binding->path);
    *script->bindings_end = binding;
    script->bindings_end = &binding->next;
}

void bw_unbind(const bw_place *place) {
    size_t length = strlen(place->path);
    bw_binding **link = &place->script->bindings;
    while (*link) {
        const char *path = (*link)->path;
        if (strncmp(path, place->path, length) == 0 && (!path[length] || strchr(".[", path[length])))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    place->script->bindings_end = link;
}

bool bw_is_bound(const bw_place *place) {
    for (const bw_binding *binding = place->script->bindings; binding; binding = binding->next)
        if (strcmp(binding->path, place->path) == 0)
            return true;
    return false;
}

static void call(lua_State *lua, const bw_binding *binding, const double *arguments, int count, double *results) {
    bw_sandbox *sandbox = bw_sandbox_of(lua);
    bw_sandbox_allow(sandbox, BW_CALL_INSTRUCTIONS);
    bw_random_restart(sandbox, binding->stream, arguments, count);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->reference);
    for (int i = 0; i < count; i++)
        lua_pushnumber(lua, arguments[i]);
    lua_call(lua, count, 1);
    if (!bw_to_numbers(lua, -1, binding->form, results))
        bw_raise(lua, "the function must return %s, not %s", bw_form_name(binding->form), bw_describe(lua, -1));
    lua_pop(lua, 1);
}

/* ---- Functions of time ---- */

typedef struct animation {
    const bw_binding *binding; /* the one in hand */
    double time;
    bw_scene *scene;
} animation;

static void animate_bindings(lua_State *lua, void *data) {
    animation *job = data;
    for (; job->binding; job->binding = job->binding->next) {
        const bw_binding *binding = job->binding;
        double *target = (double *)(bw_list_start(job->scene, binding->list) + binding->offset);
        if (binding->keys)
            bw_keys_evaluate(binding->keys, job->time, bw_form_width(binding->form), target);
        else if (binding->role == BW_ROLE_TIME)
            call(lua, binding, &job->time, 1, target);
    }
}

static bw_status animate(void *user, double time, bw_scene *scene, bw_error *error) {
    bw_script *script = user;
    const bw_scene *own = &script->scene;
    if (scene->emitter_count < own->emitter_count || scene->collider_count < own->collider_count ||
        scene->force_count < own->force_count)
        return bw_fail(error, BW_ERROR_INPUT, "%s: cannot animate a scene that has lost emitters, colliders or forces",
                       script->path);
    animation job = {script->bindings, time, scene};
    bw_status status = bw_sandbox_run(&script->sandbox, animate_bindings, &job, error);
    if (status != BW_OK && job.binding)
        bw_explain(error, " (in %s at time %g)", job.binding->path, time);
    return status;
}

/* ---- Functions of position ---- */

typedef struct sampling {
    const bw_binding *binding;
    bw_field field;
    double point[3]; /* the one in hand */
    double spacing;
    int count;
    float *values;
} sampling;

static void sample_row(lua_State *lua, void *data) {
    sampling *job = data;
    int component = job->binding->form == BW_FORM_VECTOR ? (int)job->field - BW_FIELD_U : 0;
    double first = job->point[0];
    for (int i = 0; i < job->count; i++) {
        double results[3];
        job->point[0] = first + i * job->spacing;
        call(lua, job->binding, job->point, 3, results);
        double value = results[component];
        if (!(fabs(value) <= FLT_MAX))
            bw_raise(lua, "the function must return finite numbers, not %g", isnan(value) ? NAN : value);
        if ((job->field == BW_FIELD_DENSITY || job->field == BW_FIELD_FUEL) && value < 0)
            bw_raise(lua, "%s must be at least 0, not %g", bw_field_name(job->field), value);
        job->values[i] = (float)value;
    }
}

static bw_status sample(void *user, bw_field field, const double first[3], double spacing, int count, float *values,
                        bw_error *error) {
    bw_script *script = user;
    if ((unsigned)field > BW_FIELD_W || !script->initial[field])
        return bw_fail(error, BW_ERROR_INPUT, "%s: no function gives the initial %s", script->path,
                       bw_field_name(field));
    bw_script *twin;
    BW_TRY(bw_borrow_twin(script, &twin, error));
    sampling job = {twin->initial[field], field, {first[0], first[1], first[2]}, spacing, count, nullptr};
    job.values = values;
    bw_status status = bw_sandbox_run(&twin->sandbox, sample_row, &job, error);
    if (status != BW_OK)
        bw_explain(error, " (in %s at position {%g, %g, %g})", job.binding->path, job.point[0], job.point[1],
                   job.point[2]);
    bw_return_twin(script, twin);
    return status;
}

/* The first or only field that a function of position fills. */
static int first_field(const bw_binding *binding) {
    size_t offset = binding->offset - offsetof(bw_scene, initial);
    if (offset == offsetof(bw_initial, density))
        return BW_FIELD_DENSITY;
    if (offset == offsetof(bw_initial, temperature))
        return BW_FIELD_TEMPERATURE;
    if (offset == offsetof(bw_initial, fuel))
        return BW_FIELD_FUEL;
    return BW_FIELD_U + (int)((offset - offsetof(bw_initial, velocity)) / sizeof(double));
}

/* The simulation must know from the start which colliders will move, and whether there will be fuel. */
static void announce(bw_scene *scene, const bw_binding *binding) {
    if (binding->list == BW_KIND_COLLIDERS && binding->offset % sizeof(bw_collider) < sizeof(bw_body))
        scene->colliders[binding->offset / sizeof(bw_collider)].moves = true;
    if (binding->list == BW_KIND_EMITTERS && binding->offset % sizeof(bw_emitter) == offsetof(bw_emitter, fuel))
        scene->fire.enabled = true;
}

void bw_connect_callbacks(bw_script *script) {
    bw_scene *scene = &script->scene;
    scene->user = script;
    for (const bw_binding *binding = script->bindings; binding; binding = binding->next) {
        if (binding->role == BW_ROLE_TIME) {
            scene->animate = animate;
            announce(scene, binding);
        }
        if (binding->role != BW_ROLE_POSITION)
            continue;
        scene->sample = sample;
        for (int i = 0; i < bw_form_width(binding->form); i++) {
            int field = first_field(binding) + i;
            script->initial[field] = binding;
            scene->initial.varying |= 1U << field;
        }
    }
    scene->fire.enabled = bw_scene_has_fire(scene);
}
