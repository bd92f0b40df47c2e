/* `wefft transform`: one .npy file in, its transform out. */
#include "commands.h"
#include "device.h"
#include "output_file.h"
#include "parallel.h"
#include "progress.h"
#include "request.h"

#include <errno.h>
#include <string.h>

static bool load(const char *path, npy_array *array, message *error) {
    FILE *stream = fopen(path, "rb");
    if (stream == NULL)
        return FAIL(error, "%s: cannot open: %s", path, strerror(errno));
    message cause;
    bool ok = npy_read(stream, array, &cause);
    fclose(stream);
    return ok || FAIL(error, "%s: %s", path, cause.text);
}

static bool save(const char *path, const npy_array *array, message *error) {
    FILE *stream = output_file_open(path);
    if (stream != NULL && output_file_close(stream, npy_write(stream, array)))
        return true;
    return FAIL(error, "%s: cannot write: %s", path, strerror(errno));
}

static bool run(int argc, char **argv, message *error) {
    transform_request asked;
    wefft_device *device = NULL;
    npy_array array = {.data = NULL};
    bool ok = transform_request_parse(argc, argv, &asked, error) &&
              device_open(asked.device, core_count(), &device, error) &&
              load(asked.input_path, &array, error) &&
              fftn(device, &asked.transform, &array, error) &&
              save(asked.output_path, &array, error);
    progress_clear();
    npy_free(&array);
    wefft_device_close(device);
    return ok;
}

const command transform_command = {
    .name = "transform",
    .summary = "transform an .npy file as scipy.fft does",
    .help = "usage: wefft transform IN.npy OUT.npy [options]\n"
            "\n" TRANSFORM_HELP,
    .run = run,
};
