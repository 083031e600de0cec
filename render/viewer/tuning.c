#include "tuning.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bw_status tuning_open(Tuning *tuning, const Options *options, const char *scene_name, bw_error *error) {
    const char *scene = options->operand;
    *tuning =
        (Tuning){.unsent = true, .stem = format_path("%.*s%s", (int)(basename(scene) - scene), scene, scene_name)};
    if (options->settings_file && realpath(options->settings_file, tuning->file.text))
        tuning->owned = stamp_of(tuning->file.text);
    if (!tuning->owned.inode)
        tuning->file = format_path("%s.settings", tuning->stem.text);
    return settings_add_all(&tuning->settings, &options->settings, error);
}

void tuning_close(Tuning *tuning) { settings_clear(&tuning->settings); }

/* What follows the name in a setting: "=VALUE", or a component's "2=VALUE". NULL if it sets something else. */
static const char *after_name(const char *setting, Name name) {
    for (const char *step = name.text; *step;) {
        size_t length = name.is_param ? strlen(step) : strcspn(step, ".");
        if (strncmp(setting, step, length) != 0)
            return nullptr;
        size_t gap = strspn(setting + length, name.is_param ? " " : ".[] ");
        if (setting[length + gap] != '=' && (name.is_param || gap == 0))
            return nullptr;
        setting += length + gap;
        step += length + (step[length] == '.');
    }
    return setting;
}

/* The same, for the last setting of the name. */
static const char *find(const Tuning *tuning, Name name) {
    const char *rest = nullptr;
    for (int index = tuning->settings.count - 1; index >= 0 && !rest; index--)
        rest = after_name(tuning->settings.items[index], name);
    return rest;
}

bool tuning_has(const Tuning *tuning, Name name) { return find(tuning, name) != nullptr; }

void tuning_get(const Tuning *tuning, Name name, double *values, int count) {
    const char *cursor = find(tuning, name);
    for (int index = 0; index < count && cursor && *cursor == (index ? ',' : '='); index++) {
        char *end = nullptr;
        double value = strtod(cursor + 1, &end);
        if (end == cursor + 1)
            return;
        values[index] = value;
        cursor = end;
    }
}

void tuning_remove(Tuning *tuning, int index) {
    settings_remove(&tuning->settings, index);
    tuning->unsent = tuning->unsaved = true;
}

void tuning_reset(Tuning *tuning, Name name) {
    for (int index = tuning->settings.count - 1; index >= 0; index--)
        if (after_name(tuning->settings.items[index], name))
            tuning_remove(tuning, index);
}

void tuning_set(Tuning *tuning, Name name, const char *value) {
    tuning_reset(tuning, name);
    if (settings_add(&tuning->settings, &(bw_error){0}, "%s=%s", name.text, value) == BW_OK)
        tuning->unsent = tuning->unsaved = true;
}

void tuning_set_numbers(Tuning *tuning, Name name, const double *values, int count) {
    char text[96] = "";
    for (int index = 0, used = 0; index < count; index++)
        used += snprintf(text + used, sizeof text - (size_t)used, "%s%.9g", index ? "," : "", values[index]);
    tuning_set(tuning, name, text);
}

static bool write_lines(const Settings *settings, const char *path) {
    FILE *file = fopen(path, "wxe");
    if (!file)
        return false;
    fprintf(file, "# For billow run, check or view: --settings FILE\n");
    for (int index = 0; index < settings->count; index++)
        fprintf(file, "%s\n", settings->items[index]);
    bool written = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

bw_status tuning_save(Tuning *tuning, bw_error *error) {
    for (int index = 0; index < tuning->settings.count; index++) {
        const char *item = tuning->settings.items[index];
        if (strpbrk(item, "\r\n") || strchr("# \t", *item))
            return fail(error, BW_ERROR_INPUT, "the setting '%s' would not read back from a line of its own", item);
    }
    const char *path = tuning->file.text;
    if (path_is_taken(path) && !(tuning->owned.inode && stamps_match(stamp_of(path), tuning->owned)))
        tuning->file = free_path(format_path("%s-", tuning->stem.text).text, ".settings");

    Path temporary = free_path(format_path("%s.%d-", path, (int)getpid()).text, ".tmp");
    if (!write_lines(&tuning->settings, temporary.text) || rename(temporary.text, path) != 0) {
        fail(error, BW_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
        remove(temporary.text);
        return error->status;
    }
    tuning->owned = stamp_of(path);
    tuning->unsaved = false;
    return BW_OK;
}
