/* keys{ {time, value}, ... }: a value that is linear between the keys and held at the ends. */
#ifndef BW_KEYS_H
#define BW_KEYS_H

#include "io/script/values.h"

typedef struct bw_keys {
    bool vectors; /* else numbers, each stored three times so that it also serves as a grey */
    int count;
    struct bw_keyframe {
        double time, value[3];
    } frames[];
} bw_keys;

int bw_lua_keys(lua_State *lua);

/* NULL if the value is something else. */
const bw_keys *bw_to_keys(lua_State *lua, int index);

/* Writes the first `width` components. */
void bw_keys_evaluate(const bw_keys *keys, double time, int width, double *values);

#endif
