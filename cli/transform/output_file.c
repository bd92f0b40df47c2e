/* Writes a temporary file, and renames it when it is complete. */
#define _DEFAULT_SOURCE /* for realpath */
#include "output_file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char final_path[PATH_MAX];
static char temporary_path[PATH_MAX]; /* empty when there is none; static for the signal handler */

static void remove_and_die(int signal_number) {
    unlink(temporary_path);
    raise(signal_number);
}

static void clean_up_on_signals(void) {
    const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = remove_and_die, .sa_flags = SA_RESETHAND};
        sigaction(fatal[i], &action, NULL);
    }
    /* A limit on file sizes then makes the write fail, instead of ending the process. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

/* The temporary file must share the final one's directory for the rename to be atomic. */
static bool choose_paths(const char *path) {
    if (realpath(path, final_path) == NULL &&
        snprintf(final_path, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    const char *slash = strrchr(final_path, '/');
    int directory = slash != NULL ? (int)(slash + 1 - final_path) : 0;
    return snprintf(temporary_path, PATH_MAX, "%.*s.wefft-XXXXXX", directory, final_path) <
           PATH_MAX;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

FILE *output_file_open(const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    temporary_path[0] = '\0';
    if (exists && !S_ISREG(old.st_mode))
        return fopen(path, "wb");
    if (exists && access(path, W_OK) != 0)
        return NULL;
    if (!choose_paths(path)) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    clean_up_on_signals();
    int descriptor = mkstemp(temporary_path);
    if (descriptor < 0)
        return NULL;
    /* Some file systems have no modes, which is no reason to fail. */
    (void)fchmod(descriptor, exists ? old.st_mode & 0777 : default_mode());
    FILE *stream = fdopen(descriptor, "wb");
    if (stream == NULL) {
        close(descriptor);
        unlink(temporary_path);
        errno = ENOMEM;
    }
    return stream;
}

const char *output_file_temporary_path(void) {
    return temporary_path;
}

bool output_file_close(FILE *stream, bool keep) {
    bool is_temporary = temporary_path[0] != '\0';
    int cause = errno;
    bool closed = fclose(stream) == 0;
    bool kept = keep && closed && (!is_temporary || rename(temporary_path, final_path) == 0);
    if (keep)
        cause = errno;
    if (is_temporary && !kept)
        unlink(temporary_path);
    temporary_path[0] = '\0';
    errno = cause;
    return kept;
}
