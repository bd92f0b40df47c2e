/* Reads the arguments of `transform`. */
#include "request.h"

#include "options.h"
#include "problem_text.h"

#include <string.h>

static bool parse_norm(const char *name, fftn_norm *norm, message *error) {
    static const char *const names[] = {"backward", "ortho", "forward"};
    for (*norm = NORM_BACKWARD; *norm <= NORM_FORWARD; ++*norm)
        if (strcmp(name, names[*norm]) == 0)
            return true;
    return FAIL(error, "--norm %s: expected backward, ortho or forward", name);
}

bool transform_request_parse(int argc, char **argv, transform_request *asked, message *error) {
    *asked = (transform_request){.device = "auto"};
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
