/* The shared libwefft hides wf_set_error, so the shared libwefft_mpi has this one. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void wf_set_error(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wefft_set_last_error(text);
}
