#include "io/output/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

json_t *bw_json_text(const char *bytes) {
    json_t *string = json_string(bytes);
    char *converted = string ? nullptr : malloc(2 * strlen(bytes) + 1);
    if (!converted)
        return string;
    size_t size = 0;
    for (const unsigned char *byte = (const unsigned char *)bytes; *byte; byte++) {
        if (*byte >= 0x80)
            converted[size++] = (char)(0xC0 | *byte >> 6);
        converted[size++] = (char)(*byte >= 0x80 ? *byte & 0xBF : *byte);
    }
    string = json_stringn(converted, size);
    free(converted);
    return string;
}

json_t *bw_json_unless(bool failed, json_t *value) {
    if (!failed)
        return value;
    json_decref(value);
    return nullptr;
}

bool bw_json_set(json_t *object, const char *name, json_t *value) {
    json_t *key = bw_json_text(name);
    bool set = json_object_set_new(object, json_string_value(key), value) == 0;
    json_decref(key);
    return set;
}

bw_status bw_json_write(const bw_folder *folder, const char *name, json_t *value, bw_error *error) {
    char *text = json_dumps(value, JSON_INDENT(2));
    json_decref(value);
    bw_status status = text ? bw_folder_write(folder, name, (bw_bytes[]){{text, strlen(text)}, {"\n", 1}}, 2, error)
                            : bw_folder_fail(folder, "write", name, ENOMEM, error);
    free(text);
    return status;
}

bw_status bw_json_read(const bw_folder *folder, const char *name, bool *exists, json_t **value, bw_error *error) {
    FILE *file = bw_folder_stream(folder, name, O_RDONLY, "r");
    *exists = file;
    *value = nullptr;
    if (!file)
        return errno == ENOENT ? BW_OK : bw_folder_fail(folder, "read", name, errno, error);
    *value = json_loadf(file, 0, nullptr);
    fclose(file);
    return BW_OK;
}
