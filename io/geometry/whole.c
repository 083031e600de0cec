/* Whether a mesh file was cut short. Assimp takes half an STL file as it is, and may never return from half a PLY. */
#include "io/geometry/readers.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 32, MOST_COLUMNS = 256, STL_HEADER = 84, STL_FACET = 50 };

/* ---- PLY ---- */

typedef struct ply {
    FILE *file;
    bool text, big_endian;
    int count;
    /* Each element's first column holds its number of rows, and the others are its properties. */
    struct column {
        long long rows;
        int length_bytes, bytes; /* of a list's length, else 0, and of one value */
    } columns[MOST_COLUMNS];
} ply;

static int bytes_of(const char *type) {
    if (strstr(type, "char") || strstr(type, "8"))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

static bool read_header(ply *job) {
    for (char line[1024]; job->count < MOST_COLUMNS && fgets(line, sizeof line, job->file);) {
        char words[4][WORD_SIZE] = {""};
        sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        bool list = strcmp(words[1], "list") == 0;
        if (strcmp(words[0], "end_header") == 0)
            return true;
        if (strcmp(words[0], "format") == 0) {
            job->text = strcmp(words[1], "ascii") == 0;
            job->big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            job->columns[job->count++] = (struct column){.rows = strtoll(words[2], nullptr, 10)};
        } else if (strcmp(words[0], "property") == 0) {
            job->columns[job->count++] =
                (struct column){0, list ? bytes_of(words[2]) : 0, bytes_of(words[list ? 3 : 1])};
        }
    }
    return false;
}

/* Passes one value. `length` is what it means if it is a list's length. */
static bool pass_value(const ply *job, int bytes, uint64_t *length) {
    int next;
    *length = 0;
    if (job->text) {
        while (isspace(next = getc_unlocked(job->file))) {
        }
        bool found = next != EOF;
        for (; next != EOF && !isspace(next); next = getc_unlocked(job->file))
            *length = 10 * *length + (uint64_t)(next - '0');
        return found;
    }
    for (int i = 0; i < bytes; i++) {
        next = getc_unlocked(job->file);
        if (next == EOF)
            return false;
        *length |= (uint64_t)next << 8 * (job->big_endian ? bytes - 1 - i : i);
    }
    return true;
}

static bool pass_row(const ply *job, int first, int end) {
    for (const struct column *column = job->columns + first; column < job->columns + end; column++) {
        uint64_t length = 1, unused;
        if (column->length_bytes && !pass_value(job, column->length_bytes, &length))
            return false;
        for (; length > 0; length--)
            if (!pass_value(job, column->bytes, &unused))
                return false;
    }
    return true;
}

static bool is_whole_ply(FILE *file) {
    ply job = {.file = file};
    if (!read_header(&job))
        return false;
    for (int element = 0, end; element < job.count; element = end) {
        for (end = element + 1; end < job.count && job.columns[end].bytes;)
            end++;
        for (long long row = 0; row < job.columns[element].rows; row++)
            if (end == element + 1 || !pass_row(&job, element + 1, end))
                return false;
    }
    return true;
}

/* ---- STL ---- */

/* A binary file has the length that its header says, and a text file closes its solid. */
static bool is_whole_stl(FILE *file) {
    unsigned char head[STL_HEADER];
    char tail[1024];
    if (fread(head, 1, sizeof head, file) < sizeof head || fseek(file, 0, SEEK_END) != 0)
        return false;
    long size = ftell(file), facets = 0;
    for (int i = 1; i <= 4; i++)
        facets = facets << 8 | head[STL_HEADER - i];
    if (size == STL_HEADER + STL_FACET * facets)
        return true;
    if (fseek(file, size < (long)sizeof tail ? 0 : size - (long)sizeof tail, SEEK_SET) != 0)
        return false;
    return memmem(tail, fread(tail, 1, sizeof tail, file), "endsolid", strlen("endsolid")) != nullptr;
}

bw_status bw_check_whole(const char *path, const char *extension, bw_error *error) {
    bool is_ply = strcasecmp(extension, ".ply") == 0;
    if (!is_ply && strcasecmp(extension, ".stl") != 0)
        return BW_OK;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return bw_fail(error, BW_ERROR_INPUT, "cannot read the file: %s", strerror(errno));
    bool whole = is_ply ? is_whole_ply(file) : is_whole_stl(file);
    fclose(file);
    return whole ? BW_OK : bw_fail(error, BW_ERROR_INPUT, "the file is broken or cut short");
}
