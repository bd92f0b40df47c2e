/* The growing text buffer behind generated source and plan descriptions. */
#include "base/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT_WIDTH = 4, USUAL_PIECE_BYTES = 256 };

static bool reserve(wf_writer *writer, size_t extra) {
    size_t needed = writer->length + extra + 1;
    if (!writer->failed && needed > writer->capacity) {
        char *grown = realloc(writer->text, 2 * needed);
        writer->failed = !grown;
        if (grown) {
            writer->text = grown;
            writer->capacity = 2 * needed;
        }
    }
    return !writer->failed;
}

static void indent(wf_writer *writer) {
    bool at_line_start = writer->length == 0 || writer->text[writer->length - 1] == '\n';
    size_t width = (size_t)writer->depth * INDENT_WIDTH;
    if (at_line_start && reserve(writer, width)) {
        memset(writer->text + writer->length, ' ', width);
        writer->length += width;
        writer->text[writer->length] = '\0';
    }
}

__attribute__((format(printf, 2, 0))) static void append(wf_writer *writer, const char *format,
                                                         va_list arguments) {
    if (format[0] != '\n')
        indent(writer);
    size_t room = USUAL_PIECE_BYTES;
    while (reserve(writer, room)) {
        va_list copy;
        va_copy(copy, arguments);
        int written = vsnprintf(writer->text + writer->length, room + 1, format, copy);
        va_end(copy);
        if (written < 0) {
            writer->failed = true;
        } else if ((size_t)written <= room) {
            writer->length += (size_t)written;
            return;
        }
        room = (size_t)written;
    }
}

void wf_write(wf_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(writer, format, arguments);
    va_end(arguments);
}

void wf_line(wf_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(writer, format, arguments);
    va_end(arguments);
    wf_write(writer, "\n");
}

void wf_open(wf_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(writer, format, arguments);
    va_end(arguments);
    wf_write(writer, " {\n");
    writer->depth++;
}

void wf_else(wf_writer *writer) {
    writer->depth--;
    wf_open(writer, "} else");
}

void wf_close(wf_writer *writer) {
    writer->depth--;
    wf_line(writer, "}");
}

void wf_write_real(wf_writer *writer, long double value) {
    enum { DECIMALS = 20 };
    char local[64];
    (void)snprintf(local, sizeof local, "%.*Le", DECIMALS, value);
    /* Whatever lies between the first digit and the decimals is the locale's decimal point. */
    int leading = local[0] == '-' ? 2 : 1;
    const char *exponent = strrchr(local, 'e');
    if (exponent)
        wf_write(writer, "%.*s.%s", leading, local, exponent - DECIMALS);
    else
        writer->failed = true;
}
