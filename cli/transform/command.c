/* `wefft transform`: one .npy file in, its transform out. */
#include "commands.h"
#include "device.h"
#include "fftn.h"
#include "options.h"
#include "output_file.h"
#include "parallel.h"
#include "problem_text.h"
#include "progress.h"

#include <errno.h>
#include <string.h>

typedef struct request {
    const char *input_path, *output_path, *device;
    fftn_options transform;
} request;

static bool parse_norm(const char *name, fftn_norm *norm, message *error) {
    static const char *const names[] = {"backward", "ortho", "forward"};
    for (*norm = NORM_BACKWARD; *norm <= NORM_FORWARD; ++*norm)
        if (strcmp(name, names[*norm]) == 0)
            return true;
    return FAIL(error, "--norm %s: expected backward, ortho or forward", name);
}

static bool parse_request(int argc, char **argv, request *asked, message *error) {
    *asked = (request){.device = "auto"};
    fftn_options *transform = &asked->transform;
    const char *axes = NULL;
    const char *norm = "backward";
    const option table[] = {
        {"--inverse", .flag = &transform->inverse},
        {"--real", .flag = &transform->real},
        {"--length", .integer = &transform->length, .min = 1, .max = INT64_MAX},
        {"--axes", .text = &axes},
        {"--norm", .text = &norm},
        {"--device", .text = &asked->device},
        {.name = NULL},
    };
    operands paths;
    if (!options_parse(argc, argv, table, &paths, error))
        return false;
    if (paths.count != 2)
        return FAIL(error, "expected two files, IN.npy and OUT.npy, but got %d", paths.count);
    asked->input_path = paths.words[0];
    asked->output_path = paths.words[1];
    if (axes != NULL)
        transform->axis_count = integer_list_parse(axes, ',', transform->axes, NPY_MAX_RANK);
    if (transform->axis_count < 0)
        return FAIL(error, "--axes %s: expected axis numbers such as 0,2", axes);
    return parse_norm(norm, &transform->norm, error);
}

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
    request asked;
    wefft_device *device = NULL;
    npy_array array = {.data = NULL};
    bool ok = parse_request(argc, argv, &asked, error) &&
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
            "\n"
            "Gives what scipy.fft's fftn, ifftn, rfftn or irfftn gives.\n"
            "\n"
            "  --inverse     ifftn, or irfftn with --real\n"
            "  --real        rfftn: keep half of the last transformed axis\n"
            "  --axes 0,2    the axes to transform (default: all); negative counts from the end\n"
            "  --length N    crop or pad the last of them to N; for irfftn, the real length\n"
            "  --norm NORM   backward (the default), ortho or forward\n"
            "  --device D    auto (the default), cpu, cuda, hip or opencl, with optional :N\n",
    .run = run,
};
