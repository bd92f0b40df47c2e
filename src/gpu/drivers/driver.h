/* What the run time asks of a vendor's API. Every function may be called from any thread. */
#ifndef WF_GPU_DRIVERS_DRIVER_H
#define WF_GPU_DRIVERS_DRIVER_H

#include "base/bytes.h"
#include "gpu/launch.h"

typedef struct wf_driver wf_driver;

enum { WF_NAME_CAPACITY = 32, WF_DESCRIPTION_CAPACITY = 384 };

/* What the cache must know of how kernels are compiled. */
typedef struct wf_compiler {
    char target[WF_DESCRIPTION_CAPACITY];    /* the same for all cards that run its code */
    char exact_target[2 * WF_NAME_CAPACITY]; /* a narrower one that is compiled for, or "" */
    const char *options;
    char version[WF_DESCRIPTION_CAPACITY]; /* "" if there is no compiler */
    char absence[WF_DESCRIPTION_CAPACITY]; /* in that case, why */
} wf_compiler;

/* One device in one context: the first member of a driver's own struct. */
typedef struct wf_gpu {
    const wf_driver *driver;
    char name[WF_NAME_CAPACITY];
    char description[WF_DESCRIPTION_CAPACITY];
    wf_limits limits;        /* as wf_gpu_complete_limits takes them */
    wf_limits target_limits; /* those of the card's named target; zeros if there is none */
    int64_t max_blocks;
    int64_t max_grid_threads; /* 0 for no limit */
    wf_compiler compiler;
    bool absent;            /* a named target: it compiles, loads and unloads, and no more */
    uint64_t identity[2];   /* equal for those of a driver's GPUs that can share kernels */
    struct wf_cache *cache; /* the run time's; drivers leave it alone */
} wf_gpu;

static inline bool wf_has_compiler(const wf_gpu *gpu) {
    return gpu->compiler.version[0] != '\0';
}

/* Whether a kernel can run in its launch's shape, which is known only once it is compiled. */
typedef enum wf_fit { WF_FITS, WF_BLOCK_TOO_LARGE, WF_CLUSTER_TOO_LARGE } wf_fit;

/* A compiled kernel: the first member of a driver's own struct. */
typedef struct wf_kernel {
    wf_fit fit;
    int64_t bytes;              /* roughly what it costs to keep */
    int registers, stack_bytes; /* per thread; 0 where the driver does not say */
} wf_kernel;

/* A kernel argument in the precision of the arithmetic. */
typedef union wf_real {
    float f32;
    double f64;
} wf_real;

static inline wf_real wf_real_from(double value, wefft_precision precision) {
    return precision == WEFFT_F64 ? (wf_real){.f64 = value} : (wf_real){.f32 = (float)value};
}

/* A launch that is ready to go but for the caller's buffers. The numbers are wf_launch's. */
typedef struct wf_command {
    wf_kernel *kernel;
    void *tables; /* on the device */
    int64_t blocks, count, cleared_bytes;
    int threads, cluster, local_bytes, slot_count, parameter_count;
    bool early;
    wf_real scale;
    size_t real_bytes;
} wf_command;

/* What differs from one execution to the next. */
typedef struct wf_run {
    wefft_buffer data[WF_MAX_SLOTS];
    wefft_buffer in_imag, out_imag;
    wf_real parameters[WEFFT_MAX_PARAMETERS];
    void *queue; /* NULL is the default one */

    /* As in wefft_args, for drivers that take events. */
    int wait_count;
    void *const *wait_events;
    void **done_event;

    /* NULL, or a fence that the caller has locked. The run starts on the device when the fence's
     * previous run has ended, and takes its place. */
    void **fence;
} wf_run;

enum { WF_ARGUMENT_COUNT = 2 * (WF_MAX_SLOTS + 2) + WEFFT_MAX_PARAMETERS + 3 };

typedef struct wf_arguments {
    const void *values[WF_ARGUMENT_COUNT];
    size_t sizes[WF_ARGUMENT_COUNT];
    int count;
} wf_arguments;

static inline void wf_add_argument(wf_arguments *arguments, const void *value, size_t size) {
    arguments->values[arguments->count] = value;
    arguments->sizes[arguments->count++] = size;
}

static inline void wf_add_buffer_argument(wf_arguments *arguments, const wefft_buffer *buffer) {
    wf_add_argument(arguments, &buffer->handle, sizeof buffer->handle);
    wf_add_argument(arguments, &buffer->offset, sizeof buffer->offset);
}

/* Points at a kernel's arguments, in the order that wf_launch gives. */
static inline void wf_list_arguments(const wf_command *command, const wf_run *run,
                                     wf_arguments *arguments) {
    arguments->count = 0;
    for (int slot = 0; slot < command->slot_count; slot++)
        wf_add_buffer_argument(arguments, &run->data[slot]);
    wf_add_buffer_argument(arguments, &run->in_imag);
    wf_add_buffer_argument(arguments, &run->out_imag);
    for (int i = 0; i < command->parameter_count; i++)
        wf_add_argument(arguments, &run->parameters[i], command->real_bytes);
    wf_add_argument(arguments, &command->tables, sizeof command->tables);
    wf_add_argument(arguments, &command->count, sizeof command->count);
    wf_add_argument(arguments, &command->scale, command->real_bytes);
}

struct wf_driver {
    const char *name;
    const wf_dialect *dialect;
    bool takes_events;

    /* `gpus_only` leaves out devices that are really the host's processor. */
    wefft_status (*open)(int index, bool gpus_only, wf_gpu **gpu);
    wefft_status (*adopt)(void *context, void *device, wf_gpu **gpu);
    wefft_status (*open_target)(const char *architecture, wf_gpu **gpu); /* may be NULL */
    void (*close)(wf_gpu *gpu);

    /* `contents`, unless NULL, is visible to every queue on return. Disturbs no caller's queue. */
    wefft_status (*alloc)(wf_gpu *gpu, int64_t bytes, const void *contents, void **handle);
    /* Work that uses the memory may be in flight. */
    void (*free)(wf_gpu *gpu, void *handle);
    /* Host memory that the device can reach directly. Both are NULL where there is none. */
    wefft_status (*alloc_pinned)(wf_gpu *gpu, int64_t bytes, void **memory);
    void (*free_pinned)(wf_gpu *gpu, void *memory);
    /* The size of a memory object. NULL where handles are plain addresses. */
    wefft_status (*measure)(wf_gpu *gpu, void *handle, int64_t *bytes);
    wefft_status (*upload)(wf_gpu *gpu, wefft_buffer to, const void *from, int64_t bytes);
    wefft_status (*download)(wf_gpu *gpu, void *to, wefft_buffer from, int64_t bytes);
    wefft_status (*wait)(wf_gpu *gpu, void *queue);

    /* These read the launch's name, threads, cluster and local_bytes. The first compiles its source
     * and, unless `image` is NULL, leaves there what the second takes instead, or nothing if the
     * vendor gives nothing. The caller frees the image, whatever the status. */
    wefft_status (*compile)(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                            wf_kernel **kernel);
    wefft_status (*load)(wf_gpu *gpu, const wf_launch *launch, wf_slice image, wf_kernel **kernel);
    void (*unload)(wf_gpu *gpu, wf_kernel *kernel);

    wefft_status (*create_fence)(wf_gpu *gpu, void **fence);
    void (*destroy_fence)(wf_gpu *gpu, void *fence);

    /* Enqueues the commands to run one after another. It never waits. */
    wefft_status (*enqueue)(wf_gpu *gpu, const wf_command *commands, int count, const wf_run *run);
};

extern const wf_driver wf_cuda_driver, wf_hip_driver, wf_opencl_driver;

#endif
