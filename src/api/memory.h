/* Buffers, whether their handles are addresses or memory objects. */
#ifndef WF_API_MEMORY_H
#define WF_API_MEMORY_H

#include "api/device.h"
#include "api/layout.h"
#include "base/error.h"

/* For the CPU. A NULL handle stays NULL. */
static inline void *wf_host_address(wefft_buffer buffer) {
    return buffer.handle ? (char *)buffer.handle + buffer.offset : NULL;
}

static inline bool wf_has_memory_objects(const wefft_device *device) {
    return device->gpu && device->gpu->driver->measure;
}

/* A buffer's address, or its distance from the well-aligned start of its memory object. */
static inline uint64_t wf_buffer_position(const wefft_device *device, wefft_buffer buffer) {
    return (wf_has_memory_objects(device) ? 0 : (uintptr_t)buffer.handle) + (uint64_t)buffer.offset;
}

static inline bool wf_same_place(const wefft_device *device, wefft_buffer a, wefft_buffer b) {
    return wf_buffer_position(device, a) == wf_buffer_position(device, b) &&
           (a.handle == b.handle || !wf_has_memory_objects(device));
}

wefft_status wf_check_memory_object(const wefft_device *device, wefft_buffer buffer, wf_span span,
                                    const char *name);

/* Checks that the buffer exists and, where its size can be known, that it holds `span` bytes. */
static inline wefft_status wf_check_buffer(const wefft_device *device, wefft_buffer buffer,
                                           wf_span span, const char *name) {
    if (!buffer.handle)
        return WF_INVALID("%s is missing: its handle is NULL", name);
    return wf_has_memory_objects(device) ? wf_check_memory_object(device, buffer, span, name)
                                         : WEFFT_OK;
}

/* The same for an array of scalars, whose size is a power of two. */
static inline wefft_status wf_check_scalars(const wefft_device *device, wefft_buffer buffer,
                                            wf_span span, int scalar_bytes, const char *name) {
    WF_TRY(wf_check_buffer(device, buffer, span, name));
    if (wf_buffer_position(device, buffer) & (uint64_t)(scalar_bytes - 1))
        return WF_INVALID("%s is misaligned: its scalars need a multiple of %d bytes", name,
                          scalar_bytes);
    return WEFFT_OK;
}

#endif
