/* Opens devices by name, with threads on the CPU. */
#include "device.h"

#include <string.h>

bool device_is_cpu(const wefft_device *device) {
    return strncmp(wefft_device_name(device), "cpu", strlen("cpu")) == 0;
}

bool device_open(const char *name, int cpu_threads, wefft_device **device, message *error) {
    if (!library_ok(wefft_device_open(name, device), error))
        return false;
    if (!device_is_cpu(*device))
        return true;
    wefft_device_close(*device);
    *device = NULL;
    wefft_cpu_options options = {WEFFT_CPU_OPTIONS_INIT, .threads = cpu_threads};
    return library_ok(wefft_device_open_cpu(&options, device), error);
}
