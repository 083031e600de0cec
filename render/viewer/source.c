#include "source.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

void source_keep(Source *source, Stamp worked) {
    if (stamps_match(worked, source->stamp))
        return;
    int file = open(source->path, O_RDONLY | O_CLOEXEC), copy = memfd_create("scene", MFD_CLOEXEC);
    if (sendfile(copy, file, nullptr, (size_t)worked.size) == worked.size &&
        stamps_match(worked, stamp_of(source->path))) {
        int older = source->copy;
        source->copy = copy;
        source->stamp = worked;
        copy = older;
    }
    close_if_open(file);
    close_if_open(copy);
}

void source_close(Source *source) { close_if_open(source->copy); }

Path source_copy_path(const Source *source) { return format_path("/proc/self/fd/%d", source->copy); }

void source_explain(const Source *source, bw_error *error) {
    Path copy = source_copy_path(source);
    bw_error cause = *error;
    if (strncmp(cause.message, copy.text, strlen(copy.text)) == 0)
        fail(error, cause.status, "%s%s", source->path, cause.message + strlen(copy.text));
}
