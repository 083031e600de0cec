/* An ordered list of NAME=VALUE, as bw_script_load takes it. */
#ifndef BILLOW_SETTINGS_H
#define BILLOW_SETTINGS_H

#include "billow.h"

typedef struct Settings {
    char **items;
    int count;
} Settings;

[[gnu::format(printf, 3, 4)]] bw_status settings_add(Settings *settings, bw_error *error, const char *format, ...);
bw_status settings_add_all(Settings *settings, const Settings *more, bw_error *error);

/* Adds a file's lines, other than blank ones and # comments. */
bw_status settings_read(Settings *settings, const char *path, bw_error *error);

void settings_remove(Settings *settings, int index);
void settings_clear(Settings *settings);

bool is_setting(const char *text);

/* As bw_script_reload. */
bw_status settings_load_script(const Settings *settings, const bw_script *earlier, const char *path, bw_script **script,
                               bw_error *error);

#endif
