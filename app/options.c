#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIRST_NUMBER = 1000000000, MAX_THREADS = 1024, MAX_JOBS = 256 };

/* The letter of the short form, or a number above every letter. */
/* NOLINTNEXTLINE(cert-int09-c): only those with letters need values */
typedef enum OptionKey {
    KEY_OUTPUT = 'o',
    KEY_HELP = 'h',
    KEY_FRAMES = 256,
    KEY_FIRST_NUMBER,
    KEY_FORMAT,
    KEY_SET,
    KEY_SETTINGS,
    KEY_OVERWRITE,
    KEY_CHECKPOINT_EVERY,
    KEY_RESUME,
    KEY_FROM,
    KEY_VARY,
    KEY_JOBS,
    KEY_RESOLUTION,
    KEY_SIZE,
    KEY_DEVICES,
    KEY_THREADS,
    KEY_JSON,
    KEY_PROFILE,
    KEY_PAUSED,
    KEY_WINDOW,
    KEY_PLAY_FRAMES
} OptionKey;

typedef struct Option {
    OptionKey key;
    unsigned group;
    const char *name, *value, *help;
} Option;

static const Option OPTIONS[] = {
    {KEY_FROM, OPTIONS_CACHE, "from", "DIR", "the folder of a run's VDB files"},
    {KEY_VARY, OPTIONS_SWEEP, "vary", "NAME=LIST", "values to try, as in heat=100,200 or seed=1-20"},
    {KEY_JOBS, OPTIONS_SWEEP, "jobs", "N", "variants at a time on each device"},
    {KEY_OUTPUT, OPTIONS_SCENE, "output", "DIR", "where files go (default out/NAME, for NAME.lua)"},
    {KEY_OUTPUT, OPTIONS_NEW, "output", "FILE", "the file to write (default TEMPLATE.lua)"},
    {KEY_FRAMES, OPTIONS_FILES, "frames", "LIST", "frames to write, as in 0,50-60,100-200x10"},
    {KEY_FIRST_NUMBER, OPTIONS_FILES, "first-number", "N", "the number that frame 1 gets in file names"},
    {KEY_FORMAT, OPTIONS_FILES, "format", "LIST", "of png, exr, mp4, flipbook, vdb and npy, or none"},
    {KEY_SET, OPTIONS_SCENE, "set", "NAME=VALUE", "a scene's param, or a setting such as fluid.fade=1"},
    {KEY_SETTINGS, OPTIONS_SCENE, "settings", "FILE", "one NAME=VALUE a line, as the viewer saves them"},
    {KEY_OVERWRITE, OPTIONS_FILES, "overwrite", nullptr, "replace a different earlier run in DIR"},
    {KEY_CHECKPOINT_EVERY, OPTIONS_CHECKPOINTS, "checkpoint-every", "N", "write a checkpoint every N frames"},
    {KEY_RESUME, OPTIONS_CHECKPOINTS, "resume", nullptr, "carry on from the newest checkpoint in DIR, if any"},
    {KEY_RESOLUTION, OPTIONS_SIMULATION, "resolution", "N", "cells along the domain's longest side"},
    {KEY_SIZE, OPTIONS_SIMULATION, "size", "WxH", "picture size, as in 1920x1080"},
    {KEY_DEVICES, OPTIONS_SIMULATION, "devices", "LIST", "one slab each: cpu, cuda:0, ... (default auto)"},
    {KEY_THREADS, OPTIONS_SIMULATION, "threads", "N", "CPU threads (default one for each processor)"},
    {KEY_JSON, OPTIONS_BENCH, "json", nullptr, "print one JSON object a line"},
    {KEY_PROFILE, OPTIONS_BENCH, "profile", nullptr, "time each kernel"},
    {KEY_PAUSED, OPTIONS_WINDOW, "paused", nullptr, "wait at frame 0"},
    {KEY_WINDOW, OPTIONS_WINDOW, "window", "WxH", "window size (default 1440x840)"},
    {KEY_PLAY_FRAMES, OPTIONS_WINDOW, "play-frames", "N",
     "play to frame N at the output's size, print timings and exit"},
    {KEY_HELP, OPTIONS_HELP, "help", nullptr, "print this help"},
};

static bool has_short_form(const Option *option) { return option->key < KEY_FRAMES; }

static bool accept(const char **cursor, char expected) {
    if (**cursor != expected)
        return false;
    ++*cursor;
    return true;
}

static bool accept_number(const char **cursor, int least, int most, int *number) {
    if (!isdigit((unsigned char)**cursor))
        return false;
    char *end = nullptr;
    long long value = strtoll(*cursor, &end, 10);
    *cursor = end;
    *number = (int)value;
    return value >= least && value <= most;
}

static bw_status parse_number(const Option *option, const char *text, int least, int most, int *number,
                              bw_error *error) {
    const char *cursor = text;
    if (accept_number(&cursor, least, most, number) && !*cursor)
        return BW_OK;
    return fail(error, BW_ERROR_INPUT, "--%s needs a whole number from %d to %d, not '%s'", option->name, least, most,
                text);
}

static bw_status parse_size(const Option *option, const char *text, int size[2], bw_error *error) {
    const char *cursor = text;
    if (accept_number(&cursor, 1, BW_MAX_PICTURE, &size[0]) && accept(&cursor, 'x') &&
        accept_number(&cursor, 1, BW_MAX_PICTURE, &size[1]) && !*cursor)
        return BW_OK;
    return fail(error, BW_ERROR_INPUT, "--%s needs WIDTHxHEIGHT, each from 1 to %d, as in 1920x1080, not '%s'",
                option->name, BW_MAX_PICTURE, text);
}

static bool accept_range(const char **cursor, FrameRange *range) {
    if (!accept_number(cursor, 0, BW_MAX_FRAMES, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (!accept(cursor, '-'))
        return true;
    if (!accept_number(cursor, range->first, BW_MAX_FRAMES, &range->last) ||
        (accept(cursor, 'x') && !accept_number(cursor, 1, BW_MAX_FRAMES, &range->step)))
        return false;
    range->last -= (range->last - range->first) % range->step;
    return true;
}

static bw_status parse_frames(const char *text, Options *options, bw_error *error) {
    free(options->ranges);
    options->range_count = 0;
    options->ranges = calloc(strlen(text) / 2 + 1, sizeof *options->ranges);
    if (!options->ranges)
        return fail_out_of_memory(error);
    for (const char *cursor = text; accept_range(&cursor, &options->ranges[options->range_count++]);) {
        if (!*cursor)
            return BW_OK;
        if (!accept(&cursor, ','))
            break;
    }
    return fail(error, BW_ERROR_INPUT,
                "--frames needs frames from 0 to %d or rising ranges of them, as in 0,50-60,100-200x10, not '%s'",
                BW_MAX_FRAMES, text);
}

static bw_status check_formats(const char *text, bw_error *error) {
    for (const char *cursor = text;;) {
        int length = (int)strcspn(cursor, ",");
        char name[64];
        snprintf(name, sizeof name, "%.*s", length, cursor);
        unsigned format = 0;
        bw_error cause;
        if (bw_format_parse(name, &format, &cause) != BW_OK)
            return fail(error, BW_ERROR_INPUT, "--format: %s", cause.message);
        cursor += length;
        if (!accept(&cursor, ','))
            return BW_OK;
    }
}

static bw_status read_settings(const char *path, Options *options, bw_error *error) {
    size_t used = strlen(options->settings_files);
    snprintf(options->settings_files + used, sizeof options->settings_files - used, "%s%s", used ? " and " : "", path);
    options->settings_file = path;
    return settings_read(&options->settings, path, error);
}

static bw_status apply(const Option *option, const char *text, Options *options, bw_error *error) {
    switch (option->key) {
    case KEY_OUTPUT:
        options->folder = text;
        break;
    case KEY_FRAMES:
        options->frames = text;
        return parse_frames(text, options, error);
    case KEY_FIRST_NUMBER:
        options->has_first_number = true;
        return parse_number(option, text, 0, MAX_FIRST_NUMBER, &options->first_number, error);
    case KEY_FORMAT:
        TRY(check_formats(text, error));
        return settings_add(&options->settings, error, "output.formats=%s", text);
    case KEY_SET:
        if (!is_setting(text))
            return fail(error, BW_ERROR_INPUT, "--set needs NAME=VALUE, not '%s'", text);
        return settings_add(&options->settings, error, "%s", text);
    case KEY_SETTINGS:
        return read_settings(text, options, error);
    case KEY_OVERWRITE:
        options->overwrite = true;
        break;
    case KEY_CHECKPOINT_EVERY:
        return parse_number(option, text, 1, BW_MAX_FRAMES, &options->checkpoint_every, error);
    case KEY_RESUME:
        options->resume = true;
        break;
    case KEY_FROM:
        options->from = text;
        break;
    case KEY_VARY:
        if (!is_setting(text))
            return fail(error, BW_ERROR_INPUT, "--vary needs NAME=A,B,C, not '%s'", text);
        return settings_add(&options->varied, error, "%s", text);
    case KEY_JOBS:
        return parse_number(option, text, 1, MAX_JOBS, &options->jobs, error);
    case KEY_RESOLUTION:
        TRY(parse_number(option, text, BW_MIN_CELLS, BW_MAX_CELLS, &options->resolution, error));
        return settings_add(&options->settings, error, "domain.resolution=%d", options->resolution);
    case KEY_SIZE:
        TRY(parse_size(option, text, options->size, error));
        return settings_add(&options->settings, error, "output.size=%d,%d", options->size[0], options->size[1]);
    case KEY_DEVICES:
        options->sim.devices = text;
        break;
    case KEY_THREADS:
        return parse_number(option, text, 1, MAX_THREADS, &options->sim.threads, error);
    case KEY_JSON:
        options->json = true;
        break;
    case KEY_PROFILE:
        options->profile = true;
        break;
    case KEY_PAUSED:
        options->paused = true;
        break;
    case KEY_WINDOW:
        return parse_size(option, text, options->window, error);
    case KEY_PLAY_FRAMES:
        return parse_number(option, text, 1, BW_MAX_FRAMES, &options->play_frames, error);
    case KEY_HELP:
        options->help = true;
        break;
    }
    return BW_OK;
}

static const Option *find_option(const Command *command, int key) {
    for (int index = 0; index < COUNT(OPTIONS); index++)
        if ((int)OPTIONS[index].key == key && OPTIONS[index].group & command->groups)
            return &OPTIONS[index];
    return nullptr;
}

/* `word` is the argument that getopt_long has just read. */
static bw_status take_option(const Command *command, int key, const char *word, Options *options, bw_error *error) {
    const Option *option = find_option(command, key == '?' || key == ':' ? optopt : key);
    if (!option)
        return fail(error, BW_ERROR_INPUT, "unknown option '%s'; see 'billow %s --help'", word, command->name);
    if (key == '?')
        return fail(error, BW_ERROR_INPUT, "--%s takes no value", option->name);
    if (option->value && (key == ':' || !*optarg))
        return fail(error, BW_ERROR_INPUT, "--%s needs a value: %s", option->name, option->value);
    return apply(option, option->value ? optarg : "", options, error);
}

static bw_status take_operand(const Command *command, const char *word, Options *options, bw_error *error) {
    if (!command->operand || options->operand)
        return fail(error, BW_ERROR_INPUT, "unexpected argument '%s'; see 'billow %s --help'", word, command->name);
    options->operand = word;
    return BW_OK;
}

bw_status options_parse(const Command *command, int count, char **arguments, Options *options, bw_error *error) {
    *options = (Options){.first_number = 1};

    struct option table[COUNT(OPTIONS) + 1] = {{0}}, *entry = table;
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT(OPTIONS); option++)
        if (option->group & command->groups)
            *entry++ =
                (struct option){option->name, option->value ? required_argument : no_argument, nullptr, option->key};

    /* The dash hands over operands in place, as key 1; the colon leaves messages to us. */
    for (int word = 1, key; (key = getopt_long(count, arguments, "-:ho:", table, nullptr)) != -1; word = optind)
        TRY(key == 1 ? take_operand(command, optarg, options, error)
                     : take_option(command, key, arguments[word], options, error));
    for (int word = optind; word < count; word++)
        TRY(take_operand(command, arguments[word], options, error));

    if (!options->help && !options->operand && command->operand && *command->operand != '[')
        return fail(error, BW_ERROR_INPUT, "missing %s; see 'billow %s --help'", command->operand, command->name);
    return BW_OK;
}

void options_free(Options *options) {
    settings_clear(&options->settings);
    settings_clear(&options->varied);
    free(options->ranges);
}

void print_command_help(const Command *command) {
    printf("Usage: billow %s [OPTIONS]%s%s\n\n  %s\n\nOptions:\n", command->name, command->operand ? " " : "",
           command->operand ? command->operand : "", command->summary);
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT(OPTIONS); option++) {
        if (!(option->group & command->groups))
            continue;
        char short_form[8] = "", long_form[32];
        if (has_short_form(option))
            snprintf(short_form, sizeof short_form, "-%c,", (char)option->key);
        snprintf(long_form, sizeof long_form, "--%s %s", option->name, option->value ? option->value : "");
        printf("  %-3s %-20s  %s\n", short_form, long_form, option->help);
    }
}
