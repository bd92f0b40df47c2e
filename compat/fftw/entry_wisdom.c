/* The entry points for wisdom and the planner's settings. wefft measures nothing, so it exports an
 * empty list, and checks and discards what is imported. */
#include "interface.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define LIST_NAME PREFIX "wisdom"

static const char no_wisdom[] = "(wefft " LIST_NAME ")\n";

ENTRY(void, export_wisdom, void (*write)(char, void *), void *data) {
    for (const char *next = no_wisdom; *next; next++)
        write(*next, data);
}

ENTRY(char *, export_wisdom_to_string, void) {
    return strdup(no_wisdom);
}

ENTRY(void, export_wisdom_to_file, FILE *file) {
    fputs(no_wisdom, file);
}

ENTRY(int, export_wisdom_to_filename, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    bool written = fputs(no_wisdom, file) != EOF;
    return fclose(file) == 0 && written;
}

/* Wisdom is one list in parentheses, with a name that tells the precision near its start. Nothing
 * after the list is read. */
ENTRY(int, import_wisdom, int (*read)(void *), void *data) {
    int next = read(data);
    while (next > 0 && isspace((unsigned char)next))
        next = read(data);
    if (next != '(')
        return false;
    char start[128] = "";
    size_t length = 0;
    for (ptrdiff_t depth = 1; depth > 0; depth += (next == '(') - (next == ')')) {
        next = read(data);
        if (next <= 0)
            return false;
        if (length < sizeof start - 1)
            start[length++] = (char)next;
    }
    return strstr(start, " " LIST_NAME) != NULL;
}

static int read_from_string(void *data) {
    const char **rest = data;
    return **rest ? (unsigned char)*(*rest)++ : EOF;
}

static int read_from_file(void *file) {
    return getc(file);
}

ENTRY(int, import_wisdom_from_string, const char *text) {
    return FFTW(import_wisdom)(read_from_string, &text);
}

ENTRY(int, import_wisdom_from_file, FILE *file) {
    return FFTW(import_wisdom)(read_from_file, file);
}

ENTRY(int, import_wisdom_from_filename, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    int imported = FFTW(import_wisdom_from_file)(file);
    fclose(file);
    return imported;
}

ENTRY(int, import_system_wisdom, void) {
    return FFTW(import_wisdom_from_filename)(PRECISION == WEFFT_F32 ? "/etc/fftw/wisdomf"
                                                                    : "/etc/fftw/wisdom");
}

ENTRY(void, forget_wisdom, void) {
}

ENTRY(void, cleanup, void) {
}

ENTRY(void, set_timelimit, double seconds) {
    (void)seconds;
}

SUBROUTINE(export_wisdom, void (*write)(char *, void *), void *data) {
    for (const char *next = no_wisdom; *next; next++)
        write(&(char){*next}, data);
}

typedef struct fortran_reader {
    void (*read)(int *, void *);
    void *data;
} fortran_reader;

static int read_from_fortran(void *data) {
    const fortran_reader *reader = data;
    int next = EOF;
    reader->read(&next, reader->data);
    return next;
}

SUBROUTINE(import_wisdom, int *imported, void (*read)(int *, void *), void *data) {
    *imported = FFTW(import_wisdom)(read_from_fortran, &(fortran_reader){read, data});
}

SUBROUTINE(import_system_wisdom, int *imported) {
    *imported = FFTW(import_system_wisdom)();
}

SUBROUTINE(forget_wisdom, void) {
}

SUBROUTINE(cleanup, void) {
}

SUBROUTINE(set_timelimit, const double *seconds) {
    (void)seconds;
}
