/* For plain loops that are compiled twice: for any CPU, and with WF_WIDE_VECTORS. */
#ifndef WF_BASE_VECTORS_H
#define WF_BASE_VECTORS_H

#if defined(__x86_64__)
#define WF_WIDE_VECTORS __attribute__((target("avx2,fma")))
#define WF_HAS_WIDE_VECTORS() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define WF_WIDE_VECTOR_BYTES 32
#else
#define WF_WIDE_VECTORS
#define WF_HAS_WIDE_VECTORS() 0
#define WF_WIDE_VECTOR_BYTES 16
#endif

#endif
