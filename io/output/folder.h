/* A run's folder, in which each file appears whole or not at all. */
#ifndef BW_FOLDER_H
#define BW_FOLDER_H

#include "billow.h"

#include <limits.h>
#include <stdio.h>

typedef struct bw_folder {
    char path[PATH_MAX];
    char run[NAME_MAX + 1]; /* starts the name of each of the run's files */
    int descriptor;         /* negative while closed */
} bw_folder;

typedef struct bw_file_name {
    char text[NAME_MAX + 1];
} bw_file_name;

typedef struct bw_bytes {
    const void *data;
    size_t size;
} bw_bytes;

/* Makes the folder and its parents if they are missing. Close it even if this fails. */
bw_status bw_folder_open(bw_folder *folder, const char *path, const char *run, bw_error *error);
void bw_folder_close(bw_folder *folder);

/* bw_folder_open leaves room in a name for the run's and 40 more characters. */
bw_file_name bw_file_name_make(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns 0 or an errno value. */
int bw_write_parts(int file, const bw_bytes *parts, int count);

/* Writes the parts to a temporary file, then gives that its name. Any thread may call this. */
bw_status bw_folder_write(const bw_folder *folder, const char *name, const bw_bytes *parts, int count, bw_error *error);

/* The same in steps, for a file that several processes write. A random tag names the temporary file. */
bw_status bw_folder_draw_tag(const bw_folder *folder, const char *name, uint64_t *tag, bw_error *error);
bw_status bw_folder_write_at(const bw_folder *folder, const char *name, uint64_t tag, size_t offset,
                             const bw_bytes *parts, int count, bw_error *error);
bool bw_folder_has_temporary(const bw_folder *folder, uint64_t tag);
bw_status bw_folder_publish(const bw_folder *folder, const char *name, uint64_t tag, bw_error *error);
void bw_folder_discard(const bw_folder *folder, uint64_t tag);

/* As fopen, for a file in the folder; `flags` are open's, to match `mode`. */
FILE *bw_folder_stream(const bw_folder *folder, const char *name, int flags, const char *mode);

/* Whether `name` is one of the run's temporary files, as a killed process leaves them. */
bool bw_folder_is_temporary(const bw_folder *folder, const char *name);

/* Fails with "cannot VERB FOLDER/NAME: CAUSE", the cause being an errno value. */
bw_status bw_folder_fail(const bw_folder *folder, const char *verb, const char *name, int cause, bw_error *error);

#endif
