/* `wefft explain`: prints the plan of a problem. */
#include "commands.h"
#include "device.h"
#include "options.h"
#include "problem_text.h"

#include <stdio.h>
#include <stdlib.h>

static bool print_description(const wefft_plan *plan, wefft_detail detail, message *error) {
    size_t length = wefft_plan_describe(plan, detail, NULL, 0);
    char *text = malloc(length + 1);
    bool described =
        length > 0 && text != NULL && wefft_plan_describe(plan, detail, text, length + 1) == length;
    if (described)
        fputs(text, stdout);
    free(text);
    return described || FAIL(error, "out of memory");
}

static bool explain(wefft_device *device, wefft_problem problem, wefft_detail detail,
                    message *error) {
    problem_word word = problem_print(&problem);
    /* The plan never runs, so it need not allocate a workspace. */
    problem.flags |= WEFFT_CALLER_WORKSPACE;
    wefft_plan *plan = NULL;
    if (!library_ok(wefft_plan_create(device, &problem, &plan), error))
        return false;
    printf("%s on %s (%s)\n", word.text, wefft_device_name(device),
           wefft_device_description(device));
    bool printed = print_description(plan, detail, error);
    wefft_plan_destroy(plan);
    return printed;
}

static bool run(int argc, char **argv, message *error) {
    const char *name = NULL;
    const char *target = NULL;
    bool source = false;
    const option table[] = {
        {"--device", .text = &name},
        {"--target", .text = &target},
        {"--source", .flag = &source},
        {.name = NULL},
    };
    operands rest;
    if (!options_parse(argc, argv, table, &rest, error))
        return false;
    if (rest.count != 1)
        return FAIL(error, "expected one problem, such as r2c:f32:84x84x72");
    if (name != NULL && target != NULL)
        return FAIL(error, "give --device or --target, not both");
    wefft_problem problem;
    if (!problem_parse(rest.words[0], &problem, error))
        return false;
    wefft_device *device = NULL;
    wefft_status status = target != NULL ? wefft_device_open_target(target, &device)
                                         : wefft_device_open(name != NULL ? name : "auto", &device);
    bool ok = library_ok(status, error) &&
              explain(device, problem, source ? WEFFT_DETAIL_SOURCE : WEFFT_DETAIL_PASSES, error);
    wefft_device_close(device);
    return ok;
}

const command explain_command = {
    .name = "explain",
    .summary = "print a problem's passes, bytes moved, workspace and source",
    .help = "usage: wefft explain PROBLEM [--source] [--device D | --target T]\n"
            "\n"
            "  --source     also print the generated kernels\n"
            "  --device D   auto (the default), cpu, cuda, hip or opencl, with optional :N\n"
            "  --target T   plan and compile for a GPU that need not be present: cuda:sm_90\n",
    .run = run,
};
