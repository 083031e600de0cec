#include "io/script/values.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* ---- Lua values ---- */

bool bw_is_table(lua_State *lua, int index, const char *tag) {
    if (!lua_istable(lua, index))
        return false;
    if (luaL_getmetafield(lua, index, "__name") == LUA_TNIL)
        return !tag;
    bool same = tag && strcmp(lua_tostring(lua, -1), tag) == 0;
    lua_pop(lua, 1);
    return same;
}

static const char *describe_table(lua_State *lua, int index) {
    lua_Integer length = luaL_len(lua, index);
    if (length == 0)
        return lua_pushliteral(lua, "a table");
    for (int i = 1; i <= length && i <= 3; i++) {
        if (lua_rawgeti(lua, index, i) != LUA_TNUMBER) {
            const char *type = luaL_typename(lua, -1);
            lua_pop(lua, 1);
            return lua_pushfstring(lua, "a list with a %s in it", type);
        }
        lua_pop(lua, 1);
    }
    return lua_pushfstring(lua, "a list of %I", length);
}

const char *bw_describe(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    if (luaL_getmetafield(lua, index, "__name") != LUA_TNIL)
        return lua_tostring(lua, -1);
    switch (lua_type(lua, index)) {
    case LUA_TSTRING:
        return lua_pushfstring(lua, "the string \"%s\"", lua_tostring(lua, index));
    case LUA_TTABLE:
        return describe_table(lua, index);
    case LUA_TFUNCTION:
        return lua_pushliteral(lua, "a function");
    default:
        if (isnan(lua_tonumber(lua, index)))
            return lua_pushliteral(lua, "nan");
        return luaL_tolstring(lua, index, nullptr);
    }
}

void bw_mismatch(lua_State *lua, int index, const char *path, const char *wanted) {
    bw_raise(lua, "%s must be %s, not %s", path, wanted, bw_describe(lua, index));
}

int bw_list_length(lua_State *lua, int index, const char *path) {
    if (!bw_is_table(lua, index, nullptr))
        bw_mismatch(lua, index, path, "a list");
    int length = (int)bw_push_sorted_keys(lua, index);
    for (int i = 1; i <= length; i++) {
        lua_rawgeti(lua, -1, i);
        if (lua_type(lua, -1) == LUA_TSTRING)
            bw_raise(lua, "%s must be a list, but has the key \"%s\"; is a pair of braces missing?", path,
                     lua_tostring(lua, -1));
        if (lua_tointeger(lua, -1) != i)
            bw_raise(lua, "%s must be a list that counts up from 1, but %s[%d] is nil or out of place", path, path, i);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return length;
}

const char *bw_form_name(bw_form form) {
    static const char *const names[] = {"a number", "a list of 3 numbers", "a colour: {r, g, b} or one number"};
    return names[form];
}

bool bw_to_numbers(lua_State *lua, int index, bw_form form, double *numbers) {
    int type = lua_type(lua, index);
    if (type == LUA_TNUMBER && form != BW_FORM_VECTOR) {
        for (int i = 0; i < bw_form_width(form); i++)
            numbers[i] = lua_tonumber(lua, index);
        return true;
    }
    if (type != LUA_TTABLE || form == BW_FORM_NUMBER || lua_rawlen(lua, index) != 3)
        return false;
    index = lua_absindex(lua, index);
    bool numeric = true;
    for (int i = 0; i < 3; i++) {
        numeric &= lua_rawgeti(lua, index, i + 1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(lua, -1);
    }
    lua_pop(lua, 3);
    return numeric;
}

/* ---- The text of settings ---- */

typedef struct span {
    const char *first, *end;
} span;

static span trim(span text) {
    while (text.first < text.end && isspace((unsigned char)text.first[0]))
        text.first++;
    while (text.first < text.end && isspace((unsigned char)text.end[-1]))
        text.end--;
    return text;
}

static bool unwrap(span *text, char open, char close) {
    if (text->end - text->first < 2 || text->first[0] != open || text->end[-1] != close)
        return false;
    *text = trim((span){text->first + 1, text->end - 1});
    return true;
}

static void push_item(lua_State *lua, span text) {
    text = trim(text);
    bool quoted = unwrap(&text, '"', '"') || unwrap(&text, '\'', '\'');
    const char *word = lua_pushlstring(lua, text.first, (size_t)(text.end - text.first));
    if (quoted)
        return;
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        lua_pushboolean(lua, word[0] == 't');
    else if (!lua_stringtonumber(lua, word))
        return;
    lua_remove(lua, -2);
}

static bool has_comma_in_digits(const char *text) {
    for (; text[0] && text[1]; text++)
        if (isdigit((unsigned char)text[0]) && text[1] == ',' && isdigit((unsigned char)text[2]))
            return true;
    return false;
}

void bw_push_parsed(lua_State *lua, const char *text, int count) {
    span rest = trim((span){text, text + strlen(text)});
    if (!unwrap(&rest, '{', '}') && !strchr(text, ',') && count != 0) {
        push_item(lua, rest);
        return;
    }
    lua_newtable(lua);
    int found = 0;
    while (rest.first < rest.end) {
        const char *comma = memchr(rest.first, ',', (size_t)(rest.end - rest.first));
        push_item(lua, (span){rest.first, comma ? comma : rest.end});
        lua_rawseti(lua, -2, ++found);
        rest.first = comma ? comma + 1 : rest.end;
    }
    if (count == 0 || found == count || !has_comma_in_digits(text))
        return;
    if (count == 1)
        bw_raise(lua, "\"%s\" is not one value; if that is a decimal comma, write a point, as in 0.5", text);
    bw_raise(lua, "\"%s\" has %d values where %d belong; write any decimal comma as a point, as in 0.5", text, found,
             count);
}

/* ---- Misspelt names ---- */

static int least(int a, int b) { return a < b ? a : b; }

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Letters added, dropped, changed or swapped with a neighbour, whatever their case. */
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, BW_NAME_SIZE - 1);
    int columns = (int)strnlen(b, BW_NAME_SIZE - 1);
    int edits[BW_NAME_SIZE][BW_NAME_SIZE];
    int best = 0;
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            best = i + j;
            if (i > 0 && j > 0)
                best = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                             edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return best;
}

void bw_nearest_offer(bw_nearest *nearest, const char *table, const char *name) {
    int distance = edit_distance(nearest->wanted, name);
    if (nearest->name && distance > nearest->distance)
        return;
    /* Ties go to the table at hand, then by the alphabet: the order of offers may differ between runs. */
    if (nearest->name && distance == nearest->distance &&
        (table || (!nearest->table && strcmp(name, nearest->name) > 0)))
        return;
    *nearest = (bw_nearest){nearest->wanted, table, name, distance};
}
