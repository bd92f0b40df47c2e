/* The functions of clFFT, and those of OpenCL that the drop-in calls. Their types come from
 * whatever was included first: types.h, or the real header in the test that compares the two. */
#ifndef WEFFT_COMPAT_CLFFT_FUNCTIONS_H
#define WEFFT_COMPAT_CLFFT_FUNCTIONS_H

#ifndef CLFFTAPI
#include "clfft/types.h"
#endif

/* Declared for their types alone: opencl.c finds them at run time. */
cl_int clRetainContext(cl_context context);
cl_int clReleaseContext(cl_context context);
cl_int clGetContextInfo(cl_context context, cl_uint query, size_t room, void *value, size_t *size);
cl_int clGetDeviceInfo(cl_device_id device, cl_uint query, size_t room, void *value, size_t *size);
cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_uint query, size_t room, void *value,
                             size_t *size);
cl_int clGetMemObjectInfo(cl_mem buffer, cl_uint query, size_t room, void *value, size_t *size);

#pragma GCC visibility push(default)

clfftStatus clfftSetup(const clfftSetupData *setup);
clfftStatus clfftTeardown(void);
clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch);

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context, clfftDim dim,
                                   const size_t *lengths);
clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle original);
clfftStatus clfftDestroyPlan(clfftPlanHandle *handle);

clfftStatus clfftGetPlanContext(clfftPlanHandle handle, cl_context *context);
clfftStatus clfftGetPlanPrecision(clfftPlanHandle handle, clfftPrecision *precision);
clfftStatus clfftGetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float *scale);
clfftStatus clfftGetPlanBatchSize(clfftPlanHandle handle, size_t *batch);
clfftStatus clfftGetPlanDim(clfftPlanHandle handle, clfftDim *dim, cl_uint *count);
clfftStatus clfftGetPlanLength(clfftPlanHandle handle, clfftDim dim, size_t *lengths);
clfftStatus clfftGetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
clfftStatus clfftGetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
clfftStatus clfftGetPlanDistance(clfftPlanHandle handle, size_t *in, size_t *out);
clfftStatus clfftGetLayout(clfftPlanHandle handle, clfftLayout *in, clfftLayout *out);
clfftStatus clfftGetResultLocation(clfftPlanHandle handle, clfftResultLocation *location);
clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed *transposed);
clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes);
/* clFFT exports this one, though its header does not declare it. */
clfftStatus clfftLocalMemSize(clfftPlanHandle handle, cl_ulong *bytes);

clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision);
clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float scale);
clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch);
clfftStatus clfftSetPlanDim(clfftPlanHandle handle, clfftDim dim);
clfftStatus clfftSetPlanLength(clfftPlanHandle handle, clfftDim dim, const size_t *lengths);
clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t in, size_t out);
clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout in, clfftLayout out);
clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location);
clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed transposed);
clfftStatus clfftSetPlanCallback(clfftPlanHandle handle, const char *name, const char *source,
                                 int local_bytes, clfftCallbackType type, cl_mem *buffers,
                                 int buffer_count);

clfftStatus clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
                          void (*notify)(clfftPlanHandle, void *), void *user_data);
clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction,
                                  cl_uint queue_count, cl_command_queue *queues, cl_uint wait_count,
                                  const cl_event *wait_events, cl_event *done_events,
                                  cl_mem *inputs, cl_mem *outputs, cl_mem temporary);

#pragma GCC visibility pop

#endif
