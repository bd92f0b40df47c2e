/* Opens the device that a command line names. */
#ifndef WEFFT_CLI_DEVICE_H
#define WEFFT_CLI_DEVICE_H

#include "message.h"

#include <wefft/wefft.h>

/* As wefft_device_open, but if that gives the CPU it gets `cpu_threads` threads. */
bool device_open(const char *name, int cpu_threads, wefft_device **device, message *error);

bool device_is_cpu(const wefft_device *device);

/* Turns a status into a message. */
static inline bool library_ok(wefft_status status, message *error) {
    return status == WEFFT_OK || FAIL(error, "%s", wefft_last_error());
}

#endif
