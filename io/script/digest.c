#include "io/script/digest.h"

#include "io/script/script.h"
#include "sim/sim.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES_A_FRAME = 4, MOST_SAMPLES = 2048, MOST_VALUES = 50000000, LATTICE = 32 };

/* Numbers that may be animated. */
typedef struct Leaf {
    const char *path; /* the digest's own key */
    const double *values;
    int count;
    uint64_t first, hash;
    bool varies;
} Leaf;

typedef struct Digest {
    json_t *object;
    Leaf *leaves;
    int count;
    bool failed;
} Digest;

static void put(Digest *d, const char *path, json_t *value) {
    d->failed |= json_object_set_new(d->object, path, value) != 0;
}

static json_t *hashed(const char *what, uint64_t hash) { return json_sprintf("%s %016" PRIx64, what, hash); }

static uint64_t hash_of(const double *values, int count) {
    uint64_t hash = 0, bits;
    for (int k = 0; k < count; k++) {
        memcpy(&bits, &(double){values[k] + 0.0}, sizeof bits);
        hash = bw_hash(hash, bits);
    }
    return hash;
}

static void put_numbers(Digest *d, const char *path, const double *v, int count) {
    put(d, path,
        count == 3     ? json_pack("[fff]", v[0], v[1], v[2])
        : isfinite(*v) ? json_real(*v)
                       : json_string("never"));
    Leaf *leaves = d->failed         ? nullptr
                   : d->count % 1024 ? d->leaves
                                     : reallocarray(d->leaves, d->count + 1024, sizeof *leaves);
    d->failed |= !leaves;
    if (leaves) {
        d->leaves = leaves;
        path = json_object_iter_key(json_object_iter_at(d->object, path));
        leaves[d->count++] = (Leaf){path, v, count, .first = hash_of(v, count)};
    }
}

static void put_value(Digest *d, const bw_place *place) {
    const bw_record *record = bw_place_record(place);
    const int *integers = place->target;
    if (place->kind == BW_KIND_BACKGROUND && place->script->scene.look.transparent)
        put(d, place->path, json_string("transparent"));
    else if (place->kind <= BW_KIND_BACKGROUND)
        put_numbers(d, place->path, place->target, place->kind == BW_KIND_NUMBER ? 1 : 3);
    else if (place->kind == BW_KIND_INTEGER || place->kind == BW_KIND_SEED)
        put(d, place->path, json_integer(place->kind == BW_KIND_SEED ? *(int64_t *)place->target : *integers));
    else if (place->kind == BW_KIND_BOOLEAN)
        put(d, place->path, json_boolean(*(bool *)place->target));
    else if (place->kind == BW_KIND_PICTURE_SIZE)
        put(d, place->path, json_pack("[ii]", integers[0], integers[1]));
    else if (place->kind == BW_KIND_WALL)
        put(d, place->path, json_string(bw_wall_names[*bw_wall_at(place)]));
    else if (place->kind == BW_KIND_GEOMETRY)
        put(d, place->path, hashed("the geometry", (*(bw_geometry **)place->target)->identity));
    else if (place->kind > BW_KIND_TABLE)
        put(d, place->path, json_sprintf("a list of %d", bw_place_length(place)));
    else if (record && (record->name || place->given))
        put(d, place->path, json_string(record->name ? record->name : "on"));
}

static void walk(Digest *d, const bw_place *place) {
    if (place->given && !*place->given) {
        put(d, place->path, json_string("not set"));
        return;
    }
    put_value(d, place);
    const bw_record *record = bw_place_record(place);
    for (const bw_key *key = record ? record->keys : nullptr; key && key->name; key++) {
        bw_place member = bw_key_place(place, key);
        walk(d, &member);
    }
    for (int k = 0; place->kind > BW_KIND_TABLE && k < bw_place_length(place); k++) {
        bw_place entry = bw_entry_place(place, k);
        walk(d, &entry);
    }
}

/* A function that fails later is the run's to report, when it gets there. */
static void follow_animation(Digest *d, bw_scene *scene, int last_frame) {
    double end = scene->time.preroll + scene->time.speed * last_frame / scene->time.fps;
    int samples = (int)fmin(SAMPLES_A_FRAME * (last_frame + 1.0), fmin(MOST_SAMPLES, 1.0 * MOST_VALUES / d->count));
    for (int k = 1; k <= samples && scene->animate(scene->user, end * k / samples, scene, &(bw_error){0}) == BW_OK; k++)
        for (Leaf *leaf = d->leaves; leaf < d->leaves + d->count; leaf++) {
            uint64_t now = hash_of(leaf->values, leaf->count);
            leaf->varies |= now != leaf->first;
            leaf->hash = bw_hash(leaf->hash, now);
        }
    for (const Leaf *leaf = d->leaves; leaf < d->leaves + d->count; leaf++)
        if (leaf->varies)
            put(d, leaf->path, hashed("the animation", leaf->hash + leaf->first));
}

static void sample_initial(Digest *d, const bw_scene *scene) {
    static const char *const paths[] = {"initial.density", "initial.temperature", "initial.fuel", "initial.velocity"};
    bw_grid grid = bw_domain_grid(&scene->domain);
    double spacing[3];
    for (int axis = 0; axis < 3; axis++)
        spacing[axis] = grid.cells[axis] * grid.cell_size / LATTICE;
    uint64_t hash = 0;
    for (bw_field field = 0; field <= BW_FIELD_W; field++) {
        if (!(scene->initial.varying >> field & 1))
            continue;
        hash = field > BW_FIELD_U ? hash : 0;
        for (int row = 0; row < LATTICE * LATTICE; row++) {
            const int at[3] = {0, row % LATTICE, row / LATTICE};
            double first[3];
            float values[LATTICE] = {0};
            for (int axis = 0; axis < 3; axis++)
                first[axis] = grid.origin[axis] + (at[axis] + 0.5) * spacing[axis];
            scene->sample(scene->user, field, first, spacing[0], LATTICE, values, &(bw_error){0});
            for (int k = 0; k < LATTICE; k++)
                hash = bw_hash(hash, hash_of(&(double){values[k]}, 1));
        }
        put(d, paths[field < BW_FIELD_U ? field : BW_FIELD_U], hashed("the function", hash));
    }
}

json_t *bw_digest_make(const bw_scene *scene, int last_frame) {
    Digest d = {.object = json_object()};
    bw_script *holder = calloc(1, sizeof *holder);
    d.failed = !holder || !bw_scene_copy(scene, &holder->scene);
    if (!d.failed) {
        bw_scene *own = &holder->scene;
        if (own->animate)
            own->animate(own->user, 0, own, &(bw_error){0});
        own->fire.enabled = bw_scene_has_fire(own);
        bw_place top = bw_scene_place(holder);
        walk(&d, &top);
        if (own->animate && !d.failed)
            follow_animation(&d, own, last_frame);
        sample_initial(&d, own);
    }
    if (holder)
        bw_scene_release(&holder->scene);
    free(holder);
    free(d.leaves);
    if (d.failed)
        json_decref(d.object);
    return d.failed ? nullptr : d.object;
}

static bool starts(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* The formats that a setting changes without changing the physics, or 0. */
static unsigned formats_of(const char *path) {
    const char *last = strchrnul(path, '.');
    if (starts(path, "output.vdb") || starts(path, "output.flipbook"))
        return starts(path, "output.vdb") ? BW_FORMAT_VDB : BW_FORMAT_FLIPBOOK;
    bool shows = starts(path, "camera") || starts(path, "lights") || starts(path, "look") || starts(path, "output") ||
                 (starts(path, "colliders") && (strcmp(last, ".color") == 0 || strcmp(last, ".visible") == 0));
    return shows ? BW_FORMAT_PICTURES : 0;
}

static void put_in_words(const json_t *value, char *text, size_t size) {
    size_t length = json_dumpb(value, text, size - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    text[length < size ? length : 0] = '\0';
    if (json_is_string(value))
        snprintf(text, size, "%s", json_string_value(value));
}

bw_changes bw_digest_compare(const json_t *before, const json_t *now) {
    bw_changes changes = {0};
    const char *path;
    json_t *value;
    json_object_foreach((json_t *)now, path, value) {
        const json_t *old = json_object_get(before, path);
        if (changes.physics || !old || json_equal(old, value) || strcmp(path, "time.frames") == 0)
            continue;
        char was[128], is[128];
        put_in_words(old, was, sizeof was);
        put_in_words(value, is, sizeof is);
        changes.physics = formats_of(path) == 0;
        if (changes.physics || !changes.formats)
            snprintf(changes.first, sizeof changes.first, "%s was %s, and is now %s", path, was, is);
        changes.formats |= formats_of(path);
    }
    return changes;
}
