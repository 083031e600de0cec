#include "io/output/ledger.h"

#include "io/output/formats.h"
#include "sim/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Listing {
    struct dirent **entries;
    int count;
} Listing;

static bw_status list_folder(const bw_folder *folder, Listing *listing, bw_error *error) {
    listing->count = scandirat(folder->descriptor, ".", &listing->entries, NULL, versionsort);
    if (listing->count >= 0)
        return BW_OK;
    *listing = (Listing){0};
    return bw_folder_fail(folder, "list", "", errno, error);
}

static void free_listing(Listing *listing) {
    for (int index = 0; index < listing->count; index++)
        free(listing->entries[index]);
    free(listing->entries);
}

static bw_status remove_file(const bw_folder *folder, const char *name, bw_error *error) {
    if (unlinkat(folder->descriptor, name, 0) != 0 && errno != ENOENT)
        return bw_folder_fail(folder, "remove", name, errno, error);
    return BW_OK;
}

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
    char *name = NULL;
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
static bw_status take_stock(bw_ledger *ledger, const Listing *listing, const char **stranger, bw_error *error) {
    BW_TRY(read_journal(ledger, error));
    json_t *present = json_object();
    bw_status status = BW_OK;
    for (int index = 0; index < listing->count && status == BW_OK; index++) {
        const char *name = listing->entries[index]->d_name;
        if (!bw_is_frame_name(ledger->folder->run, name))
            continue;
        if (bw_file_set_has(ledger->files, name))
            status = bw_file_set_add(present, name, error);
        else if (!*stranger)
            *stranger = name;
    }
    json_decref(ledger->files);
    ledger->files = present;
    return status;
}

/* Removes the temporaries of killed processes and, if `frames`, the earlier run. */
static bw_status clear(bw_ledger *ledger, const Listing *listing, bool frames, bw_error *error) {
    const bw_folder *folder = ledger->folder;
    for (int index = 0; index < listing->count; index++) {
        const char *name = listing->entries[index]->d_name;
        if (bw_folder_is_temporary(folder, name) || (frames && bw_file_set_has(ledger->files, name)))
            BW_TRY(remove_file(folder, name, error));
    }
    if (!frames)
        return BW_OK;
    json_object_clear(ledger->files);
    if (ftruncate(fileno(ledger->journal), 0) != 0)
        return bw_folder_fail(folder, "write", journal_name(folder).text, errno, error);
    return BW_OK;
}

static bw_status claim(bw_ledger *ledger, const Listing *listing, const bw_manifest *manifest, bool alone,
                       bool overwrite, bw_error *error) {
    const bw_folder *folder = ledger->folder;
    bw_earlier_run earlier = BW_EARLIER_NONE;
    const char *stranger = NULL;
    BW_TRY(bw_manifest_read_earlier(manifest, folder, &earlier, ledger->files, error));
    BW_TRY(take_stock(ledger, listing, &stranger, error));

    /* Without their manifest, nothing tells what the journal's files show. */
    bool different = earlier == BW_EARLIER_DIFFERENT || (earlier == BW_EARLIER_NONE && json_object_size(ledger->files));
    if (different && !alone)
        return bw_fail(error, BW_ERROR_INPUT, "a different run of %s is writing to %s now; choose another folder",
                       folder->run, folder->path);
    if (different && !overwrite)
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s holds a different earlier run of %s; replace it with --overwrite, or choose another folder",
                       folder->path, folder->run);
    if (stranger && !overwrite)
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s holds %s, which no manifest accounts for; allow writing over such files with --overwrite, "
                       "or choose another folder",
                       folder->path, stranger);
    return alone ? clear(ledger, listing, different, error) : BW_OK;
}

bw_status bw_ledger_open(bw_ledger *ledger, const bw_folder *folder, bw_manifest *manifest, bool overwrite,
                         bw_error *error) {
    ledger->folder = folder;
    ledger->files = json_object();
    bool alone = false;
    BW_TRY(open_journal(ledger, &alone, error));

    Listing listing;
    BW_TRY(list_folder(folder, &listing, error));
    bw_status status = claim(ledger, &listing, manifest, alone, overwrite, error);
    free_listing(&listing);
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

    Listing listing;
    const char *stranger = NULL;
    BW_TRY(list_folder(ledger->folder, &listing, error));
    bw_status status = take_stock(ledger, &listing, &stranger, error);
    free_listing(&listing);
    BW_TRY(status);
    BW_TRY(bw_manifest_write(manifest, ledger->folder, ledger->files, error));
    return remove_file(ledger->folder, journal_name(ledger->folder).text, error);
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
