/* Looks for each peer among the built-in ones, then among loadable modules. */
#include "roster.h"

#include "backend.h"
#include "library.h"
#include "peers/peers.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const bench_peer *built_in_peer(const char *name) {
    static const bench_peer *const peers[] = {&bench_cufft_peer, &bench_cufft_dropin_peer,
                                              &bench_fftw_peer,  &bench_fftw_dropin_peer,
                                              &bench_mkl_peer,   NULL};
    const bench_peer *const *peer = peers;
    while (*peer && strcmp((*peer)->name, name) != 0)
        peer++;
    return *peer;
}

static const bench_peer *load_module(const char *const *files, message *error) {
    const bench_peer *peer = NULL;
    const bench_symbol symbols[] = {{"wefft_bench_module", &peer}, {NULL, NULL}};
    return bench_library_load(files, symbols, error) ? peer : NULL;
}

/* The build leaves modules in peers/ beside the program. The loader's own path is tried next. */
static const bench_peer *find_module(const char *name, const char *backend, message *error) {
    char relative[BENCH_NAME_CAPACITY], path[BENCH_PATH_CAPACITY];
    snprintf(relative, sizeof relative, "peers/wefft-peer-%s-%s.so", name, backend);
    bench_path_from_program(relative, path);
    const char *file = access(path, F_OK) == 0 ? path : strrchr(path, '/') + 1;
    return load_module((const char *[]){file, NULL}, error);
}

static bool is_usual_peer(const bench_backend *backend, const char *name) {
    for (const char *const *usual = backend->peer_names; *usual; usual++)
        if (strcmp(*usual, name) == 0)
            return true;
    return false;
}

static const bench_peer *find_peer(const bench_backend *backend, const char *name, message *error) {
    if (strchr(name, '/'))
        return load_module((const char *[]){name, NULL}, error);
    const bench_peer *peer = built_in_peer(name);
    return peer ? peer : find_module(name, backend->name, error);
}

static bool races_unasked(const char *name) {
    const bench_peer *peer = built_in_peer(name);
    return !peer || !peer->only_on_request;
}

static void add_candidate(const bench_site *site, const char *name, bench_roster *roster) {
    bench_candidate *candidate = &roster->candidates[roster->candidate_count++];
    const bench_peer *peer = find_peer(site->backend, name, &candidate->report);
    snprintf(candidate->name, sizeof candidate->name, "%s", peer ? peer->name : name);
    if (peer && (!peer->open || peer->open(site, &candidate->report)))
        candidate->peer = roster->peers[roster->peer_count++] = peer;
}

typedef struct name_list {
    int count;
    char names[BENCH_MAX_PEERS - 1][BENCH_NAME_CAPACITY]; /* the copy takes one place */
} name_list;

static bool split_names(const bench_backend *backend, const char *text, name_list *list,
                        message *error) {
    while (*text) {
        size_t length = strcspn(text, ",");
        if (list->count == BENCH_MAX_PEERS - 1 || length >= BENCH_NAME_CAPACITY)
            return FAIL(error, "--peers: the list is too long");
        char *name = list->names[list->count++];
        snprintf(name, BENCH_NAME_CAPACITY, "%.*s", (int)length, text);
        if (!is_usual_peer(backend, name) && !strchr(name, '/') && strcmp(name, "copy") != 0)
            return FAIL(error, "--peers: there is no peer '%s' on %s", name, backend->name);
        text += length + (text[length] == ',');
    }
    return true;
}

static bool contains(const name_list *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->names[i], name) == 0)
            return true;
    return false;
}

bool bench_roster_open(const bench_site *site, const char *names, bench_roster *roster,
                       message *error) {
    name_list wanted = {0};
    if (names && !split_names(site->backend, names, &wanted, error))
        return false;
    *roster = (bench_roster){.peer_count = 1, .peers = {&bench_copy_peer}};
    /* The back end's order of loading holds whatever the order of the list. */
    for (const char *const *usual = site->backend->peer_names; *usual; usual++)
        if (names ? contains(&wanted, *usual) : races_unasked(*usual))
            add_candidate(site, *usual, roster);
    for (int i = 0; i < wanted.count; i++)
        if (strchr(wanted.names[i], '/'))
            add_candidate(site, wanted.names[i], roster);
    return true;
}
