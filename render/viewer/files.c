#include "files.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

Stamp stamp_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return (Stamp){0};
    return (Stamp){(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

bool stamps_match(Stamp a, Stamp b) { return memcmp(&a, &b, sizeof a) == 0; }

Path format_path(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof path.text)
        path.text[0] = '\0'; /* cut short, it might name another file */
    return path;
}

bool path_is_taken(const char *path) { return lstat(path, &(struct stat){0}) == 0; }

Path free_path(const char *start, const char *end) {
    for (int number = 1;; number++) {
        Path path = format_path("%s%d%s", start, number, end);
        if (!path_is_taken(path.text))
            return path;
    }
}
