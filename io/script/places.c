/* Walking a scene by its keys and list entries. */
#include "io/script/script.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void extend_path(bw_place *place, const char *format, ...) {
    size_t length = strlen(place->path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place->path + length, sizeof place->path - length, format, arguments);
    va_end(arguments);
}

bw_place bw_scene_place(bw_script *script) {
    return (bw_place){.script = script, .kind = BW_KIND_TABLE, .record = &bw_scene_record, .target = &script->scene};
}

const bw_record *bw_place_record(const bw_place *place) {
    if (place->kind == BW_KIND_SHAPE)
        return &bw_shape_records[((const bw_body *)place->target)->shape];
    return place->kind == BW_KIND_TABLE ? place->record : NULL;
}

bw_place bw_key_place(const bw_place *table, const bw_key *key) {
    bw_place place = *table;
    bw_motion motion = bw_place_record(table)->motion;
    place.kind = key->kind;
    place.record = key->record;
    place.target = (char *)table->target + key->offset;
    place.given = key->given ? (bool *)((char *)table->target + key->given) : NULL;
    place.motion = motion == BW_MOTION_INHERITED ? table->motion : motion;
    extend_path(&place, "%s%s", bw_dot_after(table), key->name);
    return place;
}

int bw_place_length(const bw_place *place) {
    const bw_scene *scene = &place->script->scene;
    switch (place->kind) {
    case BW_KIND_EMITTERS:
        return scene->emitter_count;
    case BW_KIND_COLLIDERS:
        return scene->collider_count;
    case BW_KIND_LIGHTS:
        return scene->light_count;
    case BW_KIND_PICTURE_SIZE:
        return 2;
    case BW_KIND_VECTOR:
    case BW_KIND_COLOR:
    case BW_KIND_BACKGROUND:
        return 3;
    default:
        return -1;
    }
}

bw_place bw_entry_place(const bw_place *list, int index) {
    bw_scene *scene = &list->script->scene;
    bw_place place = *list;
    place.kind = BW_KIND_TABLE;
    extend_path(&place, "[%d]", index + 1);
    if (list->kind == BW_KIND_EMITTERS) {
        place.target = &scene->emitters[index];
    } else if (list->kind == BW_KIND_COLLIDERS) {
        place.target = &scene->colliders[index];
    } else if (list->kind == BW_KIND_LIGHTS) {
        place.target = &scene->lights[index];
    } else if (list->kind == BW_KIND_PICTURE_SIZE) {
        place.kind = BW_KIND_INTEGER;
        place.target = (int *)list->target + index;
    } else {
        place.kind = BW_KIND_NUMBER;
        place.target = (double *)list->target + index;
    }
    return place;
}
