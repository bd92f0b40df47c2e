/* The types and constants of cuFFT's interface, so that building needs no CUDA toolkit. */
#ifndef WEFFT_COMPAT_CUFFT_TYPES_H
#define WEFFT_COMPAT_CUFFT_TYPES_H

/* The release of cuFFT whose interface this is. */
enum { CUFFT_VER_MAJOR = 12, CUFFT_VER_MINOR = 0, CUFFT_VER_PATCH = 0 };

typedef int cufftHandle;
enum { CUFFT_PLAN_NULL = -1 };

typedef enum cufftResult {
    CUFFT_SUCCESS = 0,
    CUFFT_INVALID_PLAN = 1,
    CUFFT_ALLOC_FAILED = 2,
    CUFFT_INVALID_TYPE = 3,
    CUFFT_INVALID_VALUE = 4,
    CUFFT_INTERNAL_ERROR = 5,
    CUFFT_EXEC_FAILED = 6,
    CUFFT_SETUP_FAILED = 7,
    CUFFT_INVALID_SIZE = 8,
    CUFFT_NO_WORKSPACE = 13,
    CUFFT_NOT_SUPPORTED = 16,
    CUFFT_NVRTC_FAILURE = 18
} cufftResult;

typedef enum cufftType {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType;

enum { CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };

typedef enum cufftProperty {
    NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
    NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS = 2
} cufftProperty;

typedef enum cudaDataType {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_C_16F = 6,
    CUDA_R_16BF = 14,
    CUDA_C_16BF = 15
} cudaDataType;

typedef enum libraryPropertyType { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;

/* The host only passes pointers to these along. */
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef struct cufftComplex cufftComplex;
typedef struct cufftDoubleComplex cufftDoubleComplex;
typedef struct CUstream_st *cudaStream_t;

#endif
