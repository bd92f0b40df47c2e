/* The CUDA calls that a client makes and the library does not, in the form of cuda_api.h. */
#ifndef WEFFT_TESTS_API_CUDA_CLIENT_H
#define WEFFT_TESTS_API_CUDA_CLIENT_H

#include "gpu/drivers/cuda_api.h"

typedef struct CUgraph_st *cu_graph;
typedef struct CUgraphExec_st *cu_executable;

#define CLIENT_CONSTANTS(X) X(CUDA_ERROR_NOT_READY, 600) X(CU_STREAM_CAPTURE_MODE_GLOBAL, 0)

#define CLIENT_FUNCTIONS(X)                                                                        \
    X(destroy_context, cuCtxDestroy, "_v2", false, wf_cu_context)                                  \
    X(query, cuStreamQuery, "", false, wf_cu_stream)                                               \
    X(call_host, cuLaunchHostFunc, "", false, wf_cu_stream, void (*)(void *), void *)              \
    X(begin_capture, cuStreamBeginCapture, "_v2", false, wf_cu_stream, unsigned)                   \
    X(end_capture, cuStreamEndCapture, "", false, wf_cu_stream, cu_graph *)                        \
    X(instantiate, cuGraphInstantiateWithFlags, "", false, cu_executable *, cu_graph,              \
      unsigned long long)                                                                          \
    X(replay, cuGraphLaunch, "", false, cu_executable, wf_cu_stream)                               \
    X(destroy_executable, cuGraphExecDestroy, "", false, cu_executable)                            \
    X(destroy_graph, cuGraphDestroy, "", false, cu_graph)

/* Every driver exports this version, which newer headers no longer declare. */
#define CLIENT_OLDER_FUNCTIONS(X)                                                                  \
    X(create_context, cuCtxCreate, "_v2", false, wf_cu_context *, unsigned, int)

enum { CLIENT_CONSTANTS(WF_CUDA_CONSTANT) };

typedef struct cuda_client {
    WF_CUDA_FUNCTIONS(WF_CUDA_MEMBER)
    CLIENT_FUNCTIONS(WF_CUDA_MEMBER)
    CLIENT_OLDER_FUNCTIONS(WF_CUDA_MEMBER)
} cuda_client;

#endif
