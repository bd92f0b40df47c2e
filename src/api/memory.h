/* Buffers, whether their handles are addresses or memory objects. */
#ifndef WF_API_MEMORY_H
#define WF_API_MEMORY_H

#include "api/device.h"
#include "api/layout.h"

/* For the CPU. A NULL handle stays NULL. */
static inline void *wf_host_address(wefft_buffer buffer) {
    return buffer.handle ? (char *)buffer.handle + buffer.offset : NULL;
}

/* A buffer's address, or its distance from the well-aligned start of its memory object. */
uint64_t wf_buffer_position(const wefft_device *device, wefft_buffer buffer);

bool wf_same_place(const wefft_device *device, wefft_buffer a, wefft_buffer b);

/* Checks that the buffer exists and, where its size can be known, that it holds `span` bytes. */
wefft_status wf_check_buffer(const wefft_device *device, wefft_buffer buffer, wf_span span,
                             const char *name);

#endif
