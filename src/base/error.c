/* Keeps each thread's latest error message. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for the start of a compiler's log. Fixed, so that running out of memory can be reported. */
enum { MESSAGE_CAPACITY = 4096 };

static _Thread_local char message[MESSAGE_CAPACITY];

void wf_set_error(const char *format, ...) {
    char draft[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, strlen(draft) + 1);
}

const char *wefft_last_error(void) {
    return message;
}

void wefft_set_last_error(const char *cause) {
    wf_set_error("%s", cause ? cause : "");
}
