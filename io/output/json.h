/* Jansson's functions accept NULL and fail, so running out of memory shows as a NULL result at the top. */
#ifndef BW_JSON_H
#define BW_JSON_H

#include "io/output/folder.h"

#include <jansson.h>

/* JSON holds only Unicode, so text that is not UTF-8 is read as Latin-1. */
json_t *bw_json_text(const char *bytes);

/* These consume the value. */
bool bw_json_set(json_t *object, const char *name, json_t *value);
json_t *bw_json_unless(bool failed, json_t *value);
bw_status bw_json_write(const bw_folder *folder, const char *name, json_t *value, bw_error *error);

/* `*value` is NULL if the file is not JSON. A missing file is no failure. */
bw_status bw_json_read(const bw_folder *folder, const char *name, bool *exists, json_t **value, bw_error *error);

#endif
