/* `wefft explain`: prints the plan of a problem. */
#include "commands.h"
#include "device.h"
#include "options.h"
#include "pipeline_plans.h"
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

static void print_heading(const char *word, const wefft_device *device) {
    printf("%s on %s (%s)\n", word, wefft_device_name(device), wefft_device_description(device));
}

static bool explain_pipeline(wefft_device *device, const char *word, const pipeline *spec,
                             wefft_detail detail, message *error) {
    pipeline_tables tables;
    pipeline_plans made = {0};
    bool ok = pipeline_tables_create(spec, &tables, error) &&
              pipeline_plans_create(device, spec, &tables, &made, error);
    if (ok)
        print_heading(word, device);
    for (int i = 0; ok && i < made.count; i++) {
        if (made.count > 1)
            printf("\nplan %d of %d\n", i + 1, made.count);
        ok = print_description(made.plans[i], detail, error);
    }
    pipeline_plans_destroy(&made);
    pipeline_tables_free(&tables);
    return ok;
}

static bool explain(wefft_device *device, wefft_problem problem, wefft_detail detail,
                    message *error) {
    problem_word word = problem_print(&problem);
    /* The plan never runs, so it need not allocate a workspace. */
    problem.flags |= WEFFT_CALLER_WORKSPACE;
    wefft_plan *plan = NULL;
    if (!library_ok(wefft_plan_create(device, &problem, &plan), error))
        return false;
    print_heading(word.text, device);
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
    const char *word = rest.words[0];
    bool is_pipeline = is_pipeline_word(word);
    pipeline spec;
    wefft_problem problem;
    if (is_pipeline ? !pipeline_parse(word, &spec, error) : !problem_parse(word, &problem, error))
        return false;
    wefft_device *device = NULL;
    wefft_status status = target != NULL ? wefft_device_open_target(target, &device)
                                         : wefft_device_open(name != NULL ? name : "auto", &device);
    wefft_detail detail = source ? WEFFT_DETAIL_SOURCE : WEFFT_DETAIL_PASSES;
    bool ok = library_ok(status, error) &&
              (is_pipeline ? explain_pipeline(device, word, &spec, detail, error)
                           : explain(device, problem, detail, error));
    wefft_device_close(device);
    return ok;
}

const command explain_command = {
    .name = "explain",
    .summary = "print a problem's passes, bytes moved, workspace and source",
    .help =
        "usage: wefft explain PROBLEM [--source] [--device D | --target T]\n"
        "\n"
        "  PROBLEM      a transform such as r2c:f32:84x84x72, or a pipeline: pme:f32:96x96x96,\n"
        "               potential:f64:96x96x96,batch=32, density:f64:75x75x75, convolve:f32:1024\n"
        "  --source     also print the generated kernels\n"
        "  --device D   auto (the default), cpu, cuda, hip or opencl, with optional :N\n"
        "  --target T   plan and compile for a GPU that need not be present, such as\n"
        "               cuda:sm_90 or hip:gfx942\n",
    .run = run,
};
