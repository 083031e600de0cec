#include "settings.h"

#include "app.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20 };

bw_status settings_add(Settings *settings, bw_error *error, const char *format, ...) {
    char **items = realloc(settings->items, ((size_t)settings->count + 1) * sizeof *items);
    if (!items)
        return fail_out_of_memory(error);
    settings->items = items;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&items[settings->count], format, arguments);
    va_end(arguments);
    if (length < 0)
        return fail_out_of_memory(error);
    settings->count++;
    return BW_OK;
}

bw_status settings_add_all(Settings *settings, const Settings *more, bw_error *error) {
    for (int index = 0; index < more->count; index++)
        TRY(settings_add(settings, error, "%s", more->items[index]));
    return BW_OK;
}

bool is_setting(const char *text) { return strchr(text, '=') && *text != '='; }

static bw_status add_lines(Settings *settings, const char *path, char *text, size_t length, bw_error *error) {
    if (length > MAX_FILE_BYTES)
        return fail(error, BW_ERROR_INPUT, "%s: a settings file may have at most %s", path,
                    format_bytes(MAX_FILE_BYTES).text);
    if (strlen(text) < length)
        return fail(error, BW_ERROR_INPUT, "%s: the file is not text in UTF-8", path);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    for (int number = 1; text; number++) {
        bool is_crlf = strncmp(text + strcspn(text, "\r\n"), "\r\n", 2) == 0;
        char *line = strsep(&text, "\r\n");
        text = is_crlf ? text + 1 : text;
        line += strspn(line, " \t");
        if (!*line || *line == '#')
            continue;
        if (!is_setting(line))
            return fail(error, BW_ERROR_INPUT, "%s:%d: a setting must be NAME=VALUE, not '%s'", path, number, line);
        TRY(settings_add(settings, error, "%s", line));
    }
    return BW_OK;
}

bw_status settings_read(Settings *settings, const char *path, bw_error *error) {
    char *text = calloc(MAX_FILE_BYTES + 2, 1);
    if (!text)
        return fail_out_of_memory(error);
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(text, 1, MAX_FILE_BYTES + 1, file) : 0;
    bw_status status = !file || ferror(file)
                           ? fail(error, BW_ERROR_INPUT, "%s: cannot read the settings: %s", path, strerror(errno))
                           : add_lines(settings, path, text, length, error);
    if (file)
        fclose(file);
    free(text);
    return status;
}

void settings_remove(Settings *settings, int index) {
    free(settings->items[index]);
    settings->count--;
    memmove(settings->items + index, settings->items + index + 1,
            (size_t)(settings->count - index) * sizeof *settings->items);
}

void settings_clear(Settings *settings) {
    for (int index = 0; index < settings->count; index++)
        free(settings->items[index]);
    free(settings->items);
    *settings = (Settings){0};
}

bw_status settings_load_script(const Settings *settings, const bw_script *earlier, const char *path, bw_script **script,
                               bw_error *error) {
    return bw_script_reload(earlier, path, (const char *const *)settings->items, settings->count, script, error);
}
