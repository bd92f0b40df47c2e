/* A dialect in which generated kernels are host C, and the compiler that loads them. */
#ifndef TESTS_GPU_HOST_KERNEL_H
#define TESTS_GPU_HOST_KERNEL_H

#include "gpu/launch.h"

extern const wf_dialect host_dialect;

/* All that a kernel sees of the simulator. A macro, so that the kernel's source can repeat it. */
#define HARDWARE_MEMBERS                                                                           \
    unsigned thread, block;                                                                        \
    void *tile;                                                                                    \
    void (*barrier)(int line, int whole_cluster);                                                  \
    void *(*remote)(void *place, unsigned block);                                                  \
    void (*count_done)(unsigned *counter);                                                         \
    void (*await_count)(const unsigned *counter, unsigned wanted);                                 \
    float (*widen)(unsigned short bits);                                                           \
    unsigned short (*narrow)(float value);

typedef struct hardware {
    HARDWARE_MEMBERS
} hardware;

enum { INPUT_IMAG = WF_MAX_SLOTS, OUTPUT_IMAG, BUFFER_COUNT };

typedef struct kernel_arguments {
    char *buffers[BUFFER_COUNT];
    int64_t offsets[BUFFER_COUNT];
    const void *tables;
    int64_t count;
    double scale, parameters[WEFFT_MAX_PARAMETERS];
} kernel_arguments;

typedef struct host_kernel {
    void *library;
    hardware *hardware;
    /* Runs the one thread that `hardware` names. */
    void (*run)(char *const *buffers, const int64_t *offsets, const void *tables, int64_t count,
                double scale, const double *parameters);
} host_kernel;

/* Signed overflow, a misaligned pair and an index outside a thread's arrays trap in the result. */
host_kernel host_kernel_compile(const wf_launch *launch);
void host_kernel_free(host_kernel *kernel);

#endif
