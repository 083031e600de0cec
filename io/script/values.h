/* Taking Lua values apart, and saying what is wrong with them. */
#ifndef BW_VALUES_H
#define BW_VALUES_H

#include "io/script/sandbox.h"

enum { BW_NAME_SIZE = 64 }; /* holds any path in a scene */

/* A tag is a metatable that marks what a constructor returns, named as messages spell it. */
#define BW_TAG_KEYS "keys{...}"

/* Whether the value is a table with this tag or, given NULL, with none. */
bool bw_is_table(lua_State *lua, int index, const char *tag);

/* Pushes and returns a few words for the value: 3, "abc", a list of 2 values. */
const char *bw_describe(lua_State *lua, int index);

/* Raises "<path> must be <wanted>, not <the value>". */
[[noreturn]] void bw_mismatch(lua_State *lua, int index, const char *path, const char *wanted);

/* The length of a table that has the keys 1 to n and no others. Any other value raises. */
int bw_list_length(lua_State *lua, int index, const char *path);

typedef enum bw_form {
    BW_FORM_NUMBER,
    BW_FORM_VECTOR, /* a list of three numbers */
    BW_FORM_COLOR   /* a vector, or one number for grey */
} bw_form;

static inline int bw_form_width(bw_form form) { return form == BW_FORM_NUMBER ? 1 : 3; }
const char *bw_form_name(bw_form form);

/* Fills bw_form_width(form) numbers, and returns whether the value had that form. */
bool bw_to_numbers(lua_State *lua, int index, bw_form form, double *numbers);

/* Pushes the text of a setting as a number, boolean, string or list of them. `count` is how many values belong
 * there; 0 makes a list of any length. */
void bw_push_parsed(lua_State *lua, const char *text, int count);

/* The search for the valid name that a misspelt one is nearest to. */
typedef struct bw_nearest {
    const char *wanted;
    const char *table, *name; /* the best so far, and the table that it is in if that is another one */
    int distance;
} bw_nearest;

void bw_nearest_offer(bw_nearest *nearest, const char *table, const char *name);

#endif
