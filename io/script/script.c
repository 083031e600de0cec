/* Loads a scene file. */
#include "io/script/script.h"

#include <stdlib.h>
#include <string.h>

typedef struct loading {
    bw_script *script;
    const bw_source *source;
} loading;

static void build_scene(lua_State *lua, void *data) {
    const loading *job = data;
    bw_script *script = job->script;
    bw_open_prelude(lua, script);
    bw_sandbox_compile(lua, job->source->text, job->source->length);
    script->running_file = true;
    lua_call(lua, 0, 1);
    script->running_file = false;
    script->applying = nullptr; /* a param's error may have been caught */
    if (!lua_istable(lua, -1))
        bw_raise(lua, "a scene file must return a table, as in `return { ... }`, but this one returns %s",
                 bw_describe(lua, -1));

    bw_sandbox_allow(&script->sandbox, BW_FILE_INSTRUCTIONS);
    bw_place scene = bw_scene_place(script);
    bw_read(lua, &scene);
    bw_apply_settings(lua, script);
}

/* Builds the scene in a fresh Lua state whose random numbers follow `seed`. */
static bw_status evaluate(bw_script *script, const bw_source *source, int64_t seed, bw_error *error) {
    bw_sandbox_close(&script->sandbox);
    script->scene = bw_default_scene();
    script->param_count = 0;
    script->bindings = nullptr;
    script->bindings_end = &script->bindings;
    BW_TRY(bw_sandbox_open(&script->sandbox, script->path, seed, error));
    bw_status status = bw_sandbox_run(&script->sandbox, build_scene, &(loading){script, source}, error);
    if (status != BW_OK && script->applying)
        bw_explain(error, " (in the setting %s)", script->applying);
    return status;
}

/* The file draws random numbers before it returns its seed. If they followed another seed, it runs again. */
static bw_status evaluate_seeded(bw_script *script, const bw_source *source, bw_error *error) {
    int64_t guess = bw_default_scene().seed;
    BW_TRY(evaluate(script, source, guess, error));
    int64_t seed = script->scene.seed;
    if (seed != guess && script->sandbox.drew_random)
        BW_TRY(evaluate(script, source, seed, error));
    if (script->scene.seed != seed)
        return bw_fail(error, BW_ERROR_INPUT, "%s: seed cannot come from math.random, which follows the seed",
                       script->path);
    script->sandbox.seed = (uint64_t)seed;
    return BW_OK;
}

static void check_scene(lua_State *lua, void *data) {
    bw_script *script = data;
    bw_error error;
    if (bw_scene_check(&script->scene, &error) != BW_OK)
        bw_raise(lua, "%s", error.message);
    bw_refuse_lost_assets(lua, script);
}

static bw_status load(bw_script *script, const bw_script *earlier, const bw_source *source, bw_error *error) {
    script->fingerprint = bw_source_hash(source);
    /* The choice of formats changes no file's contents. */
    const char formats[] = "output.formats=";
    for (int i = 0; i < script->setting_count; i++)
        if (strncmp(script->settings[i], formats, strlen(formats)) != 0)
            script->fingerprint = bw_hash_text(script->fingerprint, script->settings[i]);

    BW_TRY(evaluate_seeded(script, source, error));
    BW_TRY(bw_make_assets(script, earlier, error));
    bw_connect_callbacks(script);
    if (script->scene.animate)
        BW_TRY(script->scene.animate(script, 0, &script->scene, error));
    return bw_sandbox_run(&script->sandbox, check_scene, script, error);
}

bw_status bw_script_load(const char *path, const char *const *settings, int setting_count, bw_script **script,
                         bw_error *error) {
    return bw_script_reload(nullptr, path, settings, setting_count, script, error);
}

static bw_script *create(const char *path, const char *folder, const char *const *settings, int setting_count) {
    size_t folder_length = (size_t)(basename(folder) - folder);
    bw_script *made = calloc(1, sizeof *made + strlen(path) + 1 + folder_length + 1);
    if (!made)
        return nullptr;
    made->folder = memcpy(made->path + strlen(path) + 1, folder, folder_length);
    memcpy(made->path, path, strlen(path) + 1);
    made->settings = settings;
    made->setting_count = setting_count;
    return made;
}

bw_status bw_script_copy(const bw_script *script, const bw_source *source, const char *const *settings,
                         bw_script **copy, bw_error *error) {
    *copy = create(script->path, script->folder, settings, script->setting_count);
    if (!*copy)
        return bw_fail(error, BW_ERROR_DEVICE, "%s: out of memory", script->path);
    bw_status status = evaluate_seeded(*copy, source, error);
    if (status == BW_OK)
        bw_connect_callbacks(*copy);
    else
        bw_script_destroy(*copy);
    return status;
}

bw_status bw_script_reload(const bw_script *earlier, const char *path, const char *const *settings, int setting_count,
                           bw_script **script, bw_error *error) {
    *script = nullptr;
    bw_script *made = create(path, earlier ? earlier->folder : path, settings, setting_count);
    if (!made)
        return bw_fail(error, BW_ERROR_DEVICE, "%s: out of memory", path);
    bw_source source;
    bw_status status = bw_source_read(path, &source, error);
    if (status == BW_OK)
        status = load(made, earlier, &source, error);
    if (status == BW_OK)
        bw_allow_twins(made, &source);
    free(source.buffer);
    if (status == BW_OK)
        *script = made;
    else
        bw_script_destroy(made);
    return status;
}

void bw_script_destroy(bw_script *script) {
    if (!script)
        return;
    bw_sandbox_close(&script->sandbox);
    bw_release_assets(script);
    bw_release_twins(script);
    free(script);
}

const bw_scene *bw_script_scene(const bw_script *script) { return &script->scene; }

const bw_param *bw_script_params(const bw_script *script, int *count) {
    *count = script->param_count;
    return script->params;
}

uint64_t bw_script_fingerprint(const bw_script *script) { return script->fingerprint; }
