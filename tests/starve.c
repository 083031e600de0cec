/* Fails one of Billow's own allocations, which the linker routes through here: number STARVE_AT, from 1. Only the first
 * STARVE_REPEATS at each place in the code count. Without STARVE_AT, it prints how many there were. */
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static long count;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, nullptr, 10) : 0;
}

static bool fails(const void *place) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        const void *place;
        long hits;
    } places[4096], *entry;
    pthread_mutex_lock(&mutex);
    for (entry = places; entry->place && entry->place != place;)
        entry++;
    entry->place = place;
    bool is_chosen = ++entry->hits <= setting("STARVE_REPEATS") && ++count == setting("STARVE_AT");
    pthread_mutex_unlock(&mutex);
    if (is_chosen)
        errno = ENOMEM;
    return is_chosen;
}

[[gnu::destructor]] static void report(void) {
    if (!getenv("STARVE_AT"))
        printf("allocations: %ld\n", count);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage): the linker's names */
#define WRAP(Type, name, parameters, arguments, failure) \
    Type __real_##name parameters;                       \
    Type __wrap_##name parameters { return fails(__builtin_return_address(0)) ? failure : __real_##name arguments; }

WRAP(void *, malloc, (size_t size), (size), nullptr)
WRAP(void *, calloc, (size_t items, size_t size), (items, size), nullptr)
WRAP(void *, realloc, (void *old, size_t size), (old, size), nullptr)
WRAP(void *, reallocarray, (void *old, size_t items, size_t size), (old, items, size), nullptr)
WRAP(int, posix_memalign, (void **memory, size_t step, size_t size), (memory, step, size), ENOMEM)
WRAP(char *, strdup, (const char *text), (text), nullptr)
WRAP(char *, strndup, (const char *text, size_t size), (text, size), nullptr)
WRAP(char *, realpath, (const char *path, char *whole), (path, whole), nullptr)
WRAP(int, vasprintf, (char **text, const char *format, va_list values), (text, format, values), -1)
WRAP(FILE *, open_memstream, (char **text, size_t *size), (text, size), nullptr)
WRAP(locale_t, newlocale, (int parts, const char *name, locale_t base), (parts, name, base), nullptr)

int __wrap_asprintf(char **text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = fails(__builtin_return_address(0)) ? -1 : __real_vasprintf(text, format, values);
    va_end(values);
    return length;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage) */
