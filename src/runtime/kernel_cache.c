/* Looks for a kernel in memory and then on the disk, and compiles it only if it is in neither. */
#include "runtime/kernel_cache.h"

#include "base/error.h"

#include <stdlib.h>

/* Everything that a driver reads when it loads a kernel. The name is part of the source. */
static wf_bytes memory_key(const wf_launch *launch) {
    wf_bytes key = {0};
    wf_put_text(&key, "kernel");
    wf_put_text(&key, launch->source);
    wf_put_number(&key, launch->threads);
    wf_put_number(&key, launch->cluster);
    wf_put_number(&key, launch->local_bytes);
    return key;
}

const char *wf_kernel_source(const wf_cached *kernel) {
    wf_reader key = {.rest = kernel->key};
    wf_get_text(&key);
    return wf_get_text(&key);
}

static wf_bytes disk_key(const wf_gpu *gpu, const char *target, const wf_launch *launch) {
    wf_bytes key = {0};
    wf_put_text(&key, "kernel");
    wf_put_text(&key, gpu->driver->name);
    wf_put_text(&key, target);
    wf_put_text(&key, gpu->compiler.options);
    wf_put_text(&key, launch->source);
    return key;
}

/* An image that the driver refuses is a miss like any other. */
static wf_kernel *load_stored(wf_gpu *gpu, const char *target, const wf_launch *launch) {
    const wf_disk *disk = wf_cache_disk(gpu);
    if (disk->mode == WF_DISK_OFF || !target[0])
        return NULL;
    wf_kernel *kernel = NULL;
    wf_bytes key = disk_key(gpu, target, launch), image = {0};
    bool loaded = !key.failed &&
                  wf_disk_read(disk, wf_slice_of(&key), gpu->compiler.version, &image) &&
                  gpu->driver->load(gpu, launch, wf_slice_of(&image), &kernel) == WEFFT_OK;
    free(key.data);
    free(image.data);
    return loaded ? kernel : NULL;
}

/* For the card's exact target if it has one, which precompiled kernels seldom name. */
static const char *own_target(const wf_gpu *gpu) {
    return gpu->compiler.exact_target[0] ? gpu->compiler.exact_target : gpu->compiler.target;
}

static wefft_status store(wf_gpu *gpu, const wf_launch *launch, wf_slice image) {
    wf_bytes key = disk_key(gpu, own_target(gpu), launch);
    wefft_status status = key.failed ? WF_OUT_OF_HOST_MEMORY()
                                     : wf_disk_write(wf_cache_disk(gpu), wf_slice_of(&key),
                                                     gpu->compiler.version, image);
    free(key.data);
    return status;
}

static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, wf_kernel **kernel) {
    const wf_disk *disk = wf_cache_disk(gpu);
    if (!wf_has_compiler(gpu))
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE,
                       "%s for %s is not in the kernel cache (%s), and there is no compiler: %s",
                       launch->name, gpu->compiler.target,
                       disk->mode == WF_DISK_OFF ? "off" : disk->path, gpu->compiler.absence);
    wf_bytes image = {0};
    wefft_status status =
        gpu->driver->compile(gpu, launch, wf_disk_is_written(disk) ? &image : NULL, kernel);
    if (status == WEFFT_OK && image.size > 0) {
        status = store(gpu, launch, wf_slice_of(&image));
        if (status != WEFFT_OK)
            gpu->driver->unload(gpu, *kernel);
    }
    free(image.data);
    return status;
}

static void unload(wf_gpu *gpu, void *kernel) {
    gpu->driver->unload(gpu, kernel);
}

static wefft_status acquire(wf_gpu *gpu, const wf_launch *launch, bool may_compile,
                            wf_cached **cached) {
    wf_bytes key = memory_key(launch);
    wefft_status status = wf_cache_claim(gpu, &key, may_compile, cached);
    free(key.data);
    if (!*cached || (*cached)->value)
        return status;
    wf_kernel *kernel = load_stored(gpu, gpu->compiler.exact_target, launch);
    if (!kernel)
        kernel = load_stored(gpu, gpu->compiler.target, launch);
    if (!kernel && may_compile)
        status = compile(gpu, launch, &kernel);
    if (status == WEFFT_OK && kernel) {
        wf_cache_fill(gpu, *cached, kernel, kernel->bytes, unload);
    } else {
        wf_cache_release(gpu, *cached);
        *cached = NULL;
    }
    return status;
}

wefft_status wf_kernel_acquire(wf_gpu *gpu, const wf_launch *launch, wf_cached **kernel) {
    return acquire(gpu, launch, true, kernel);
}

wefft_status wf_kernel_find(wf_gpu *gpu, const wf_launch *launch, wf_cached **kernel) {
    return acquire(gpu, launch, false, kernel);
}

wefft_status wf_tables_acquire(wf_gpu *gpu, const wf_launch *launch, wf_cached **tables) {
    wf_bytes key = {0};
    wf_put_text(&key, "tables");
    wf_put_block(&key, (wf_slice){launch->tables, (size_t)launch->table_bytes});
    wefft_status status = wf_cache_claim(gpu, &key, true, tables);
    free(key.data);
    if (!*tables || (*tables)->value)
        return status;
    void *handle = NULL;
    status = gpu->driver->alloc(gpu, launch->table_bytes, launch->tables, &handle);
    if (status == WEFFT_OK) {
        wf_cache_fill(gpu, *tables, handle, launch->table_bytes, gpu->driver->free);
    } else {
        wf_cache_release(gpu, *tables);
        *tables = NULL;
    }
    return status;
}
