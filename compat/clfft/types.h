/* The types and constants of clFFT's interface, and the few of OpenCL's that the drop-in uses, so
 * that building needs neither's headers. */
#ifndef WEFFT_COMPAT_CLFFT_TYPES_H
#define WEFFT_COMPAT_CLFFT_TYPES_H

#include <stddef.h>
#include <stdint.h>

typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong;
typedef float cl_float;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_event *cl_event;
/* NOLINTEND(bugprone-reserved-identifier) */

enum {
    CL_SUCCESS = 0,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    CL_CONTEXT_DEVICES = 0x1081,
    CL_QUEUE_CONTEXT = 0x1090,
    CL_QUEUE_DEVICE = 0x1091,
    CL_MEM_SIZE = 0x1102
};

/* The release of clFFT whose interface this is. */
enum { clfftVersionMajor = 2, clfftVersionMinor = 12, clfftVersionPatch = 2 };

typedef size_t clfftPlanHandle;

/* Nothing in it concerns the drop-in. */
typedef struct clfftSetupData_ clfftSetupData;

/* The negative ones are OpenCL's own codes. */
typedef enum clfftStatus {
    CLFFT_INVALID_OPERATION = -59,
    CLFFT_INVALID_EVENT_WAIT_LIST = -57,
    CLFFT_INVALID_ARG_VALUE = -50,
    CLFFT_INVALID_ARG_INDEX = -49,
    CLFFT_INVALID_MEM_OBJECT = -38,
    CLFFT_INVALID_HOST_PTR = -37,
    CLFFT_INVALID_COMMAND_QUEUE = -36,
    CLFFT_INVALID_CONTEXT = -34,
    CLFFT_BUILD_PROGRAM_FAILURE = -11,
    CLFFT_OUT_OF_HOST_MEMORY = -6,
    CLFFT_OUT_OF_RESOURCES = -5,
    CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CLFFT_DEVICE_NOT_AVAILABLE = -2,
    CLFFT_SUCCESS = 0,
    CLFFT_NOTIMPLEMENTED = 4097,
    CLFFT_TRANSPOSED_NOTIMPLEMENTED = 4098,
    CLFFT_INVALID_PLAN = 4102,
    CLFFT_DEVICE_NO_DOUBLE = 4103,
    CLFFT_DEVICE_MISMATCH = 4104
} clfftStatus;

typedef enum clfftDim { CLFFT_1D = 1, CLFFT_2D = 2, CLFFT_3D = 3 } clfftDim;

typedef enum clfftLayout {
    CLFFT_COMPLEX_INTERLEAVED = 1,
    CLFFT_COMPLEX_PLANAR = 2,
    CLFFT_HERMITIAN_INTERLEAVED = 3,
    CLFFT_HERMITIAN_PLANAR = 4,
    CLFFT_REAL = 5
} clfftLayout;

typedef enum clfftPrecision {
    CLFFT_SINGLE = 1,
    CLFFT_DOUBLE = 2,
    CLFFT_SINGLE_FAST = 3,
    CLFFT_DOUBLE_FAST = 4
} clfftPrecision;

typedef enum clfftDirection { CLFFT_FORWARD = -1, CLFFT_BACKWARD = 1 } clfftDirection;

typedef enum clfftResultLocation { CLFFT_INPLACE = 1, CLFFT_OUTOFPLACE = 2 } clfftResultLocation;

typedef enum clfftResultTransposed {
    CLFFT_NOTRANSPOSE = 1,
    CLFFT_TRANSPOSED = 2
} clfftResultTransposed;

typedef enum clfftCallbackType { PRECALLBACK = 0, POSTCALLBACK = 1 } clfftCallbackType;

#endif
