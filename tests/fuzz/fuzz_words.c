/* Reads any text as each kind of word that a user types: a problem, a pipeline, the name of a
 * device or a target, and WEFFT_LIMITS. A problem goes on through the library's validation. */
#include "api/limit_overrides.h"
#include "api/validate.h"
#include "fuzz.h"
#include "gpu/drivers/nvidia.h"
#include "layout.h"
#include "pipeline.h"
#include "problem_text.h"

#include <stdlib.h>
#include <string.h>

/* ---- Problems ---- */

enum { MOST_LISTED_ELEMENTS = 128 };

static bool elements_coincide(const array_layout *layout) {
    int64_t places[MOST_LISTED_ELEMENTS];
    for (int64_t i = 0; i < layout->elements; i++) {
        places[i] = 0;
        for (int64_t axis = 0, rest = i; axis < layout->rank; rest /= layout->shape[axis++])
            places[i] += rest % layout->shape[axis] * layout->strides[axis];
        for (int64_t earlier = 0; earlier < i; earlier++)
            if (places[earlier] == places[i])
                return true;
    }
    return false;
}

/* The command line works out layouts by itself, and must agree with the library. */
static void check_array(const wefft_problem *problem, array_side side, wf_span bytes) {
    array_layout layout = layout_of(problem, side);
    PROPERTY(bytes.begin == layout.lowest * layout.scalar_bytes);
    PROPERTY(bytes.end - bytes.begin == layout.span * layout.scalar_bytes);
    if (side == SIDE_OUTPUT && layout.elements <= MOST_LISTED_ELEMENTS)
        PROPERTY(!elements_coincide(&layout));
}

static void check_validation(const wefft_problem *problem) {
    static wf_request request;
    wefft_problem known;
    wf_problem valid;
    request.empty = false;
    request.in_span = request.out_span = (wf_span){0, 0};
    wefft_set_last_error("");
    if (wf_validate_problem(problem, &known, &valid, &request) != WEFFT_OK) {
        PROPERTY(strstr(wefft_last_error(), "problem."));
        return;
    }
    check_array(problem, SIDE_INPUT, request.in_span);
    check_array(problem, SIDE_OUTPUT, request.out_span);
}

static bool are_equal(const wefft_problem *a, const wefft_problem *b) {
    return a->kind == b->kind && a->precision == b->precision && a->direction == b->direction &&
           a->flags == b->flags && a->rank == b->rank && a->batch_axes == b->batch_axes &&
           a->scale == b->scale && memcmp(a->shape, b->shape, sizeof a->shape) == 0 &&
           memcmp(a->in_strides, b->in_strides, sizeof a->in_strides) == 0 &&
           memcmp(a->out_strides, b->out_strides, sizeof a->out_strides) == 0 &&
           memcmp(a->r2r_kinds, b->r2r_kinds, sizeof a->r2r_kinds) == 0;
}

static bool read_problem(const char *word) {
    wefft_problem problem, again;
    message error = {""};
    if (!problem_parse(word, &problem, &error)) {
        PROPERTY(error.text[0] != '\0');
        return false;
    }
    PROPERTY(problem_parse(problem_print(&problem).text, &again, &error));
    PROPERTY(are_equal(&problem, &again));
    check_validation(&problem);
    return true;
}

/* ---- The other words ---- */

static bool read_pipeline(const char *word) {
    pipeline parsed;
    message error = {""};
    if (!pipeline_parse(word, &parsed, &error)) {
        PROPERTY(error.text[0] != '\0');
        return false;
    }
    PROPERTY(is_pipeline_word(word) && parsed.rank >= 1 && parsed.rank <= PIPELINE_AXES);
    PROPERTY(parsed.shape[0] > 0 && parsed.shape[1] > 0 && parsed.shape[2] > 0 && parsed.batch > 0);
    PROPERTY(shape_points(parsed.shape) * parsed.batch <= WF_MAX_ELEMENTS);
    return true;
}

/* A name that is well spelled may still be missing, as every GPU is here. */
static bool read_name(const char *word, wefft_status (*open)(const char *, wefft_device **)) {
    wefft_device *device = NULL;
    wefft_set_last_error("");
    wefft_status status = open(word, &device);
    if (status == WEFFT_OK)
        PROPERTY(strcmp(wefft_device_name(device), "cpu") == 0);
    else
        PROPERTY(!device && wefft_last_error()[0] != '\0');
    wefft_device_close(device);
    PROPERTY(status == WEFFT_OK || status == WEFFT_ERROR_NO_DEVICE ||
             status == WEFFT_ERROR_INVALID);
    return status != WEFFT_ERROR_INVALID;
}

static bool read_limits(const char *list) {
    wf_limits card;
    PROPERTY(wf_nvidia_limits(90, &card));
    card.max_prime = card.max_radix = 64;
    wf_limits lowered = card;
    wefft_status status = wf_shrink_limits(list, &lowered);
    PROPERTY(status == WEFFT_OK || strstr(wefft_last_error(), "WEFFT_LIMITS"));
#define LOWERED(field, least) PROPERTY(lowered.field >= (least) && lowered.field <= card.field)
    LOWERED(tile_bytes, 256);
    LOWERED(max_prime, 5);
    LOWERED(max_radix, 4);
    LOWERED(threads, 1);
    LOWERED(lanes, 1);
    LOWERED(processors, 1);
    LOWERED(cluster, 1);
    LOWERED(chain_bytes, 0);
    return status == WEFFT_OK;
}

bool fuzz_input(wf_slice input) {
    char *word = copy_of(input);
    (void)take_largest_allocation();
    int readings = read_problem(word) + read_pipeline(word) + read_limits(word);
    PROPERTY(take_largest_allocation() == 0);
    readings += read_name(word, wefft_device_open) + read_name(word, wefft_device_open_target);
    PROPERTY(readings <= 1);
    free(word);
    return readings > 0;
}

void fuzz_seeds(seed_visitor *visit) {
    static const char *const valid[] = {
        "c2c:f32:8x20x30,axes=0+2,ostrides=1/8/160",
        "r2c:f64:4,batch=2,stride=2,overwrite,measure,split-out",
        "c2r:f16:5x1x6,inplace,forward,scale=0.125,caller-workspace",
        "dst1+dct2:bf16:3x4,batch=0,istrides=-12/4/1,backward",
        "c2c:f64:2x3x4,ostrides=7/5/-2,split",
        "c2c:f64:65536x65536x65536",
        "pme:f32:96x96x96,sums,inplace",
        "potential:f64:20x24x30,batch=32",
        "density:f32:4096x2x2",
        "convolve:f32:64x64,padded,real",
        "auto",
        "cpu:0",
        "opencl:12",
        "cuda:sm_90",
        "hip:gfx90a:sramecc+:xnack-",
        "tile_bytes=512,max_prime=13,max_radix=8,threads=32,cluster=1,lanes=4,fp64=0",
    };
    static const char *const invalid[] = {"c2c:f32", "cuda:sm_1", "threads=0"};
    for (int i = 0; i < COUNT_OF(valid); i++)
        visit((wf_slice){valid[i], strlen(valid[i])}, true);
    for (int i = 0; i < COUNT_OF(invalid); i++)
        visit((wf_slice){invalid[i], strlen(invalid[i])}, false);
}
