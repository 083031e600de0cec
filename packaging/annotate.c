/* Prints the scene's keys and their defaults as annotations for the Lua language server. */
#include <math.h>
#include <stdio.h>

#include "io/script/schema.h"

static const char *const types[] = {
    [BW_KIND_NUMBER] = "number",
    [BW_KIND_VECTOR] = "billow.vector",
    [BW_KIND_COLOR] = "number|billow.vector",
    [BW_KIND_BACKGROUND] = "\"transparent\"|number|billow.vector",
    [BW_KIND_INTEGER] = "integer",
    [BW_KIND_SEED] = "integer",
    [BW_KIND_BOOLEAN] = "boolean",
    [BW_KIND_PICTURE_SIZE] = "integer[]",
    [BW_KIND_WALL] = "billow.side",
    [BW_KIND_ALL_WALLS] = "billow.side",
    [BW_KIND_FORMATS] = "string[]",
    [BW_KIND_FIELDS] = "string[]",
    [BW_KIND_GEOMETRY] = "string|table",
    [BW_KIND_SHAPE] = "billow.shape",
    [BW_KIND_EMITTERS] = "billow.emitters[]",
    [BW_KIND_COLLIDERS] = "billow.colliders[]",
    [BW_KIND_FORCES] = "billow.force[]",
    [BW_KIND_LIGHTS] = "billow.light[]",
};

static void print_default(const bw_key *key, const char *defaults) {
    if (!defaults || (key->given && !*(const bool *)(defaults + key->given)))
        return;
    const void *value = defaults + key->offset;
    const double *v = value;
    if (key->kind == BW_KIND_NUMBER && isfinite(*v))
        printf(" default %g", *v);
    else if (key->kind <= BW_KIND_BACKGROUND && key->kind != BW_KIND_NUMBER)
        printf(" default {%g, %g, %g}", v[0], v[1], v[2]);
    else if (key->kind == BW_KIND_INTEGER)
        printf(" default %d", *(const int *)value);
    else if (key->kind == BW_KIND_BOOLEAN)
        printf(" default %s", *(const bool *)value ? "true" : "false");
}

static void print_class(const char *name, const bw_record *record, const void *defaults) {
    printf("\n---@class (exact) billow.%s\n", name);
    for (const bw_key *key = record->keys; key->name; key++) {
        bool varies =
            key->kind <= BW_KIND_BACKGROUND && key->motion != BW_MOTION_NONE && record->motion != BW_MOTION_NONE;
        printf("---@field %s? %s%s%s", key->name, key->kind == BW_KIND_TABLE ? "billow." : types[key->kind],
               key->kind == BW_KIND_TABLE ? key->name : "", varies ? "|function" : "");
        print_default(key, defaults);
        printf("\n");
    }
    for (const bw_key *key = record->keys; key->name; key++) {
        if (key->kind == BW_KIND_TABLE)
            print_class(key->name, key->record, defaults ? (const char *)defaults + key->offset : nullptr);
        if (key->kind == BW_KIND_ALL_WALLS)
            print_class("wall", key->record, nullptr);
    }
}

static void print_constructor(const bw_record *record, const char *result, const void *defaults) {
    print_class(record->name, record, defaults);
    printf("\n---@param settings? billow.%s\n---@return billow.%s\nfunction %s(settings) end\n", record->name, result,
           record->name);
}

static void print_shape(const bw_record *record) {
    printf("\n---Takes %s\n", record->usage);
    for (const bw_key *key = record->keys; key->name; key++)
        printf("---@param %s %s%s\n", key->name, types[key->kind], key->kind == BW_KIND_GEOMETRY ? "" : "|function");
    printf("---@return billow.shape\nfunction %s(", record->name);
    for (const bw_key *key = record->keys; key->name; key++)
        printf("%s%s", key == record->keys ? "" : ", ", key->name);
    printf(") end\n");
}

int main(void) {
    printf("---@meta\n\n"
           "---@alias billow.vector (number|function)[]\n"
           "---@alias billow.side \"open\"|\"slip\"|\"stick\"|\"periodic\"|billow.wall\n"
           "---@class billow.shape\n---@class billow.force\n---@class billow.light\n\n"
           "---Its default, or the value of --set name=VALUE.\n"
           "---@generic T\n---@param name string\n---@param default T\n"
           "---@param range? { min?: number, max?: number }\n---@return T\n"
           "function param(name, default, range) end\n\n"
           "---Linear between its {time, value} pairs, and held at the ends.\n"
           "---@param pairs table[]\n---@return function\nfunction keys(pairs) end\n");
    bw_scene scene = bw_default_scene();
    bw_emitter emitter = bw_default_emitter();
    bw_collider collider = bw_default_collider();
    print_class("scene", &bw_scene_record, &scene);
    print_class("emitters", bw_find_key(&bw_scene_record, "emitters")->record, &emitter);
    print_class("colliders", bw_find_key(&bw_scene_record, "colliders")->record, &collider);
    for (bw_force_type type = 0; type < BW_FORCE_COUNT; type++) {
        bw_force force = bw_default_force(type);
        print_constructor(&bw_force_records[type], "force", &force);
    }
    for (bw_light_type type = 0; type < BW_LIGHT_COUNT; type++) {
        bw_light light = bw_default_light(type);
        print_constructor(&bw_light_records[type], "light", &light);
    }
    for (bw_shape shape = 0; shape < BW_SHAPE_COUNT; shape++)
        print_shape(&bw_shape_records[shape]);
    return fflush(stdout) != 0;
}
