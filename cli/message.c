/* Formats failure messages. */
#include "message.h"

#include <stdarg.h>
#include <stdio.h>

void message_set(message *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}
