#include "variants.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bw_status too_many(bw_error *error) {
    return fail(error, BW_ERROR_INPUT, "a sweep may have at most %d variants", MAX_VARIANTS);
}

/* Such as 1-100. */
static bool is_range(const char *text, const char *end, long *first, long *last) {
    char *dash = nullptr, *after = nullptr;
    *first = strtol(text, &dash, 10);
    if (!isdigit((unsigned char)*text) || *dash != '-' || !isdigit((unsigned char)dash[1]))
        return false;
    *last = strtol(dash + 1, &after, 10);
    return after == end && *last >= *first;
}

/* Commas in braces belong to the value. */
static const char *end_of_value(const char *text) {
    for (int depth = 0; *text && (*text != ',' || depth > 0); text++)
        depth += (*text == '{') - (*text == '}');
    return text;
}

static bw_status parse_axis(const char *text, Settings *axis, bw_error *error) {
    int name = (int)strcspn(text, "=") + 1;
    for (const char *value = text + name, *end = value; *end || axis->count == 0; value = end + 1) {
        long first, last;
        end = end_of_value(value);
        if (end == value)
            return fail(error, BW_ERROR_INPUT, "--vary %s has an empty value", text);
        bool counts = is_range(value, end, &first, &last);
        if (axis->count >= MAX_VARIANTS || (counts && last - first >= MAX_VARIANTS))
            return too_many(error);
        for (long k = 0; counts && k <= last - first; k++)
            TRY(settings_add(axis, error, "%.*s%ld", name, text, first + k));
        if (!counts)
            TRY(settings_add(axis, error, "%.*s%.*s", name, text, (int)(end - value), value));
    }
    for (int k = 0; k < axis->count; k++)
        for (int other = 0; other < k; other++)
            if (strcmp(axis->items[k], axis->items[other]) == 0)
                return fail(error, BW_ERROR_INPUT, "--vary gives %s twice", axis->items[k]);
    return BW_OK;
}

bw_status variants_parse(const Settings *varied, Variants *variants, bw_error *error) {
    *variants = (Variants){.count = 1};
    if (varied->count < 1 || varied->count > MAX_VARIED)
        return fail(error, BW_ERROR_INPUT, "a sweep needs --vary NAME=A,B,C from 1 to %d times", MAX_VARIED);
    for (int k = 0; k < varied->count; k++) {
        size_t name = strcspn(varied->items[k], "=");
        for (int other = 0; other < k; other++)
            if (strncmp(varied->items[k], varied->items[other], name + 1) == 0)
                return fail(error, BW_ERROR_INPUT, "--vary names %.*s twice", (int)name, varied->items[k]);
        TRY(parse_axis(varied->items[k], &variants->axes[variants->axis_count++], error));
        variants->count *= variants->axes[k].count;
        if (variants->count > MAX_VARIANTS)
            return too_many(error);
    }
    return BW_OK;
}

void variants_free(Variants *variants) {
    for (int k = 0; k < variants->axis_count; k++)
        settings_clear(&variants->axes[k]);
}

const char *variant_setting(const Variants *variants, int index, int axis) {
    for (int k = variants->axis_count - 1; k > axis; k--)
        index /= variants->axes[k].count;
    return variants->axes[axis].items[index % variants->axes[axis].count];
}

/* Other bytes than plain ones are spelt as in a URL. A name too long for that ends in a hash (FNV-1a). */
FolderName variant_folder(const Variants *variants, int index) {
    FolderName name = {""};
    const size_t room = sizeof name.text - 24;
    size_t length = 0;
    uint64_t hash = 0xcbf29ce484222325U;
    for (int axis = 0; axis < variants->axis_count; axis++) {
        const char *setting = variant_setting(variants, index, axis);
        for (size_t k = 0, size = strlen(setting); k <= size; k++) {
            unsigned char byte = (unsigned char)setting[k];
            hash = (hash ^ byte) * 0x100000001b3U;
            bool is_plain = byte == 0 || isalnum(byte) || (strchr("=._-+", byte) && length > 0);
            if (length < room && (byte != 0 || axis + 1 < variants->axis_count))
                length += snprintf(name.text + length, 4, is_plain ? "%c" : "%%%02X", byte ? byte : ',');
        }
    }
    if (length >= room)
        snprintf(name.text + length, sizeof name.text - length, "~%016" PRIx64, hash);
    return name;
}
