#pragma once

// Graphs of kernels, copies, fills and host functions: captured from streams, or built node by node.

#include "copies.h"
#include "launches.h"

typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct cudaGraphEdgeData_st cudaGraphEdgeData;

enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
};

enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated
};

enum cudaGraphNodeType {
  cudaGraphNodeTypeKernel,
  cudaGraphNodeTypeMemcpy,
  cudaGraphNodeTypeMemset,
  cudaGraphNodeTypeHost,
  cudaGraphNodeTypeGraph,
  cudaGraphNodeTypeEmpty,
  cudaGraphNodeTypeWaitEvent,
  cudaGraphNodeTypeEventRecord,
  cudaGraphNodeTypeMemAlloc = 10,
  cudaGraphNodeTypeMemFree
};

enum cudaGraphInstantiateFlags {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUseNodePriority = 8
};

enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess,
  cudaGraphExecUpdateError,
  cudaGraphExecUpdateErrorTopologyChanged,
  cudaGraphExecUpdateErrorNodeTypeChanged
};

typedef struct cudaGraphExecUpdateResultInfo_st {
  enum cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

struct cudaKernelNodeParams {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void** kernelParams;
  void** extra;
};

struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};

struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void* userData;
};

ISOGRID_CC_CALL(cudaStreamBeginCapture, cudaStream_t stream, enum cudaStreamCaptureMode mode);
ISOGRID_CC_CALL(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph);
ISOGRID_CC_CALL(cudaStreamIsCapturing, cudaStream_t stream, enum cudaStreamCaptureStatus* status);
ISOGRID_CC_CALL(cudaThreadExchangeStreamCaptureMode, enum cudaStreamCaptureMode* mode);

#define ISOGRID_CC_ADD_NODE(name, ...) \
  ISOGRID_CC_CALL(name, cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, __VA_ARGS__)

ISOGRID_CC_ADD_NODE(cudaGraphAddEmptyNode, size_t count);
ISOGRID_CC_ADD_NODE(cudaGraphAddKernelNode, size_t count, const struct cudaKernelNodeParams* launch);
ISOGRID_CC_ADD_NODE(cudaGraphAddMemcpyNode, size_t count, const struct cudaMemcpy3DParms* copy);
ISOGRID_CC_ADD_NODE(cudaGraphAddMemcpyNode1D, size_t count, void* to, const void* from, size_t bytes,
                    enum cudaMemcpyKind kind);
ISOGRID_CC_ADD_NODE(cudaGraphAddMemsetNode, size_t count, const struct cudaMemsetParams* fill);
ISOGRID_CC_ADD_NODE(cudaGraphAddHostNode, size_t count, const struct cudaHostNodeParams* call);
ISOGRID_CC_ADD_NODE(cudaGraphAddChildGraphNode, size_t count, cudaGraph_t child);

#undef ISOGRID_CC_ADD_NODE

ISOGRID_CC_CALL(cudaGraphCreate, cudaGraph_t* graph, unsigned flags);
ISOGRID_CC_CALL(cudaGraphClone, cudaGraph_t* clone, cudaGraph_t graph);
ISOGRID_CC_CALL(cudaGraphDestroy, cudaGraph_t graph);
ISOGRID_CC_CALL(cudaGraphAddDependencies, cudaGraph_t graph, const cudaGraphNode_t* from,
                const cudaGraphNode_t* to, const cudaGraphEdgeData* edges, size_t count);
ISOGRID_CC_CALL(cudaGraphGetNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
ISOGRID_CC_CALL(cudaGraphNodeGetType, cudaGraphNode_t node, enum cudaGraphNodeType* type);
ISOGRID_CC_CALL(cudaGraphKernelNodeSetParams, cudaGraphNode_t node,
                const struct cudaKernelNodeParams* launch);

ISOGRID_CC_CALL(cudaGraphInstantiate, cudaGraphExec_t* ready, cudaGraph_t graph,
                unsigned long long flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaGraphInstantiateWithFlags, cudaGraphExec_t* ready, cudaGraph_t graph,
                unsigned long long flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaGraphExecKernelNodeSetParams, cudaGraphExec_t ready, cudaGraphNode_t node,
                const struct cudaKernelNodeParams* launch);
ISOGRID_CC_CALL(cudaGraphExecUpdate, cudaGraphExec_t ready, cudaGraph_t graph,
                cudaGraphExecUpdateResultInfo* info);
ISOGRID_CC_CALL(cudaGraphUpload, cudaGraphExec_t ready, cudaStream_t stream);
ISOGRID_CC_CALL(cudaGraphLaunch, cudaGraphExec_t ready, cudaStream_t stream);
ISOGRID_CC_CALL(cudaGraphExecDestroy, cudaGraphExec_t ready);
