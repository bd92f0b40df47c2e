/* A HIP device as a place to race: its default stream, timed by the host's clock. */
#include "backend.h"
#include "device.h"
#include "library.h"

static int (*copy_on_device)(void *to, void *from, size_t bytes, void *stream);

/* wefft has loaded one of these already. */
static bool open_hip(bench_site *site, message *error) {
    (void)site;
    static const char *const files[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        NULL};
    const bench_symbol symbols[] = {{"hipMemcpyDtoDAsync", &copy_on_device}, {NULL, NULL}};
    return bench_library_load(files, symbols, error);
}

static bool copy(const bench_site *site, wefft_buffer to, wefft_buffer from, int64_t bytes,
                 message *error) {
    (void)site;
    int result = copy_on_device((char *)to.handle + to.offset, (char *)from.handle + from.offset,
                                (size_t)bytes, NULL);
    return result == 0 || FAIL(error, "copying: HIP error %d", result);
}

static bool finish(const bench_site *site, message *error) {
    return library_ok(wefft_wait(site->device, NULL), error);
}

static const char *const peer_names[] = {NULL};

const bench_backend bench_hip_backend = {
    .name = "hip",
    .peer_names = peer_names,
    .plans_ahead = true,
    .rounds = 7,
    /* Long enough that the wait at each end is about 1%. */
    .sample_seconds = 1.5e-3,
    .copy = copy,
    .wait = finish,
    .open = open_hip,
};
