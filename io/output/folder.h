/* A run's folder, in which each file appears whole or not at all. */
#ifndef BW_FOLDER_H
#define BW_FOLDER_H

#include "billow.h"

#include <dirent.h>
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
[[gnu::format(printf, 1, 2)]] bw_file_name bw_file_name_make(const char *format, ...);

/* Returns 0 or an errno value. */
int bw_write_parts(int file, const bw_bytes *parts, int count);

/* Writes the parts to a temporary file, then gives that its name. Any thread may call this. */
bw_status bw_folder_write(const bw_folder *folder, const char *name, const bw_bytes *parts, int count, bw_error *error);

/* The same through a function that returns 0, an errno value, or -1 after leaving its own message. */
typedef int bw_content_fn(int file, const void *user, bw_error *error);
bw_status bw_folder_fill(const bw_folder *folder, const char *name, bw_content_fn *fill, const void *user,
                         bw_error *error);

/* The same in steps, for a file that several processes write. A random tag, which all ranks draw together, names the
 * temporary file. */
bw_status bw_folder_join(const bw_folder *folder, bw_cluster *cluster, uint64_t *tag, bw_error *error);
bw_status bw_folder_write_at(const bw_folder *folder, const char *name, uint64_t tag, size_t offset,
                             const bw_bytes *parts, int count, bw_error *error);
bw_status bw_folder_sync(const bw_folder *folder, const char *name, uint64_t tag, bw_error *error);
bw_status bw_folder_publish(const bw_folder *folder, const char *name, uint64_t tag, bw_error *error);
void bw_folder_discard(const bw_folder *folder, uint64_t tag);

typedef struct bw_listing {
    struct dirent **entries;
    int count;
} bw_listing;

/* Numbers in names are in rising order. */
bw_status bw_folder_list(const bw_folder *folder, bw_listing *listing, bw_error *error);
void bw_listing_free(bw_listing *listing);
bool bw_folder_has(const bw_folder *folder, const char *name);
bw_status bw_folder_remove(const bw_folder *folder, const char *name, bw_error *error);

/* As fopen, for a file in the folder; `flags` are open's, to match `mode`. */
FILE *bw_folder_stream(const bw_folder *folder, const char *name, int flags, const char *mode);

/* Whether `name` is one of the run's temporary files, as a killed process leaves them. */
bool bw_folder_is_temporary(const bw_folder *folder, const char *name);

/* Fails with "cannot VERB FOLDER/NAME: CAUSE", the cause being an errno value. */
bw_status bw_folder_fail(const bw_folder *folder, const char *verb, const char *name, int cause, bw_error *error);

#endif
