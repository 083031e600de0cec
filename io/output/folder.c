#include "io/output/folder.h"

#include "sim/cluster.h"
#include "sim/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_RUN = NAME_MAX - 40 };

/* Returns 0 or an errno value. */
static int make_folders(char *path) {
    for (char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        char separator = *end;
        *end = '\0';
        int cause = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *end = separator;
        if (cause)
            return cause;
    }
    return 0;
}

bw_status bw_folder_open(bw_folder *folder, const char *path, const char *run, bw_error *error) {
    folder->descriptor = -1;
    if (!run || !*run || strchr(run, '/') || strlen(run) > LONGEST_RUN)
        return bw_fail(error, BW_ERROR_INPUT, "a run's name must be 1 to %d bytes long, with no slash", LONGEST_RUN);
    if (!path || !*path || strlen(path) >= sizeof folder->path)
        return bw_fail(error, BW_ERROR_INPUT, "the output folder's path must be 1 to %d bytes long", PATH_MAX - 1);
    snprintf(folder->run, sizeof folder->run, "%s", run);
    snprintf(folder->path, sizeof folder->path, "%s", path);

    int cause = make_folders(folder->path);
    if (!cause) {
        folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        cause = folder->descriptor < 0 ? errno : 0;
    }
    if (cause)
        return bw_fail(error, BW_ERROR_FILE, "cannot make the folder %s: %s", path, strerror(cause));
    return BW_OK;
}

void bw_folder_close(bw_folder *folder) {
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    folder->descriptor = -1;
}

bw_status bw_folder_fail(const bw_folder *folder, const char *verb, const char *name, int cause, bw_error *error) {
    const char *separator = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    return bw_fail(error, BW_ERROR_FILE, "cannot %s %s%s%s: %s", verb, folder->path, separator, name, strerror(cause));
}

bw_file_name bw_file_name_make(const char *format, ...) {
    bw_file_name name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

FILE *bw_folder_stream(const bw_folder *folder, const char *name, int flags, const char *mode) {
    int file = openat(folder->descriptor, name, flags | O_CLOEXEC, 0666);
    FILE *stream = file < 0 ? nullptr : fdopen(file, mode);
    if (file >= 0 && !stream)
        close(file);
    return stream;
}

bw_status bw_folder_list(const bw_folder *folder, bw_listing *listing, bw_error *error) {
    listing->count = scandirat(folder->descriptor, ".", &listing->entries, nullptr, versionsort);
    if (listing->count >= 0)
        return BW_OK;
    *listing = (bw_listing){0};
    return bw_folder_fail(folder, "list", "", errno, error);
}

void bw_listing_free(bw_listing *listing) {
    for (int index = 0; index < listing->count; index++)
        free(listing->entries[index]);
    free(listing->entries);
}

bw_status bw_folder_remove(const bw_folder *folder, const char *name, bw_error *error) {
    if (unlinkat(folder->descriptor, name, 0) != 0 && errno != ENOENT)
        return bw_folder_fail(folder, "remove", name, errno, error);
    return BW_OK;
}

bool bw_folder_has(const bw_folder *folder, const char *name) {
    return faccessat(folder->descriptor, name, F_OK, 0) == 0;
}

/* Hidden, so that no program takes it for a frame. */
static bw_file_name temporary_name(const bw_folder *folder, uint64_t tag) {
    return bw_file_name_make(".%s.%016" PRIx64 ".part", folder->run, tag);
}

bool bw_folder_is_temporary(const bw_folder *folder, const char *name) {
    size_t tag_offset = strlen(folder->run) + 2;
    return strlen(name) > tag_offset &&
           strcmp(name, temporary_name(folder, strtoull(name + tag_offset, nullptr, 16)).text) == 0;
}

int bw_write_parts(int file, const bw_bytes *parts, int count) {
    for (int part = 0; part < count; part++) {
        for (size_t done = 0; done < parts[part].size;) {
            ssize_t written = write(file, (const char *)parts[part].data + done, parts[part].size - done);
            if (written >= 0)
                done += (size_t)written;
            else if (errno != EINTR)
                return errno;
        }
    }
    return 0;
}

/* Not mkstemp, whose files ignore the umask and only their owner can read. */
static bw_status draw_tag(const bw_folder *folder, const char *name, uint64_t *tag, bw_error *error) {
    return getrandom(tag, sizeof *tag, 0) < 0 ? bw_folder_fail(folder, "write", name, errno, error) : BW_OK;
}

static bw_status fill_temporary(const bw_folder *folder, const char *name, uint64_t tag, bw_content_fn *fill,
                                const void *user, bw_error *error) {
    int file =
        openat(folder->descriptor, temporary_name(folder, tag).text, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (file < 0)
        return bw_folder_fail(folder, "write", name, errno, error);
    int cause = fill(file, user, error);
    if (close(file) != 0 && !cause)
        cause = errno;
    return cause < 0 ? error->status : cause ? bw_folder_fail(folder, "write", name, cause, error) : BW_OK;
}

typedef struct Parts {
    size_t offset;
    const bw_bytes *parts;
    int count;
} Parts;

static int put_parts(int file, const void *user, bw_error *) {
    const Parts *p = user;
    return lseek(file, (off_t)p->offset, SEEK_SET) < 0 ? errno : bw_write_parts(file, p->parts, p->count);
}

bw_status bw_folder_write_at(const bw_folder *folder, const char *name, uint64_t tag, size_t offset,
                             const bw_bytes *parts, int count, bw_error *error) {
    return fill_temporary(folder, name, tag, put_parts, &(Parts){offset, parts, count}, error);
}

static int sync_file(int file, const void *, bw_error *) { return fdatasync(file) == 0 ? 0 : errno; }

bw_status bw_folder_sync(const bw_folder *folder, const char *name, uint64_t tag, bw_error *error) {
    return fill_temporary(folder, name, tag, sync_file, nullptr, error);
}

/* Rank 0 leaves a file that every rank must see, or their parts would never meet. */
bw_status bw_folder_join(const bw_folder *folder, bw_cluster *cluster, uint64_t *tag, bw_error *error) {
    bool leads = bw_cluster_rank(cluster) == 0;
    bw_status status = leads ? draw_tag(folder, folder->run, tag, error) : BW_OK;
    if (!cluster)
        return status;
    if (status == BW_OK && leads)
        status = bw_folder_write_at(folder, folder->run, *tag, 0, nullptr, 0, error);
    uint64_t tags[BW_MAX_SLABS];
    BW_TRY(bw_cluster_agree(cluster, status, error));
    BW_TRY(bw_cluster_gather(cluster, tag, tags, sizeof *tag, error));
    *tag = tags[0];
    if (!bw_folder_has(folder, temporary_name(folder, *tag).text))
        status =
            bw_fail(error, BW_ERROR_FILE,
                    "%s is not the folder that rank 0 sees: npy and checkpoints need one that all share", folder->path);
    status = bw_cluster_agree(cluster, status, error);
    if (status != BW_OK)
        bw_folder_discard(folder, *tag);
    return status;
}

bw_status bw_folder_publish(const bw_folder *folder, const char *name, uint64_t tag, bw_error *error) {
    if (renameat(folder->descriptor, temporary_name(folder, tag).text, folder->descriptor, name) != 0)
        return bw_folder_fail(folder, "write", name, errno, error);
    return BW_OK;
}

void bw_folder_discard(const bw_folder *folder, uint64_t tag) {
    unlinkat(folder->descriptor, temporary_name(folder, tag).text, 0);
}

bw_status bw_folder_fill(const bw_folder *folder, const char *name, bw_content_fn *fill, const void *user,
                         bw_error *error) {
    uint64_t tag = 0;
    BW_TRY(draw_tag(folder, name, &tag, error));
    if (fill_temporary(folder, name, tag, fill, user, error) == BW_OK &&
        bw_folder_publish(folder, name, tag, error) == BW_OK)
        return BW_OK;
    bw_folder_discard(folder, tag);
    return error->status;
}

bw_status bw_folder_write(const bw_folder *folder, const char *name, const bw_bytes *parts, int count,
                          bw_error *error) {
    return bw_folder_fill(folder, name, put_parts, &(Parts){0, parts, count}, error);
}
