/* A batch of f32 transforms with a known result, and its buffers on a device. These helpers need no
 * cmocka: where they cannot do their job they print why and exit. */
#ifndef WEFFT_TESTS_API_SAMPLE_H
#define WEFFT_TESTS_API_SAMPLE_H

#include <stdbool.h>
#include <wefft/wefft.h>

enum { EXIT_SKIPPED = 77 };

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
#define REQUIRE_OK(call) REQUIRE((call) == WEFFT_OK)
_Noreturn void give_up(const char *condition, const char *file, int line);

/* Zeroed. */
void *allocate(int64_t count, size_t size);

/* Exits with EXIT_SKIPPED, after saying why, if the device is missing. */
wefft_device *open_or_skip(const char *name);

/* Plans under these WEFFT_LIMITS, which may be NULL. */
wefft_plan *plan_with_limits(wefft_device *device, const wefft_problem *problem,
                             const char *limits);

typedef struct sample {
    wefft_problem problem;
    int64_t scalars, bytes;
    float *input;
    double *expected;
} sample;

sample sample_create(int64_t length, int64_t batch, uint32_t flags);
void sample_destroy(sample *data);

/* One run of a sample. Each variant has its own input, so that runs cannot pass for each other. */
typedef struct trial {
    const sample *data;
    wefft_device *device;
    int variant;
    wefft_args args; /* in and out are set */
} trial;

/* Allocates and loads. The arrays start `offset` bytes into their buffers. */
trial trial_create(wefft_device *device, const sample *data, int variant, int64_t offset);
void trial_destroy(trial *run);

/* Uploads the input, and fills a separate output with NaN. */
void trial_load(const trial *run);

/* Gives the run a workspace full of NaN, `offset` bytes into its buffer. */
void trial_add_workspace(trial *run, const wefft_plan *plan, int64_t offset);

/* Whether the output meets the accuracy bound, with a separate input kept. */
bool trial_is_right(const trial *run);

/* Whether the input and the output are as trial_load left them. */
bool trial_is_untouched(const trial *run);

void fill_with_nan(wefft_device *device, wefft_buffer buffer, int64_t bytes);
bool is_all_nan(wefft_device *device, wefft_buffer buffer, int64_t bytes);

#endif
