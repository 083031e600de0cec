/* The scene file, and a copy of its last good text, which keeps edits working while the file has an error. */
#ifndef BILLOW_SOURCE_H
#define BILLOW_SOURCE_H

#include "files.h"

typedef struct Source {
    const char *path;
    int copy;    /* a file in memory, or -1 */
    Stamp stamp; /* of the version copied */
} Source;

/* Copies the file, if it is still the version that worked. */
void source_keep(Source *source, Stamp worked);
void source_close(Source *source);

/* A path that loads the copy. */
Path source_copy_path(const Source *source);

/* Names the scene file in a message that names the copy. */
void source_explain(const Source *source, bw_error *error);

#endif
