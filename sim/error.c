#include "sim/error.h"

#include <stdarg.h>
#include <stdio.h>

bw_status bw_fail(bw_error *error, bw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return status;
}
