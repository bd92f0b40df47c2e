/* The command line of `transform`, which wefft and wefft-mpi share. */
#ifndef WEFFT_CLI_TRANSFORM_REQUEST_H
#define WEFFT_CLI_TRANSFORM_REQUEST_H

#include "fftn.h"

typedef struct transform_request {
    const char *input_path, *output_path, *device;
    fftn_options transform;
} transform_request;

bool transform_request_parse(int argc, char **argv, transform_request *asked, message *error);

#define TRANSFORM_HELP                                                                             \
    "Gives what scipy.fft's fftn, ifftn, rfftn or irfftn gives.\n"                                 \
    "\n"                                                                                           \
    "  --inverse     ifftn, or irfftn with --real\n"                                               \
    "  --real        rfftn: keep half of the last transformed axis\n"                              \
    "  --axes 0,2    the axes to transform (default: all); negative counts from the end\n"         \
    "  --length N    crop or pad the last of them to N; for irfftn, the real length\n"             \
    "  --norm NORM   backward (the default), ortho or forward\n"                                   \
    "  --device D    auto (the default), cpu, cuda, hip or opencl, with optional :N\n"

#endif
