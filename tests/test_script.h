/* Loads scenes from text, through a file in a temporary folder. */
#ifndef BW_TEST_SCRIPT_H
#define BW_TEST_SCRIPT_H

#include "billow.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static char folder[] = P_tmpdir "/billow-script-XXXXXX";
static char scene_path[256];
static bw_script *script; /* the latest one loaded */
static bw_error error;

static int make_folder(void **) {
    if (!mkdtemp(folder))
        return -1;
    /* Longer than the 60 characters that Lua keeps of a file's name. */
    snprintf(scene_path, sizeof scene_path, "%s/a-sc\xc3\xa8ne-whose-name-goes-on-for-rather-a-long-time.lua", folder);
    return 0;
}

static int remove_folder(void **) {
    bw_script_destroy(script);
    unlink(scene_path);
    return rmdir(folder);
}

static inline FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file)
        return file;
    fail_msg("cannot open %s", path);
    abort(); /* cmocka's failures do not return, but are not declared so */
}

/* `settings` ends with NULL. */
static inline bw_status load_bytes(const char *bytes, size_t length, const char *const *settings) {
    FILE *file = open_file(scene_path, "wb");
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    int count = 0;
    while (settings[count])
        count++;
    bw_script_destroy(script);
    return bw_script_load(scene_path, settings, count, &script, &error);
}

/* Each list below is a scene's text, then any settings, then NULL. */
static inline const bw_scene *load_scene(const char *const *list) {
    if (load_bytes(list[0], strlen(list[0]), list + 1) != BW_OK)
        fail_msg("%s", error.message);
    return bw_script_scene(script);
}

static inline void assert_message(bw_status status, const char *part) {
    assert_int_equal(status, BW_ERROR_INPUT);
    if (!strstr(error.message, part))
        fail_msg("\"%s\" is not in: %s", part, error.message);
}

static inline void assert_refused(const char *part, const char *const *list) {
    bw_status status = load_bytes(list[0], strlen(list[0]), list + 1);
    if (status == BW_OK)
        fail_msg("loaded: %s", list[0]);
    assert_message(status, part);
    assert_ptr_equal(strstr(error.message, scene_path), error.message);
    assert_null(script);
}

static inline void assert_vector(const double *vector, double x, double y, double z) {
    if (vector[0] != x || vector[1] != y || vector[2] != z)
        fail_msg("{%g, %g, %g} is not {%g, %g, %g}", vector[0], vector[1], vector[2], x, y, z);
}

#define LOAD(...) load_scene((const char *const[]){__VA_ARGS__, nullptr})
#define REFUSED(part, ...) assert_refused(part, (const char *const[]){__VA_ARGS__, nullptr})
#define TEST(name) static void name(void **)

#endif
