/* The entry points for wisdom and the planner's settings. */
#include "interface.h"
#include "wisdom.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int read_from_string(void *data) {
    const char **rest = data;
    return **rest ? (unsigned char)*(*rest)++ : EOF;
}

static int read_from_file(void *file) {
    return getc(file);
}

static void write_to_file(char next, void *file) {
    putc(next, file);
}

/* Reading a pipe or a terminal could wait for ever. */
static bool holds_wisdom(const char *path) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    char *list = wisdom_read(read_from_file, file);
    bool found = list != NULL;
    free(list);
    fclose(file);
    return found;
}

ENTRY(void, export_wisdom, void (*write)(char, void *), void *data) {
    char *list = wisdom_copy();
    for (const char *next = list; next && *next; next++)
        write(*next, data);
    free(list);
}

ENTRY(char *, export_wisdom_to_string, void) {
    return wisdom_copy();
}

ENTRY(void, export_wisdom_to_file, FILE *file) {
    FFTW(export_wisdom)(write_to_file, file);
}

/* wefft has learnt nothing that could replace what a file holds. */
ENTRY(int, export_wisdom_to_filename, const char *path) {
    if (holds_wisdom(path))
        return true;
    char *list = wisdom_copy();
    FILE *file = list ? fopen(path, "w") : NULL;
    bool written = file && fputs(list, file) != EOF;
    free(list);
    return file && fclose(file) == 0 && written;
}

ENTRY(int, import_wisdom, int (*read)(void *), void *data) {
    char *list = wisdom_read(read, data);
    bool imported = list && wisdom_keep(list);
    free(list);
    if (imported)
        wisdom_set_imported(true);
    return imported;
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

/* It is not kept, lest it take the place of the user's. */
ENTRY(int, import_system_wisdom, void) {
    bool found = holds_wisdom(PRECISION == WEFFT_F32 ? "/etc/fftw/wisdomf" : "/etc/fftw/wisdom");
    if (found)
        wisdom_set_imported(true);
    return found;
}

/* The text stays: FFTW would have learnt it again by the next export. */
ENTRY(void, forget_wisdom, void) {
    wisdom_set_imported(false);
}

ENTRY(void, cleanup, void) {
    FFTW(forget_wisdom)();
}

ENTRY(void, set_timelimit, double seconds) {
    (void)seconds;
}

SUBROUTINE(export_wisdom, void (*write)(char *, void *), void *data) {
    char *list = wisdom_copy();
    for (char *next = list; next && *next; next++)
        write(next, data);
    free(list);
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
    FFTW(forget_wisdom)();
}

SUBROUTINE(cleanup, void) {
    FFTW(cleanup)();
}

SUBROUTINE(set_timelimit, const double *seconds) {
    (void)seconds;
}
