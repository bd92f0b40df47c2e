/* Builds indented text in memory. A failure sticks, so callers check once, at the end. */
#ifndef WF_BASE_WRITER_H
#define WF_BASE_WRITER_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. The owner frees `text`, which is NULL until something is written. */
typedef struct wf_writer {
    char *text;
    size_t length, capacity;
    int depth;
    bool failed;
} wf_writer;

#define WF_WRITER_FORMAT __attribute__((format(printf, 2, 3)))

/* Appends text, indented if it starts a line. Never pass %f, %g or %a: they follow the locale. */
void wf_write(wf_writer *writer, const char *format, ...) WF_WRITER_FORMAT;

/* Appends text and ends the line. */
void wf_line(wf_writer *writer, const char *format, ...) WF_WRITER_FORMAT;

/* Appends text and " {", and indents what follows until wf_close. */
void wf_open(wf_writer *writer, const char *format, ...) WF_WRITER_FORMAT;
void wf_else(wf_writer *writer);
void wf_close(wf_writer *writer);

/* Appends a C literal of 21 significant digits, the same in every locale. */
void wf_write_real(wf_writer *writer, long double value);

#endif
