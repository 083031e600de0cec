#include "io/output/ledger.h"

#include "io/output/names.h"
#include "sim/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bw_file_name journal_name(const bw_folder *folder) { return bw_file_name_make(".%s.journal", folder->run); }

/* A process that was just finishing may have removed the journal that this one has open. */
static bool is_removed(const bw_ledger *ledger) {
    struct stat about;
    return fstat(fileno(ledger->journal), &about) == 0 && about.st_nlink == 0;
}

/* Takes the journal for this process alone, or else loses any shared lock on it. */
static bool lock_alone(const bw_ledger *ledger) {
    return (flock(fileno(ledger->journal), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && !is_removed(ledger);
}

static bw_status open_journal(bw_ledger *ledger, bool *alone, bw_error *error) {
    const bw_folder *folder = ledger->folder;
    for (;;) {
        ledger->journal =
            bw_folder_stream(folder, journal_name(folder).text, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW, "a+");
        if (!ledger->journal)
            return bw_folder_fail(folder, "write to", "", errno, error);
        *alone = lock_alone(ledger);
        if (!*alone)
            flock(fileno(ledger->journal), LOCK_SH);
        if (!is_removed(ledger))
            return BW_OK;
        fclose(ledger->journal);
    }
}

static bw_status read_journal(bw_ledger *ledger, bw_error *error) {
    bw_status status = BW_OK;
    char *name = nullptr;
    size_t capacity = 0;
    bool rewound = fseek(ledger->journal, 0, SEEK_SET) == 0;
    while (rewound && status == BW_OK && getdelim(&name, &capacity, '\0', ledger->journal) > 0)
        status = bw_file_set_add(ledger->files, name, error);
    if (status == BW_OK && (!rewound || !feof(ledger->journal)))
        status = bw_folder_fail(ledger->folder, "read", journal_name(ledger->folder).text, errno, error);
    free(name);
    return status;
}

/* The separator comes first, so an entry that a full disk cut short cannot spoil the next. */
bw_status bw_ledger_note(bw_ledger *ledger, const char *name, bw_error *error) {
    char entry[NAME_MAX + 2];
    int size = snprintf(entry, sizeof entry, "%c%s", '\0', name);
    int cause = bw_write_parts(fileno(ledger->journal), &(bw_bytes){entry, (size_t)size}, 1);
    return cause ? bw_folder_fail(ledger->folder, "write", name, cause, error) : BW_OK;
}

/* Leaves in the set only the frame files that exist. The listing must be older than this call, or it could hold
 * files that another process has noted since. */
static bw_status take_stock(bw_ledger *ledger, const bw_listing *listing, bw_error *error) {
    BW_TRY(read_journal(ledger, error));
    json_t *present = json_object();
    bw_status status = BW_OK;
    for (int index = 0; index < listing->count && status == BW_OK; index++) {
        const char *name = listing->entries[index]->d_name;
        if (bw_file_set_has(ledger->files, name) && bw_format_of_name(ledger->folder->run, name, &(int){0}))
            status = bw_file_set_add(present, name, error);
    }
    json_decref(ledger->files);
    ledger->files = present;
    return status;
}

/* The first file in these formats that is the run's, or else that is not. */
static const char *find_file(const bw_ledger *ledger, const bw_listing *listing, unsigned formats, bool own) {
    for (int index = 0; index < listing->count; index++) {
        const char *name = listing->entries[index]->d_name;
        if (bw_file_set_has(ledger->files, name) == own &&
            bw_format_of_name(ledger->folder->run, name, &(int){0}) & formats)
            return name;
    }
    return nullptr;
}

/* Removes the temporaries of killed processes, and the earlier run's files in these formats. The journal then starts
 * again with the rest. */
static bw_status clear(bw_ledger *ledger, const bw_listing *listing, unsigned formats, bw_error *error) {
    const bw_folder *folder = ledger->folder;
    for (int index = 0; index < listing->count; index++) {
        const char *name = listing->entries[index]->d_name;
        if (bw_folder_is_temporary(folder, name) || (formats && bw_file_set_has(ledger->files, name) &&
                                                     bw_format_of_name(folder->run, name, &(int){0}) & formats))
            BW_TRY(bw_folder_remove(folder, name, error));
    }
    if (!formats)
        return BW_OK;
    json_t *before = ledger->files;
    ledger->files = json_object();
    bw_status status = BW_OK;
    if (ftruncate(fileno(ledger->journal), 0) != 0)
        status = bw_folder_fail(folder, "write", journal_name(folder).text, errno, error);
    for (int index = 0; index < listing->count && status == BW_OK; index++) {
        const char *name = listing->entries[index]->d_name;
        if (bw_file_set_has(before, name) && bw_folder_has(folder, name))
            status = bw_ledger_note(ledger, name, error);
    }
    json_decref(before);
    return status == BW_OK ? read_journal(ledger, error) : status;
}

static bw_status take_over(bw_ledger *ledger, const bw_listing *listing, const bw_manifest *manifest, bool alone,
                           const bw_claim *claim, bw_error *error) {
    const bw_folder *folder = ledger->folder;
    bw_earlier_run earlier;
    BW_TRY(bw_manifest_read(folder, &earlier, ledger->files, error));
    BW_TRY(take_stock(ledger, listing, error));

    /* Without their manifest, nothing tells what the journal's files show. */
    const char *print = manifest->fingerprint.text;
    bool different =
        earlier.exists ? !*print || strcmp(print, earlier.fingerprint.text) != 0 : json_object_size(ledger->files);
    unsigned stale = !different ? 0 : !claim->adopts ? ~0U : claim->stale | (claim->stale ? BW_THUMBNAILS : 0);
    if (different && !alone)
        return bw_fail(error, BW_ERROR_INPUT, "a different run of %s is writing to %s now; choose another folder",
                       folder->run, folder->path);
    if (different && !claim->adopts && !claim->overwrite)
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s holds a different earlier run of %s; replace it with --overwrite, or choose another folder",
                       folder->path, folder->run);
    const char *outdated = stale ? find_file(ledger, listing, stale, true) : nullptr;
    if (outdated && !claim->overwrite)
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s in %s would not match the new files, since %s; replace such files with --overwrite",
                       outdated, folder->path, claim->change);
    unsigned guarded = claim->formats | BW_FORMAT_PNG | BW_FORMAT_NPY | (*claim->checkpoint.text ? 0 : BW_CHECKPOINTS);
    const char *stranger = find_file(ledger, listing, guarded, false);
    if (stranger && !claim->overwrite)
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s holds %s, which no manifest accounts for; allow writing over such files with --overwrite, "
                       "or choose another folder",
                       folder->path, stranger);
    return alone ? clear(ledger, listing, stale, error) : BW_OK;
}

bw_status bw_ledger_drop_checkpoints(bw_ledger *ledger, int number, bw_error *error) {
    bw_listing listing;
    BW_TRY(bw_folder_list(ledger->folder, &listing, error));
    bw_status status = read_journal(ledger, error);
    for (int index = 0, own; index < listing.count && status == BW_OK; index++) {
        const char *name = listing.entries[index]->d_name;
        if (strstr(name, ".checkpoint") && bw_format_of_name(ledger->folder->run, name, &own) == BW_CHECKPOINTS &&
            own < number && bw_file_set_has(ledger->files, name))
            status = bw_folder_remove(ledger->folder, name, error);
    }
    bw_listing_free(&listing);
    return status;
}

bool bw_ledger_is_unsettled(const bw_folder *folder) { return bw_folder_has(folder, journal_name(folder).text); }

bw_status bw_ledger_open(bw_ledger *ledger, const bw_folder *folder, bw_manifest *manifest, const bw_claim *claim,
                         bw_error *error) {
    ledger->folder = folder;
    ledger->files = json_object();
    bool alone = false;
    BW_TRY(open_journal(ledger, &alone, error));

    bw_listing listing;
    BW_TRY(bw_folder_list(folder, &listing, error));
    bw_status status = take_over(ledger, &listing, manifest, alone, claim, error);
    bw_listing_free(&listing);
    BW_TRY(status);
    BW_TRY(bw_manifest_write(manifest, folder, ledger->files, error));
    flock(fileno(ledger->journal), LOCK_SH);
    return BW_OK;
}

bw_status bw_ledger_settle(bw_ledger *ledger, bw_manifest *manifest, bw_error *error) {
    /* First under the shared lock: without it, this could land on top of the last process's full list. */
    BW_TRY(bw_manifest_write(manifest, ledger->folder, ledger->files, error));
    if (!lock_alone(ledger))
        return BW_OK;

    bw_listing listing;
    BW_TRY(bw_folder_list(ledger->folder, &listing, error));
    bw_status status = take_stock(ledger, &listing, error);
    bw_listing_free(&listing);
    BW_TRY(status);
    BW_TRY(bw_manifest_write(manifest, ledger->folder, ledger->files, error));
    return bw_folder_remove(ledger->folder, journal_name(ledger->folder).text, error);
}

void bw_ledger_close(bw_ledger *ledger) {
    if (ledger->journal) {
        /* A run that was refused leaves the folder as it found it. */
        if (lock_alone(ledger) && lseek(fileno(ledger->journal), 0, SEEK_END) == 0)
            unlinkat(ledger->folder->descriptor, journal_name(ledger->folder).text, 0);
        fclose(ledger->journal);
    }
    json_decref(ledger->files);
}
