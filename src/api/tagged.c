/* Checks a size tag, and copies the struct behind it. */
#include "api/tagged.h"

#include "base/error.h"

#include <string.h>

/* No struct will grow this large, so a larger tag was never initialised. */
enum { MAX_TAG = 4096 };

wefft_status wf_read_tagged(const void *given, void *known, size_t size, const char *name,
                            const char *initialiser) {
    if (!given)
        return WF_INVALID("%s is NULL", name);
    return wf_read_sized(given, *(const size_t *)given, known, size, name, initialiser);
}

wefft_status wf_read_sized(const void *given, size_t tag, void *known, size_t size,
                           const char *name, const char *initialiser) {
    if (tag < sizeof tag || tag > MAX_TAG)
        return WF_INVALID("%s.size is %zu: start the struct with %s", name, tag, initialiser);
    for (size_t i = size; i < tag; i++)
        if (((const char *)given)[i] != 0)
            return WF_UNSUPPORTED("%s sets a field at byte %zu, which wefft %s does not know", name,
                                  i, wefft_version());
    if (tag < size)
        memset(known, 0, size);
    memcpy(known, given, tag < size ? tag : size);
    return WEFFT_OK;
}
