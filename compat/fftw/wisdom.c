/* Reads and merges wisdom as text. A list is "(", a heading that names the precision and the build
 * of FFTW, entries in parentheses of their own, and ")". */
#define _GNU_SOURCE /* for memmem */
#include "wisdom.h"

#include "interface.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST_NAME " " PREFIX "wisdom"

static char *kept; /* NULL, or a list with entries */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_imported;

/* With the opening parenthesis. */
static size_t heading_length(const char *list) {
    return 1 + strcspn(list + 1, "()\n");
}

/* Closes a stream of open_memstream's, and gives its text if all was written and `wanted`. */
static char *close_text(FILE *stream, char **text, bool wanted) {
    wanted &= !ferror(stream);
    if (fclose(stream) == 0 && wanted)
        return *text;
    free(*text);
    return NULL;
}

char *wisdom_read(int (*read)(void *), void *data) {
    int next = read(data);
    while (next > 0 && isspace((unsigned char)next))
        next = read(data);
    char *list = NULL;
    size_t length = 0;
    FILE *stream = next == '(' ? open_memstream(&list, &length) : NULL;
    if (!stream)
        return NULL;
    for (ptrdiff_t depth = 0; next > 0; next = read(data)) {
        fputc(next, stream);
        depth += (next == '(') - (next == ')');
        if (depth == 0)
            break;
    }
    bool is_whole = next > 0 && fflush(stream) == 0;
    return close_text(stream, &list,
                      is_whole && memmem(list, heading_length(list), LIST_NAME, strlen(LIST_NAME)));
}

/* The older list, and then the entries that only the newer has. */
static char *merge(const char *older, const char *newer) {
    char *list = NULL;
    size_t length = 0, older_length = strlen(older);
    FILE *stream = open_memstream(&list, &length);
    if (!stream)
        return NULL;
    fwrite(older, 1, older_length - 1, stream);
    for (const char *entry = strchr(newer + 1, '('); entry; entry = strchr(entry + 1, '(')) {
        size_t entry_length = strcspn(entry, ")") + 1;
        if (!memmem(older, older_length, entry, entry_length))
            fprintf(stream, "  %.*s\n", (int)entry_length, entry);
    }
    fputc(')', stream);
    return close_text(stream, &list, true);
}

/* One list cannot hold the entries of two builds of FFTW, so then the later import wins. */
bool wisdom_keep(const char *list) {
    if (!strchr(list + 1, '('))
        return true;
    pthread_mutex_lock(&lock);
    bool same_build = kept && strncmp(kept, list, heading_length(list)) == 0;
    char *both = same_build ? merge(kept, list) : strdup(list);
    if (both) {
        free(kept);
        kept = both;
    }
    pthread_mutex_unlock(&lock);
    return both != NULL;
}

char *wisdom_copy(void) {
    char *copy = NULL;
    pthread_mutex_lock(&lock);
    int length = asprintf(&copy, "%s\n", kept ? kept : "(wefft" LIST_NAME ")");
    pthread_mutex_unlock(&lock);
    return length < 0 ? NULL : copy;
}

bool wisdom_is_imported(void) {
    return is_imported;
}

void wisdom_set_imported(bool imported) {
    is_imported = imported;
}
