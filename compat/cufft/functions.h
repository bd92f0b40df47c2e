/* The functions of cuFFT that the drop-in carries out. Their types come from whatever was included
 * first: types.h, or the real headers in the test that compares the two. */
#ifndef WEFFT_COMPAT_CUFFT_FUNCTIONS_H
#define WEFFT_COMPAT_CUFFT_FUNCTIONS_H

#include <stddef.h>

#ifndef CUFFTAPI
#include "cufft/types.h"
#endif

#pragma GCC visibility push(default)

cufftResult cufftCreate(cufftHandle *handle);
cufftResult cufftDestroy(cufftHandle handle);

cufftResult cufftPlan1d(cufftHandle *handle, int nx, cufftType type, int batch);
cufftResult cufftPlan2d(cufftHandle *handle, int nx, int ny, cufftType type);
cufftResult cufftPlan3d(cufftHandle *handle, int nx, int ny, int nz, cufftType type);
cufftResult cufftPlanMany(cufftHandle *handle, int rank, int *n, int *inembed, int istride,
                          int idist, int *onembed, int ostride, int odist, cufftType type,
                          int batch);

cufftResult cufftMakePlan1d(cufftHandle handle, int nx, cufftType type, int batch,
                            size_t *work_bytes);
cufftResult cufftMakePlan2d(cufftHandle handle, int nx, int ny, cufftType type, size_t *work_bytes);
cufftResult cufftMakePlan3d(cufftHandle handle, int nx, int ny, int nz, cufftType type,
                            size_t *work_bytes);
cufftResult cufftMakePlanMany(cufftHandle handle, int rank, int *n, int *inembed, int istride,
                              int idist, int *onembed, int ostride, int odist, cufftType type,
                              int batch, size_t *work_bytes);
cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t *work_bytes);
cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType in_type,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType out_type, long long batch, size_t *work_bytes,
                                cudaDataType execution_type);

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t *work_bytes);
cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t *work_bytes);
cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t *work_bytes);
cufftResult cufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                              int ostride, int odist, cufftType type, int batch,
                              size_t *work_bytes);

cufftResult cufftGetSize1d(cufftHandle handle, int nx, cufftType type, int batch,
                           size_t *work_bytes);
cufftResult cufftGetSize2d(cufftHandle handle, int nx, int ny, cufftType type, size_t *work_bytes);
cufftResult cufftGetSize3d(cufftHandle handle, int nx, int ny, int nz, cufftType type,
                           size_t *work_bytes);
cufftResult cufftGetSizeMany(cufftHandle handle, int rank, int *n, int *inembed, int istride,
                             int idist, int *onembed, int ostride, int odist, cufftType type,
                             int batch, size_t *work_bytes);
cufftResult cufftGetSizeMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, long long *onembed,
                               long long ostride, long long odist, cufftType type, long long batch,
                               size_t *work_bytes);
cufftResult cufftXtGetSizeMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, cudaDataType in_type,
                               long long *onembed, long long ostride, long long odist,
                               cudaDataType out_type, long long batch, size_t *work_bytes,
                               cudaDataType execution_type);

cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes);
cufftResult cufftSetAutoAllocation(cufftHandle handle, int enabled);
cufftResult cufftSetWorkArea(cufftHandle handle, void *work_area);
cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream);
cufftResult cufftSetPlanPropertyInt64(cufftHandle handle, cufftProperty property, long long value);
cufftResult cufftGetPlanPropertyInt64(cufftHandle handle, cufftProperty property, long long *value);
cufftResult cufftResetPlanProperty(cufftHandle handle, cufftProperty property);

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction);
cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out);
cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out);
cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out);
cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out);
cufftResult cufftXtExec(cufftHandle handle, void *in, void *out, int direction);

cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType property, int *value);

#pragma GCC visibility pop

#endif
