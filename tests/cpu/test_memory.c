/* What the engine reads and writes, under the instruction set that WEFFT_CPU_ISA names. */
#define _DEFAULT_SOURCE /* for anonymous mappings */

#include "api/plan.h"
#include "cpu/program.h"
#include "cpu/subject.h"
#include "plan/planner.h"
#include "scalar.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Pages between two that fault on any access. */
typedef struct fenced {
    char *pages;
    size_t bytes, page_bytes;
} fenced;

static fenced fence(size_t least_bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = (least_bytes + page - 1) / page * page;
    char *mapping = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(mapping != MAP_FAILED);
    assert_int_equal(mprotect(mapping + page, bytes, PROT_READ | PROT_WRITE), 0);
    return (fenced){mapping + page, bytes, page};
}

static void unfence(fenced region) {
    assert_int_equal(munmap(region.pages - region.page_bytes, region.bytes + 2 * region.page_bytes),
                     0);
}

/* Runs on read-only input, with both arrays against the fence below them or the one above. The
 * second has whatever alignment the array's size gives it. */
static void check_between_fences(const char *word) {
    subject tested = subject_create(word);
    wefft_plan *plan = subject_plan(&tested, (wefft_cpu_options){0});
    char *expected = subject_result(&tested, plan);
    for (int at_end = 0; at_end < 2; at_end++) {
        fenced in = fence(tested.bytes[SIDE_INPUT]), out = fence(tested.bytes[SIDE_OUTPUT]);
        char *input = in.pages + at_end * (in.bytes - tested.bytes[SIDE_INPUT]);
        char *output = out.pages + at_end * (out.bytes - tested.bytes[SIDE_OUTPUT]);
        memcpy(input, tested.input, tested.bytes[SIDE_INPUT]);
        assert_int_equal(mprotect(in.pages, in.bytes, PROT_READ), 0);
        assert_true(subject_run_at(&tested, plan, input, output));
        if (memcmp(output, expected, tested.bytes[SIDE_OUTPUT]) != 0)
            fail_msg("%s depends on where its arrays lie", word);
        unfence(in);
        unfence(out);
    }
    free(expected);
    wefft_plan_destroy(plan);
    subject_destroy(&tested);
}

static void arrays_are_never_overrun_and_alignment_changes_no_bit(void **state) {
    (void)state;
    static const char *const starts[] = {"c2c:f32", "c2c:f64", "r2c:f32", "r2c:f64",
                                         "c2r:f32", "c2r:f64", "r2c:f16"};
    static const char *const endings[] = {
        "", ",batch=3", ",batch=19", ",batch=19,stride=19", "x18", ",batch=17,split-"};
    for (int length = 1; length < 3000; length += length < 70 ? 1 : length / 5) {
        for (int i = 0; i < COUNT_OF(starts); i++) {
            for (int j = 0; j < COUNT_OF(endings); j++) {
                const char *side = starts[i][0] == 'r' ? "out" : "in";
                char word[80];
                snprintf(word, sizeof word, "%s:%d%s%s", starts[i], length, endings[j],
                         strchr(endings[j], '-') ? side : "");
                check_between_fences(word);
            }
        }
    }
    check_between_fences("c2c:f32:1024");
    check_between_fences("c2r:f32:2048");
    check_between_fences("r2c:f64:600000");
    check_between_fences("c2c:f32:400009");
}

static void check_unread_parts(const char *precision, int64_t length, int64_t batch) {
    char word[80];
    snprintf(word, sizeof word, "c2r:%s:%d,batch=%d", precision, (int)length, (int)batch);
    subject tested = subject_create(word);
    wefft_plan *plan = subject_plan(&tested, (wefft_cpu_options){0});
    char *expected = subject_result(&tested, plan);
    int64_t line_scalars = 2 * (length / 2 + 1);
    for (int64_t line = 0; line < batch; line++) {
        scalar_store(tested.problem.precision, tested.input, line * line_scalars + 1, NAN);
        if (length % 2 == 0)
            scalar_store(tested.problem.precision, tested.input, (line + 1) * line_scalars - 1,
                         NAN);
    }
    if (!subject_gives(&tested, plan, expected))
        fail_msg("%s reads an imaginary part that it should not", word);
    free(expected);
    wefft_plan_destroy(plan);
    subject_destroy(&tested);
}

static void c2r_does_not_read_the_imaginary_parts_at_the_ends(void **state) {
    (void)state;
    for (int length = 1; length <= 1100; length += length < 420 ? 1 : 10) {
        check_unread_parts("f32", length, 1);
        check_unread_parts("f64", length, 1);
        check_unread_parts("f32", length, 17);
    }
}

/* Programs that trap on exceptions would stop at arithmetic on stale scratch in an idle lane. */
static void idle_lanes_raise_no_exceptions(void **state) {
    (void)state;
    static const char *const starts[] = {"c2c:f32", "r2c:f32", "c2r:f32"};
    for (int length = 1; length <= 200; length++) {
        for (int i = 0; i < COUNT_OF(starts); i++) {
            char word[80];
            snprintf(word, sizeof word, "%s:%d", starts[i], length);
            subject tested = subject_create(word);
            wefft_plan *plan = subject_plan(&tested, (wefft_cpu_options){0});
            /* Signalling NaNs. */
            const wf_cpu_program *program = plan->cpu;
            for (int64_t byte = 0; byte < program->worker_bytes; byte += 4)
                memcpy(program->memory + byte, &(uint32_t){0x7fa00000}, 4);
            feclearexcept(FE_ALL_EXCEPT);
            free(subject_result(&tested, plan));
            if (fetestexcept(FE_INVALID | FE_OVERFLOW))
                fail_msg("%s raised an exception", word);
            wefft_plan_destroy(plan);
            subject_destroy(&tested);
        }
    }
}

static void a_cube_needs_memory_for_a_tile_only(void **state) {
    (void)state;
    wf_problem problem = {.storage = WEFFT_F64, .sign = -1, .scale = 1, .rank = 3};
    for (int64_t axis = 0, stride = 1; axis < 3; axis++, stride *= 240)
        problem.axes[axis] = (wf_problem_axis){
            .length = 240, .in_stride = stride, .out_stride = stride, .transformed = true};
    wf_limits limits;
    wf_pass_list list;
    wf_cpu_program *program;
    assert_ok(wf_cpu_limits(WEFFT_F64, &limits));
    assert_ok(wf_plan_passes(&problem, &limits, wf_cpu_pass_cost, &list));
    assert_ok(wf_cpu_program_create(&list, &limits, &(wefft_cpu_options){.threads = 1}, &program));
    assert_int_equal(list.scratch_bytes[WF_SCRATCH_A] + list.scratch_bytes[WF_SCRATCH_B], 0);
    assert_in_range(program->worker_bytes, 1, limits.tile_bytes + limits.cache_bytes);
    wf_cpu_program_destroy(program);
    wf_pass_list_free(&list);
}

static void an_unknown_instruction_set_is_refused(void **state) {
    (void)state;
    wf_limits limits;
    setenv("WEFFT_CPU_ISA", "mmx", 1);
    assert_fails(wf_cpu_limits(WEFFT_F32, &limits), WEFFT_ERROR_UNSUPPORTED,
                 "WEFFT_CPU_ISA is \"mmx\"");
}

int main(void) {
    wf_limits limits;
    if (wf_cpu_limits(WEFFT_F32, &limits) != WEFFT_OK) {
        printf("skipped: %s\n", wefft_last_error());
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_never_overrun_and_alignment_changes_no_bit),
        cmocka_unit_test(c2r_does_not_read_the_imaginary_parts_at_the_ends),
        cmocka_unit_test(idle_lanes_raise_no_exceptions),
        cmocka_unit_test(a_cube_needs_memory_for_a_tile_only),
        cmocka_unit_test(an_unknown_instruction_set_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
