/* Walking a scene by its keys and list entries. */
#include "io/script/script.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

[[gnu::format(printf, 2, 3)]] static void extend_path(bw_place *place, const char *format, ...) {
    size_t length = strlen(place->path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place->path + length, sizeof place->path - length, format, arguments);
    va_end(arguments);
}

bw_place bw_scene_place(bw_script *script) {
    return (bw_place){.script = script,
                      .kind = BW_KIND_TABLE,
                      .record = &bw_scene_record,
                      .target = &script->scene,
                      .list = BW_KIND_TABLE};
}

const bw_record *bw_place_record(const bw_place *place) {
    switch (place->kind) {
    case BW_KIND_SHAPE:
        return &bw_shape_records[((const bw_body *)place->target)->shape];
    case BW_KIND_FORCE:
        return &bw_force_records[((const bw_force *)place->target)->type];
    case BW_KIND_LIGHT:
        return &bw_light_records[((const bw_light *)place->target)->type];
    case BW_KIND_TABLE:
    case BW_KIND_WALL:
        return place->record;
    default:
        return nullptr;
    }
}

bw_place bw_key_place(const bw_place *table, const bw_key *key) {
    bw_place place = *table;
    bw_motion motion = key->motion == BW_MOTION_INHERITED ? bw_place_record(table)->motion : key->motion;
    place.kind = key->kind;
    place.record = key->record;
    place.target = (char *)table->target + key->offset;
    place.given = key->given ? (bool *)((char *)table->target + key->given) : nullptr;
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
    case BW_KIND_FORCES:
        return scene->force_count;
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
    place.list = list->record ? list->kind : list->list;
    extend_path(&place, "[%d]", index + 1);
    if (list->kind == BW_KIND_EMITTERS) {
        place.target = &scene->emitters[index];
    } else if (list->kind == BW_KIND_COLLIDERS) {
        place.target = &scene->colliders[index];
    } else if (list->kind == BW_KIND_FORCES) {
        place.kind = BW_KIND_FORCE;
        place.target = &scene->forces[index];
    } else if (list->kind == BW_KIND_LIGHTS) {
        place.kind = BW_KIND_LIGHT;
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

char *bw_list_start(bw_scene *scene, bw_kind list) {
    switch (list) {
    case BW_KIND_EMITTERS:
        return (char *)scene->emitters;
    case BW_KIND_COLLIDERS:
        return (char *)scene->colliders;
    case BW_KIND_FORCES:
        return (char *)scene->forces;
    default:
        return (char *)scene;
    }
}

bw_place bw_side_place(const bw_place *all, int side) {
    bw_place scene = bw_scene_place(all->script);
    bw_place domain = bw_key_place(&scene, bw_find_key(scene.record, "domain"));
    bw_place walls = bw_key_place(&domain, bw_find_key(domain.record, "walls"));
    return bw_key_place(&walls, bw_find_key(walls.record, "left") + side);
}

bw_wall *bw_wall_at(const bw_place *wall) {
    bw_domain *domain = &wall->script->scene.domain;
    return &domain->walls[(bw_wall_surface *)wall->target - domain->surfaces];
}
