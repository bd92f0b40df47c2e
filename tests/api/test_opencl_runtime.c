/* wefft inside an OpenCL program: the caller's context, queues, buffers and events. */
#include "api/check.h"
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/opencl_context.h"
#include "runtime/program.h"

#include <CL/cl.h>
#include <math.h>
#include <time.h>
#include <wefft/rz.h>

static wefft_device *opened; /* has a context of its own */
static wefft_device *device; /* adopted from `context` */
static cl_device_id device_id;
static cl_context context;
static sample simple, prime;

static cl_command_queue create_queue(cl_command_queue_properties properties) {
    cl_int result = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context, device_id, properties, &result);
    if (result == CL_INVALID_QUEUE_PROPERTIES) {
        print_message("skipped: the device has no out-of-order queues\n");
        skip();
    }
    assert_int_equal(result, CL_SUCCESS);
    return queue;
}

static void *create_gate(void) {
    cl_event gate = clCreateUserEvent(context, NULL);
    assert_non_null(gate);
    return gate;
}

static void open_gate(cl_event gate) {
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    clReleaseEvent(gate);
}

/* Gives the event's command ample time to run if nothing holds it back. */
static void assert_held_back(cl_event event) {
    cl_int status = CL_COMPLETE;
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    assert_true(status > CL_RUNNING);
}

static void await(cl_event event) {
    assert_int_equal(clWaitForEvents(1, &event), CL_SUCCESS);
    clReleaseEvent(event);
}

/* `gate` may be NULL. Returns the event at the run's end. */
static cl_event start(const wefft_plan *plan, const trial *run, cl_command_queue queue,
                      void *gate) {
    void *done = NULL;
    wefft_args args = run->args;
    args.queue = queue;
    args.wait_count = gate != NULL;
    args.wait_events = &gate;
    args.done_event = &done;
    assert_ok(wefft_execute(plan, &args));
    assert_non_null(done);
    return done;
}

/* Some drivers finish compiling at the first launch, which would pass for waiting. */
static wefft_plan *warm_plan(void) {
    wefft_plan *plan = plan_with_limits(device, &prime.problem, TINY_LIMITS);
    assert_true(wefft_plan_passes(plan) > 1 && wefft_plan_workspace_bytes(plan) > 0);
    trial run = trial_create(device, &prime, 9, 0);
    assert_ok(wefft_execute(plan, &run.args));
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    return plan;
}

static void an_adopted_context_is_retained(void **state) {
    (void)state;
    cl_context short_lived = clCreateContext(NULL, 1, &device_id, NULL, NULL, NULL);
    wefft_device *adopted = NULL;
    assert_ok(wefft_device_adopt_opencl(short_lived, device_id, &adopted));
    clReleaseContext(short_lived);
    assert_string_equal(wefft_device_name(adopted), wefft_device_name(opened));
    wefft_plan *plan = plan_with_limits(adopted, &simple.problem, TINY_LIMITS);
    trial run = trial_create(adopted, &simple, 0, 0);
    assert_ok(wefft_execute(plan, &run.args));
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
    wefft_device_close(adopted);
}

static void one_buffer_holds_both_arrays_if_it_is_large_enough(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_limits(device, &simple.problem, TINY_LIMITS);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 + 2 * simple.bytes, NULL, NULL);
    trial run = {&simple,
                 device,
                 0,
                 {WEFFT_ARGS_INIT, .in = {memory, 4}, .out = {memory, 4 + simple.bytes}}};
    trial_load(&run);

    wefft_args args = run.args;
    args.out.offset += 4;
    assert_invalid(wefft_execute(plan, &args), "args.out is too small");
    args.in.offset = -4;
    assert_invalid(wefft_execute(plan, &args), "args.in reaches before the start");
    assert_invalid(wefft_upload(device, args.out, simple.input, simple.bytes), "`to` is too small");
    assert_true(trial_is_untouched(&run));

    assert_ok(wefft_execute(plan, &run.args));
    assert_true(trial_is_right(&run));
    clReleaseMemObject(memory);
    wefft_plan_destroy(plan);
}

static void a_workspace_must_be_as_large_as_claimed(void **state) {
    (void)state;
    wefft_plan *plan = warm_plan();
    trial run = trial_create(device, &prime, 0, 0);
    trial_add_workspace(&run, plan, 0);
    run.args.workspace.offset = 4;
    assert_invalid(wefft_execute(plan, &run.args), "args.workspace is too small");
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

static void objects_of_another_context_are_refused(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_limits(device, &simple.problem, TINY_LIMITS);
    trial foreign = trial_create(opened, &simple, 0, 0);
    trial run = trial_create(device, &simple, 0, 0);
    assert_invalid(wefft_execute(plan, &foreign.args), "args.in: the buffer belongs to another");
    run.args.queue = ((wf_opencl *)opened->gpu)->queue;
    assert_invalid(wefft_execute(plan, &run.args), "args.queue belongs to another");
    assert_true(trial_is_untouched(&run));
    trial_destroy(&run);
    trial_destroy(&foreign);
    wefft_plan_destroy(plan);
}

static void check_events(cl_command_queue_properties properties) {
    cl_command_queue queue = create_queue(properties);
    wefft_plan *plan = warm_plan();
    trial run = trial_create(device, &prime, 1, 0);
    trial_add_workspace(&run, plan, 0);
    void *gate = create_gate();
    cl_event done = start(plan, &run, queue, gate);
    clFlush(queue);
    assert_held_back(done);
    assert_true(is_all_nan(device, run.args.workspace, run.args.workspace_bytes));
    assert_true(trial_is_untouched(&run));
    open_gate(gate);
    await(done);
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
    clReleaseCommandQueue(queue);
}

static void events_on_an_in_order_queue(void **state) {
    (void)state;
    check_events(0);
}

static void events_on_an_out_of_order_queue(void **state) {
    (void)state;
    check_events(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void the_done_event_is_a_kernels(void **state) {
    (void)state;
    cl_command_queue queue = create_queue(CL_QUEUE_PROFILING_ENABLE);
    wefft_plan *plan = warm_plan();
    trial run = trial_create(device, &prime, 1, 0);
    cl_event done = start(plan, &run, queue, NULL);
    cl_command_type type = 0;
    clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    assert_int_equal(type, CL_COMMAND_NDRANGE_KERNEL);
    await(done);
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
    clReleaseCommandQueue(queue);
}

static void an_empty_plan_passes_events_on(void **state) {
    (void)state;
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 2, .batch_axes = 1, .shape = {0, 8}};
    wefft_plan *plan = plan_with_limits(device, &problem, NULL);
    void *gate = create_gate();
    cl_event done = start(plan, &(trial){.args = {WEFFT_ARGS_INIT}}, NULL, gate);
    assert_held_back(done);
    open_gate(gate);
    await(done);
    wefft_plan_destroy(plan);
}

static void queues_take_turns_and_outlive_the_plan(void **state) {
    (void)state;
    cl_command_queue queues[] = {create_queue(0), create_queue(0)};
    wefft_plan *plan = warm_plan();
    trial runs[] = {trial_create(device, &prime, 1, 0), trial_create(device, &prime, 2, 0)};
    void *gate = create_gate();
    cl_event done[2];
    done[0] = start(plan, &runs[0], queues[0], gate);
    done[1] = start(plan, &runs[1], queues[1], NULL);
    assert_held_back(done[1]);
    wefft_plan_destroy(plan);
    open_gate(gate);
    for (int i = 0; i < 2; i++) {
        await(done[i]);
        assert_true(trial_is_right(&runs[i]));
        trial_destroy(&runs[i]);
        clReleaseCommandQueue(queues[i]);
    }
}

static void a_compile_error_carries_the_log(void **state) {
    (void)state;
    wf_launch launch = {.name = "broken", .source = "constant int value = undeclared_name;"};
    wf_kernel *kernel = NULL;
    assert_fails(device->gpu->driver->compile(device->gpu, &launch, NULL, &kernel),
                 WEFFT_ERROR_COMPILE, "undeclared_name");
}

/* Adds `count` and the table's entry, times the scale, to the second scratch slot. */
static char ADDING_SOURCE[] =
    "kernel void add(global char *in, long in_at, global char *out, long out_at,\n"
    "                global char *a, long a_at, global char *b, long b_at,\n"
    "                global char *in_imag, long in_imag_at, global char *out_imag,\n"
    "                long out_imag_at, global const int *table, long count, float scale) {\n"
    "    atomic_add((global int *)(b + b_at), (int)(scale * (count + table[1])));\n"
    "}\n";

static void launches_get_their_arguments_and_cleared_scratch(void **state) {
    (void)state;
    int table[] = {0, 100};
    wf_launch launches[2] = {{.name = "add",
                              .slot_count = WF_SLOT_COUNT,
                              .source = ADDING_SOURCE,
                              .blocks = 3,
                              .threads = 1,
                              .cluster = 1,
                              .count = 7,
                              .tables = table,
                              .table_bytes = sizeof table}};
    launches[1] = launches[0];
    launches[0].cleared_bytes = sizeof(int);
    wf_gpu_program *program = NULL;
    wf_fit fit = WF_FITS;
    assert_ok(wf_gpu_program_create(device->gpu,
                                    &(wf_launch_list){.count = 2, .launches = launches}, WEFFT_F32,
                                    2, &program, &fit));

    int words[] = {-1, -1, -1, -1, -1, -1};
    wefft_buffer scratch;
    assert_ok(wefft_alloc(device, sizeof words, &scratch));
    assert_ok(wefft_upload(device, scratch, words, sizeof words));
    assert_ok(wf_gpu_program_run(program, &(wf_run){.data[WF_SCRATCH_B] = {scratch.handle, 16}}));
    assert_ok(wefft_download(device, words, scratch, sizeof words));
    const int expected[] = {-1, -1, -1, -1, 2 * 3 * 2 * (7 + 100), -1};
    assert_memory_equal(words, expected, sizeof words);
    wefft_free(device, scratch);
    wf_gpu_program_destroy(program);
}

/* The products and the z transform are separate programs, here on an out-of-order queue. With one
 * cell along r, the matrix is the number pi J_1(alpha)^2 / J_0(alpha/2). */
static void rz_parts_keep_their_order(void **state) {
    (void)state;
    const float field[] = {3, 1}, matrix = 1.263869F;
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .modes = 1, .nr = 1, .nz = 2, .radius = 1};
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .fields = &(wefft_rz_field){0},
                                .field_count = 1};
    cl_command_queue queue = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    wefft_rz_basis *basis = NULL;
    wefft_plan *plan = NULL;
    assert_ok(wefft_rz_basis_create(device, &grid, &basis));
    assert_ok(wefft_rz_plan_create(basis, &problem, &plan));
    int64_t bytes = 512 + wefft_plan_workspace_bytes(plan);
    wefft_buffer memory;
    assert_ok(wefft_alloc(device, bytes, &memory));
    for (int brings_workspace = 0; brings_workspace < 2; brings_workspace++) {
        void *gate = create_gate(), *done = NULL;
        wefft_args args = {
            WEFFT_ARGS_INIT, .arrays = &memory, .array_count = 1,     .out = {memory.handle, 256},
            .queue = queue,  .wait_count = 1,   .wait_events = &gate, .done_event = &done};
        args.workspace = (wefft_buffer){brings_workspace ? memory.handle : NULL, 512};
        args.workspace_bytes = bytes - 512;
        fill_with_nan(device, memory, bytes);
        assert_ok(wefft_execute(plan, &args));
        assert_held_back(done);
        assert_ok(wefft_upload(device, memory, field, sizeof field));
        open_gate(gate);
        await(done);
        float spectrum[2][2];
        assert_ok(wefft_download(device, spectrum, args.out, sizeof spectrum));
        assert_true(fabsf(spectrum[0][0] - 2 * matrix) < 1e-4F &&
                    fabsf(spectrum[1][0] - matrix) < 1e-4F);
    }
    wefft_free(device, memory);
    wefft_plan_destroy(plan);
    wefft_rz_basis_destroy(basis);
    clReleaseCommandQueue(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compile_error_carries_the_log),
        cmocka_unit_test(launches_get_their_arguments_and_cleared_scratch),
        cmocka_unit_test(an_adopted_context_is_retained),
        cmocka_unit_test(one_buffer_holds_both_arrays_if_it_is_large_enough),
        cmocka_unit_test(a_workspace_must_be_as_large_as_claimed),
        cmocka_unit_test(objects_of_another_context_are_refused),
        cmocka_unit_test(events_on_an_in_order_queue),
        cmocka_unit_test(events_on_an_out_of_order_queue),
        cmocka_unit_test(rz_parts_keep_their_order),
        cmocka_unit_test(the_done_event_is_a_kernels),
        cmocka_unit_test(an_empty_plan_passes_events_on),
        cmocka_unit_test(queues_take_turns_and_outlive_the_plan),
    };
    opened = open_or_skip("opencl");
    device_id = ((wf_opencl *)opened->gpu)->device;
    context = clCreateContext(NULL, 1, &device_id, NULL, NULL, NULL);
    REQUIRE_OK(wefft_device_adopt_opencl(context, device_id, &device));
    simple = sample_create(12, 20, 0);
    prime = sample_create(WORKSPACE_LENGTH, 3, 0);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sample_destroy(&simple);
    sample_destroy(&prime);
    wefft_device_close(device);
    wefft_device_close(opened);
    clReleaseContext(context);
    return failures;
}
