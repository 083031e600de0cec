/* Copies of a script in Lua states of their own, so that threads can sample its initial fields side by side. */
#include "io/script/script.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A script that holds more would take too long to run again for every thread. */
enum { LARGEST_SCRIPT = 16 << 20 };

struct bw_twins {
    pthread_mutex_t mutex;
    bw_script *idle; /* the original among them */
    bw_source source;
    char *settings[];
};

void bw_allow_twins(bw_script *script, bw_source *source) {
    if (!script->scene.sample || script->sandbox.bytes > LARGEST_SCRIPT)
        return;
    bw_twins *twins = script->twins = calloc(1, sizeof *twins + script->setting_count * sizeof(char *));
    if (!twins)
        return;
    pthread_mutex_init(&twins->mutex, nullptr);
    twins->idle = script;
    twins->source = *source;
    source->buffer = nullptr;
    bool copied = true;
    for (int k = 0; k < script->setting_count; k++)
        copied = (twins->settings[k] = strdup(script->settings[k])) && copied;
    script->scene.initial.in_parallel = copied;
}

bw_status bw_borrow_twin(bw_script *script, bw_script **twin, bw_error *error) {
    bw_twins *twins = script->twins;
    *twin = script;
    if (!twins)
        return BW_OK;
    pthread_mutex_lock(&twins->mutex);
    *twin = twins->idle;
    twins->idle = *twin ? (*twin)->next_idle : nullptr;
    pthread_mutex_unlock(&twins->mutex);
    return *twin ? BW_OK : bw_script_copy(script, &twins->source, (const char *const *)twins->settings, twin, error);
}

void bw_return_twin(bw_script *script, bw_script *twin) {
    bw_twins *twins = script->twins;
    if (!twins)
        return;
    pthread_mutex_lock(&twins->mutex);
    twin->next_idle = twins->idle;
    twins->idle = twin;
    pthread_mutex_unlock(&twins->mutex);
}

void bw_release_twins(bw_script *script) {
    bw_twins *twins = script->twins;
    if (!twins)
        return;
    for (bw_script *twin = twins->idle, *next; twin; twin = next) {
        next = twin->next_idle;
        if (twin != script)
            bw_script_destroy(twin);
    }
    for (int k = 0; k < script->setting_count; k++)
        free(twins->settings[k]);
    free(twins->source.buffer);
    pthread_mutex_destroy(&twins->mutex);
    free(twins);
}
