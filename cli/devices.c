/* `wefft devices`: what was found, and why each missing back end is missing. */
#include "commands.h"
#include "device.h"
#include "options.h"

#include <stdio.h>

static void print_device(wefft_device *device) {
    printf("%-10s %s\n", wefft_device_name(device), wefft_device_description(device));
    wefft_device_close(device);
}

/* A device that is there but cannot be opened is listed with the cause. */
static void list_back_end(const char *back_end) {
    enum { MAX_DEVICES = 64 };
    for (int number = 0; number < MAX_DEVICES; number++) {
        char name[32];
        snprintf(name, sizeof name, "%s:%d", back_end, number);
        wefft_device *device = NULL;
        wefft_status status = wefft_device_open(name, &device);
        if (status == WEFFT_OK) {
            print_device(device);
        } else if (status != WEFFT_ERROR_NO_DEVICE) {
            printf("%-10s unusable: %s\n", name, wefft_last_error());
        } else {
            if (number == 0)
                printf("%-10s missing: %s\n", back_end, wefft_last_error());
            return;
        }
    }
}

static bool run(int argc, char **argv, message *error) {
    operands rest;
    if (!options_parse(argc, argv, &(option){.name = NULL}, &rest, error))
        return false;
    if (rest.count > 0)
        return FAIL(error, "unexpected argument '%s'", rest.words[0]);
    wefft_device *device = NULL;
    if (!library_ok(wefft_device_open("cpu", &device), error))
        return false;
    print_device(device);
    list_back_end("cuda");
    list_back_end("hip");
    list_back_end("opencl");
    if (!library_ok(wefft_device_open("auto", &device), error))
        return false;
    printf("%-10s is %s\n", "auto", wefft_device_name(device));
    wefft_device_close(device);
    return true;
}

const command devices_command = {
    .name = "devices",
    .summary = "list the devices, and why each missing back end is missing",
    .help = "usage: wefft devices\n"
            "\n"
            "Lists the names that --device takes, and says which device `auto` is.\n",
    .run = run,
};
