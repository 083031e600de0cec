/* Telling whether a file has changed, and finding names that are free. */
#ifndef BILLOW_VIEWER_FILES_H
#define BILLOW_VIEWER_FILES_H

#include "app/app.h"

#include <limits.h>

/* One version of a file. The inode catches editors that save by renaming. */
typedef struct Stamp {
    int64_t inode, size, seconds, nanoseconds;
} Stamp;

/* All zeros unless it is a regular file. */
Stamp stamp_of(const char *path);
bool stamps_match(Stamp a, Stamp b);

typedef struct Path {
    char text[PATH_MAX];
} Path;

[[gnu::format(printf, 1, 2)]] Path format_path(const char *format, ...);
bool path_is_taken(const char *path);

/* The first of START1END, START2END, ... that names nothing. */
Path free_path(const char *start, const char *end);

#endif
