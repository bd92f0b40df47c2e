/* Asks the system how much memory there can be. */
#include "base/host_memory.h"

#include "base/error.h"

#include <sys/resource.h>
#include <unistd.h>

/* Less than this is filled at once, and is not worth the system calls. */
enum { SMALL_BYTES = 16 << 20 };

static uint64_t process_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

static uint64_t physical_bytes(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
}

wefft_status wf_require_host_memory(int64_t bytes, const char *purpose) {
    if (bytes < SMALL_BYTES)
        return WEFFT_OK;
    const struct {
        uint64_t bytes;
        const char *name;
    } limits[] = {{process_limit(RLIMIT_AS), "ulimit -v allows"},
                  {process_limit(RLIMIT_DATA), "ulimit -d allows"},
                  {physical_bytes(), "this machine has"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if ((uint64_t)bytes > limits[i].bytes)
            return WF_FAIL(WEFFT_ERROR_OUT_OF_MEMORY,
                           "out of host memory: %lld bytes are needed for %s, and %s %llu",
                           (long long)bytes, purpose, limits[i].name,
                           (unsigned long long)limits[i].bytes);
    return WEFFT_OK;
}
