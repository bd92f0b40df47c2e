/* usage: pme_client in-place | out-of-place
 * A program linked to clFFT that plans as GROMACS's PME does: a padded 3-D r2c, and a c2r from a
 * copy of that plan. It prints the grid, its spectrum and the grid that comes back, a line each. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NX = 4, NY = 5, NZ = 6, HALF = NZ / 2 + 1, ROW = 2 * HALF, SCALARS = NX * NY * ROW };

#define CHECK(call) check(call, #call)

/* The header defines this inline, which in C leaves the external definition to the program. */
extern clfftStatus clfftInitSetupData(clfftSetupData *setupData);

static void check(int status, const char *call) {
    if (status == 0)
        return;
    fprintf(stderr, "%s gave %d\n", call, status);
    exit(EXIT_FAILURE);
}

static cl_command_queue open_queue(cl_context *context) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int status = 0;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    *context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    cl_command_queue queue = clCreateCommandQueue(*context, device, 0, &status);
    CHECK(status);
    return queue;
}

static void make_plans(cl_context context, cl_command_queue queue, bool in_place,
                       clfftPlanHandle *r2c, clfftPlanHandle *c2r) {
    size_t lengths[] = {NZ, NY, NX};
    size_t real_strides[] = {1, ROW, (size_t)ROW * NY};
    size_t complex_strides[] = {1, HALF, (size_t)HALF * NY};
    CHECK(clfftCreateDefaultPlan(r2c, context, CLFFT_3D, lengths));
    CHECK(clfftSetResultLocation(*r2c, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
    CHECK(clfftSetPlanPrecision(*r2c, CLFFT_SINGLE));
    CHECK(clfftSetPlanScale(*r2c, CLFFT_FORWARD, 1));
    CHECK(clfftSetPlanScale(*r2c, CLFFT_BACKWARD, 1));
    CHECK(clfftCopyPlan(c2r, context, *r2c));

    CHECK(clfftSetLayout(*r2c, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    CHECK(clfftSetLayout(*c2r, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL));
    CHECK(clfftSetPlanInStride(*r2c, CLFFT_3D, real_strides));
    CHECK(clfftSetPlanOutStride(*r2c, CLFFT_3D, complex_strides));
    CHECK(clfftSetPlanInStride(*c2r, CLFFT_3D, complex_strides));
    CHECK(clfftSetPlanOutStride(*c2r, CLFFT_3D, real_strides));
    CHECK(clfftBakePlan(*r2c, 1, &queue, NULL, NULL));
    CHECK(clfftBakePlan(*c2r, 1, &queue, NULL, NULL));
}

static cl_mem create_grid(cl_context context) {
    float values[SCALARS];
    for (int i = 0; i < SCALARS; i++)
        values[i] = (float)(i * i % 101 - 50) / 64;
    cl_int status = 0;
    cl_mem grid = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
    CHECK(status);
    return grid;
}

static void print_grid(cl_command_queue queue, cl_mem grid) {
    float values[SCALARS];
    CHECK(clEnqueueReadBuffer(queue, grid, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < SCALARS; i++)
        printf("%.17g%c", values[i], i + 1 < SCALARS ? ' ' : '\n');
}

int main(int argc, char **argv) {
    bool in_place = argc > 1 && strcmp(argv[1], "in-place") == 0;
    cl_context context = NULL;
    cl_command_queue queue = open_queue(&context);
    clfftSetupData setup;
    CHECK(clfftInitSetupData(&setup));
    CHECK(clfftSetup(&setup));
    clfftPlanHandle r2c = 0, c2r = 0;
    make_plans(context, queue, in_place, &r2c, &c2r);

    cl_mem grid = create_grid(context);
    cl_mem spectrum = in_place ? grid : create_grid(context);
    print_grid(queue, grid);
    CHECK(clfftEnqueueTransform(r2c, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &grid, &spectrum,
                                NULL));
    print_grid(queue, spectrum);
    CHECK(clfftEnqueueTransform(c2r, CLFFT_BACKWARD, 1, &queue, 0, NULL, NULL, &spectrum, &grid,
                                NULL));
    print_grid(queue, grid);

    CHECK(clfftDestroyPlan(&r2c));
    CHECK(clfftDestroyPlan(&c2r));
    CHECK(clfftTeardown());
    return 0;
}
