#include "app.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

bw_status fail(bw_error *error, bw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return status;
}

bw_status fail_out_of_memory(bw_error *error) { return fail(error, BW_ERROR_DEVICE, "out of memory"); }

bw_status flush_output(bw_status status, bw_error *error) {
    if (fflush(stdout) != 0 && status == BW_OK)
        return fail(error, BW_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
    return status;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Label format_bytes(uint64_t bytes) {
    static const char *const UNITS[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    int unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT(UNITS); unit++)
        amount /= 1024;
    Label label;
    snprintf(label.text, sizeof label.text, "%.1f %s", amount, UNITS[unit]);
    return label;
}

Label format_duration(double seconds) {
    Label label;
    int whole = (int)fmin(seconds + 0.5, INT32_MAX);
    if (whole < 10)
        snprintf(label.text, sizeof label.text, "%.1f s", seconds);
    else if (whole < 60)
        snprintf(label.text, sizeof label.text, "%d s", whole);
    else if (whole < 3600)
        snprintf(label.text, sizeof label.text, "%d min %02d s", whole / 60, whole % 60);
    else
        snprintf(label.text, sizeof label.text, "%d h %02d min", whole / 3600, whole / 60 % 60);
    return label;
}
