/* The files that a path stands for: itself, or a numbered sequence if its name has a run of #. */
#include "io/geometry/readers.h"

#include <dirent.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DIGITS = 18 };

/* A path, cut at its folder and round its last run of #. */
typedef struct pattern {
    const char *path, *name, *run, *rest;
} pattern;

static bw_status refuse_unread(const char *path, bw_error *error) {
    return bw_fail(error, BW_ERROR_INPUT, "%s: cannot read the file: %s", path, strerror(errno));
}

static bw_status add(bw_sequence *sequence, long long number, const char *path, bw_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return refuse_unread(path, error);
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0)
        return bw_fail(error, BW_ERROR_INPUT, "%s: %s", path,
                       S_ISREG(facts.st_mode) ? "the file is empty" : "it is not a file");
    /* A sum, since a folder lists its files in any order. */
    sequence->stamp +=
        bw_hash(bw_hash(bw_hash(bw_hash_text(0, path), facts.st_size), facts.st_mtim.tv_sec), facts.st_mtim.tv_nsec);

    struct bw_numbered *files = realloc(sequence->files, (size_t)(sequence->count + 1) * sizeof *files);
    if (!files)
        return bw_out_of_memory(error);
    sequence->files = files;
    files[sequence->count] = (struct bw_numbered){number, strdup(path)};
    return files[sequence->count++].path ? BW_OK : bw_out_of_memory(error);
}

static bw_status add_if_matching(bw_sequence *sequence, pattern wanted, const char *name, bw_error *error) {
    size_t before = (size_t)(wanted.run - wanted.name), after = strlen(wanted.rest), length = strlen(name);
    if (length <= before + after || strncmp(name, wanted.name, before) != 0 ||
        strcmp(name + length - after, wanted.rest) != 0)
        return BW_OK;
    size_t digits = length - before - after;
    if (digits > MOST_DIGITS || strspn(name + before, "0123456789") < digits)
        return BW_OK;
    long long number = 0;
    for (size_t i = 0; i < digits; i++)
        number = 10 * number + (name[before + i] - '0');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(wanted.name - wanted.path), wanted.path, name);
    return add(sequence, number, path, error);
}

static int by_number(const void *a, const void *b) {
    const struct bw_numbered *p = a, *q = b;
    return p->number == q->number ? strcmp(p->path, q->path) : p->number < q->number ? -1 : 1;
}

/* The numbers may start anywhere and have any step, but it must be even. */
static bw_status refuse_gaps(const bw_sequence *sequence, pattern wanted, bw_error *error) {
    const struct bw_numbered *files = sequence->files;
    long long step = LLONG_MAX;
    for (int i = 1; i < sequence->count; i++) {
        if (files[i].number == files[i - 1].number)
            return bw_fail(error, BW_ERROR_INPUT, "%s and %s have the same number", files[i - 1].path, files[i].path);
        if (files[i].number - files[i - 1].number < step)
            step = files[i].number - files[i - 1].number;
    }
    for (int i = 1; i < sequence->count; i++)
        if (files[i].number - files[i - 1].number != step)
            return bw_fail(error, BW_ERROR_INPUT,
                           "%.*s%0*lld%s is missing from its sequence, which runs from %lld to %lld",
                           (int)(wanted.run - wanted.path), wanted.path, (int)(wanted.rest - wanted.run),
                           files[i - 1].number + step, wanted.rest, files[0].number, files[sequence->count - 1].number);
    return BW_OK;
}

static bw_status list_numbered(pattern wanted, bw_sequence *sequence, bw_error *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(wanted.name - wanted.path), wanted.path);
    DIR *listing = opendir(folder);
    if (!listing)
        return bw_fail(error, BW_ERROR_INPUT, "%s: cannot read its folder: %s", wanted.path, strerror(errno));
    bw_status status = BW_OK;
    for (const struct dirent *entry; status == BW_OK && (entry = readdir(listing));)
        status = add_if_matching(sequence, wanted, entry->d_name, error);
    closedir(listing);
    BW_TRY(status);
    if (sequence->count == 0)
        return bw_fail(error, BW_ERROR_INPUT, "%s: no file has that name, with a number in place of the #",
                       wanted.path);
    qsort(sequence->files, (size_t)sequence->count, sizeof *sequence->files, by_number);
    return refuse_gaps(sequence, wanted, error);
}

bw_status bw_sequence_list(const char *path, bw_sequence *sequence, bw_error *error) {
    *sequence = (bw_sequence){0};
    const char *name = basename(path), *last = strrchr(name, '#'), *run = last;
    if (!last || access(path, F_OK) == 0) /* such as "Part #1.stl" */
        return add(sequence, 0, path, error);
    while (run > name && run[-1] == '#')
        run--;
    return list_numbered((pattern){path, name, run, last + 1}, sequence, error);
}

void bw_sequence_release(bw_sequence *sequence) {
    for (int i = 0; i < sequence->count; i++)
        free(sequence->files[i].path);
    free(sequence->files);
}

static bw_status hash_file(const char *path, uint64_t *hash, bw_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return refuse_unread(path, error);
    char piece[1 << 16];
    while (!feof(file) && !ferror(file))
        *hash = bw_hash(*hash, libdeflate_crc32(0, piece, fread(piece, 1, sizeof piece, file)));
    bw_status status = ferror(file) ? refuse_unread(path, error) : BW_OK;
    fclose(file);
    return status;
}

bw_status bw_sequence_hash(const bw_sequence *sequence, uint64_t *hash, bw_error *error) {
    for (int i = 0; i < sequence->count; i++)
        BW_TRY(hash_file(sequence->files[i].path, hash, error));
    return BW_OK;
}
