/* The text of a scene file. */
#include "io/script/script.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const bw_source *source, const char *start) {
    return strncmp(source->text, start, strlen(start)) == 0;
}

static void skip(bw_source *source, size_t bytes) {
    source->text += bytes;
    source->length -= bytes;
}

bw_status bw_source_read(const char *path, bw_source *source, bw_error *error) {
    const size_t most = (size_t)BW_SOURCE_MEGABYTES << 20;
    char *buffer = malloc(most + 1);
    *source = (bw_source){buffer, buffer, 0};
    if (!buffer)
        return bw_fail(error, BW_ERROR_DEVICE, "%s: out of memory", path);

    FILE *file = fopen(path, "rbe");
    if (file)
        source->length = fread(buffer, 1, most + 1, file);
    int problem = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (problem)
        return bw_fail(error, BW_ERROR_INPUT, "%s: cannot read the scene: %s", path, strerror(problem));
    if (source->length > most)
        return bw_fail(error, BW_ERROR_INPUT, "%s: a scene file may have at most %d MiB", path, BW_SOURCE_MEGABYTES);
    buffer[source->length] = '\0';

    bool early_zero = source->length >= 2 && (!buffer[0] || !buffer[1]);
    if (starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff") || early_zero)
        return bw_fail(error, BW_ERROR_INPUT, "%s: the file looks like UTF-16 or UTF-32; save it as UTF-8", path);
    if (starts_with(source, "\xef\xbb\xbf"))
        skip(source, 3);
    if (starts_with(source, "#!"))
        skip(source, strcspn(source->text, "\r\n"));
    if (starts_with(source, LUA_SIGNATURE))
        return bw_fail(error, BW_ERROR_INPUT, "%s: the file is Lua bytecode; a scene must be text", path);
    return BW_OK;
}

uint64_t bw_source_hash(const bw_source *source) {
    uint64_t hash = 0;
    for (size_t i = 0; i < source->length; i++)
        if (source->text[i] != '\r' || source->text[i + 1] != '\n')
            hash = bw_hash(hash, (unsigned char)source->text[i]);
    return hash;
}
