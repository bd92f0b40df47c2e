/* Reads the structs that start with their size, whichever version of the header made them. */
#ifndef WF_API_TAGGED_H
#define WF_API_TAGGED_H

#include <wefft/wefft.h>

/* Copies `given` into `known`, a struct of `size` bytes. Fields that an older caller lacks become
 * zero, and those that a newer one adds must be zero. `name` and `initialiser` are for messages. */
wefft_status wf_read_tagged(const void *given, void *known, size_t size, const char *name,
                            const char *initialiser);

/* The same for a struct whose size is recorded elsewhere. */
wefft_status wf_read_sized(const void *given, size_t tag, void *known, size_t size,
                           const char *name, const char *initialiser);

#endif
