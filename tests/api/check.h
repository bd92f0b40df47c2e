/* cmocka, with assertions on a status and its message. */
#ifndef WEFFT_TESTS_API_CHECK_H
#define WEFFT_TESTS_API_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <wefft/wefft.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Limits under which a transform of a few hundred points takes several passes. */
#define TINY_LIMITS "tile_bytes=1024,threads=16,max_prime=7,max_radix=8,cluster=1"

/* A prime that needs a workspace under TINY_LIMITS. */
enum { WORKSPACE_LENGTH = 263 };

static inline void check_status(wefft_status status, wefft_status expected, const char *words,
                                const char *file, int line) {
    if (status == expected && strstr(wefft_last_error(), words))
        return;
    print_error("expected status %d and \"%s\", but got %d and \"%s\"\n", expected, words, status,
                wefft_last_error());
    _fail(file, line);
}

#define assert_ok(call) check_status(call, WEFFT_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_invalid(call, words) assert_fails(call, WEFFT_ERROR_INVALID, words)

static inline wefft_device *open_or_skip_test(wefft_status (*open)(const char *, wefft_device **),
                                              const char *name) {
    wefft_device *device = NULL;
    wefft_status status = open(name, &device);
    if (status == WEFFT_ERROR_NO_DEVICE) {
        print_message("skipped: %s\n", wefft_last_error());
        skip();
    }
    assert_ok(status);
    return device;
}

/* A target needs its compiler, which may not be installed. */
static inline wefft_device *open_target_or_skip(const char *name) {
    return open_or_skip_test(wefft_device_open_target, name);
}

#endif
