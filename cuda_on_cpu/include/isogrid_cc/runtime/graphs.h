#pragma once

// Graphs: captured from streams or built node by node, and then instantiated and launched.

#include "graph_types.h"

ISOGRID_CC_CALL(cudaStreamBeginCapture, cudaStream_t stream, enum cudaStreamCaptureMode mode);
ISOGRID_CC_CALL(cudaStreamBeginCaptureToGraph, cudaStream_t stream, cudaGraph_t graph,
                const cudaGraphNode_t* after, const cudaGraphEdgeData* edges, size_t count,
                enum cudaStreamCaptureMode mode);
ISOGRID_CC_CALL(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph);
ISOGRID_CC_CALL(cudaStreamIsCapturing, cudaStream_t stream, enum cudaStreamCaptureStatus* status);
ISOGRID_CC_CALL(cudaStreamGetCaptureInfo, cudaStream_t stream, enum cudaStreamCaptureStatus* status,
                unsigned long long* id ISOGRID_CC_OR(nullptr), cudaGraph_t* graph ISOGRID_CC_OR(nullptr),
                const cudaGraphNode_t** after ISOGRID_CC_OR(nullptr),
                const cudaGraphEdgeData** edges ISOGRID_CC_OR(nullptr), size_t* count ISOGRID_CC_OR(nullptr));
ISOGRID_CC_CALL(cudaStreamUpdateCaptureDependencies, cudaStream_t stream, cudaGraphNode_t* after,
                const cudaGraphEdgeData* edges, size_t count, unsigned flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaThreadExchangeStreamCaptureMode, enum cudaStreamCaptureMode* mode);

ISOGRID_CC_CALL(cudaGraphCreate, cudaGraph_t* graph, unsigned flags);
ISOGRID_CC_CALL(cudaGraphClone, cudaGraph_t* clone, cudaGraph_t graph);
ISOGRID_CC_CALL(cudaGraphDestroy, cudaGraph_t graph);
ISOGRID_CC_CALL(cudaGraphDestroyNode, cudaGraphNode_t node);
ISOGRID_CC_CALL(cudaGraphNodeFindInClone, cudaGraphNode_t* node, cudaGraphNode_t original, cudaGraph_t clone);
ISOGRID_CC_CALL(cudaGraphAddDependencies, cudaGraph_t graph, const cudaGraphNode_t* from,
                const cudaGraphNode_t* to, const cudaGraphEdgeData* edges, size_t count);
ISOGRID_CC_CALL(cudaGraphRemoveDependencies, cudaGraph_t graph, const cudaGraphNode_t* from,
                const cudaGraphNode_t* to, const cudaGraphEdgeData* edges, size_t count);
ISOGRID_CC_CALL(cudaGraphGetNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
ISOGRID_CC_CALL(cudaGraphGetRootNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
ISOGRID_CC_CALL(cudaGraphGetEdges, cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                cudaGraphEdgeData* edges, size_t* count);
ISOGRID_CC_CALL(cudaGraphNodeGetDependencies, cudaGraphNode_t node, cudaGraphNode_t* nodes,
                cudaGraphEdgeData* edges, size_t* count);
ISOGRID_CC_CALL(cudaGraphNodeGetDependentNodes, cudaGraphNode_t node, cudaGraphNode_t* nodes,
                cudaGraphEdgeData* edges, size_t* count);
ISOGRID_CC_CALL(cudaGraphNodeGetType, cudaGraphNode_t node, enum cudaGraphNodeType* type);
ISOGRID_CC_CALL(cudaGraphDebugDotPrint, cudaGraph_t graph, const char* path, unsigned flags);

#define ISOGRID_CC_ADD_NODE(name, ...)                                          \
  ISOGRID_CC_CALL(cudaGraphAdd##name, cudaGraphNode_t* node, cudaGraph_t graph, \
                  const cudaGraphNode_t* after, __VA_ARGS__)

// Declares the calls that add a kind of node, that change one in its graph, and that change it in an
// instance.
#define ISOGRID_CC_NODE(added, changed, ...)                              \
  ISOGRID_CC_ADD_NODE(added, size_t count, __VA_ARGS__);                  \
  ISOGRID_CC_CALL(cudaGraph##changed, cudaGraphNode_t node, __VA_ARGS__); \
  ISOGRID_CC_CALL(cudaGraphExec##changed, cudaGraphExec_t instance, cudaGraphNode_t node, __VA_ARGS__)

ISOGRID_CC_NODE(KernelNode, KernelNodeSetParams, const struct cudaKernelNodeParams* launch);
ISOGRID_CC_NODE(MemcpyNode, MemcpyNodeSetParams, const struct cudaMemcpy3DParms* copy);
ISOGRID_CC_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, void* to, const void* from, size_t bytes,
                enum cudaMemcpyKind kind);
ISOGRID_CC_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, const void* symbol, const void* from,
                size_t bytes, size_t offset, enum cudaMemcpyKind kind);
ISOGRID_CC_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, void* to, const void* symbol,
                size_t bytes, size_t offset, enum cudaMemcpyKind kind);
ISOGRID_CC_NODE(MemsetNode, MemsetNodeSetParams, const struct cudaMemsetParams* fill);
ISOGRID_CC_NODE(HostNode, HostNodeSetParams, const struct cudaHostNodeParams* call);
ISOGRID_CC_NODE(EventRecordNode, EventRecordNodeSetEvent, cudaEvent_t event);
ISOGRID_CC_NODE(EventWaitNode, EventWaitNodeSetEvent, cudaEvent_t event);

ISOGRID_CC_ADD_NODE(EmptyNode, size_t count);
ISOGRID_CC_ADD_NODE(ChildGraphNode, size_t count, cudaGraph_t child);
ISOGRID_CC_ADD_NODE(MemAllocNode, size_t count, struct cudaMemAllocNodeParams* allocation);
ISOGRID_CC_ADD_NODE(MemFreeNode, size_t count, void* memory);
ISOGRID_CC_ADD_NODE(Node, const cudaGraphEdgeData* edges, size_t count,
                    struct cudaGraphNodeParams* parameters);

#undef ISOGRID_CC_NODE
#undef ISOGRID_CC_ADD_NODE

ISOGRID_CC_CALL(cudaGraphNodeSetParams, cudaGraphNode_t node, struct cudaGraphNodeParams* parameters);
ISOGRID_CC_CALL(cudaGraphExecNodeSetParams, cudaGraphExec_t instance, cudaGraphNode_t node,
                struct cudaGraphNodeParams* parameters);
ISOGRID_CC_CALL(cudaGraphExecChildGraphNodeSetParams, cudaGraphExec_t instance, cudaGraphNode_t node,
                cudaGraph_t child);

ISOGRID_CC_CALL(cudaGraphKernelNodeGetParams, cudaGraphNode_t node, struct cudaKernelNodeParams* launch);
ISOGRID_CC_CALL(cudaGraphMemcpyNodeGetParams, cudaGraphNode_t node, struct cudaMemcpy3DParms* copy);
ISOGRID_CC_CALL(cudaGraphMemsetNodeGetParams, cudaGraphNode_t node, struct cudaMemsetParams* fill);
ISOGRID_CC_CALL(cudaGraphHostNodeGetParams, cudaGraphNode_t node, struct cudaHostNodeParams* call);
ISOGRID_CC_CALL(cudaGraphEventRecordNodeGetEvent, cudaGraphNode_t node, cudaEvent_t* event);
ISOGRID_CC_CALL(cudaGraphEventWaitNodeGetEvent, cudaGraphNode_t node, cudaEvent_t* event);
ISOGRID_CC_CALL(cudaGraphChildGraphNodeGetGraph, cudaGraphNode_t node, cudaGraph_t* child);
ISOGRID_CC_CALL(cudaGraphMemAllocNodeGetParams, cudaGraphNode_t node,
                struct cudaMemAllocNodeParams* allocation);
ISOGRID_CC_CALL(cudaGraphMemFreeNodeGetParams, cudaGraphNode_t node, void* address_of_pointer);

ISOGRID_CC_CALL(cudaGraphKernelNodeGetAttribute, cudaGraphNode_t node, cudaKernelNodeAttrID id,
                cudaKernelNodeAttrValue* value);
ISOGRID_CC_CALL(cudaGraphKernelNodeSetAttribute, cudaGraphNode_t node, cudaKernelNodeAttrID id,
                const cudaKernelNodeAttrValue* value);
ISOGRID_CC_CALL(cudaGraphKernelNodeCopyAttributes, cudaGraphNode_t to, cudaGraphNode_t from);

ISOGRID_CC_CALL(cudaGraphConditionalHandleCreate, cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                unsigned first_value ISOGRID_CC_OR(0), unsigned flags ISOGRID_CC_OR(0));

#ifdef __CUDACC__
static inline void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  __atomic_store_n((unsigned*)handle, value, __ATOMIC_RELAXED);
}
#endif

ISOGRID_CC_CALL(cudaDeviceGetGraphMemAttribute, int device, enum cudaGraphMemAttributeType attribute,
                void* value);
ISOGRID_CC_CALL(cudaDeviceSetGraphMemAttribute, int device, enum cudaGraphMemAttributeType attribute,
                void* value);
ISOGRID_CC_CALL(cudaDeviceGraphMemTrim, int device);

ISOGRID_CC_CALL(cudaUserObjectCreate, cudaUserObject_t* object, void* data, cudaHostFn_t destroy,
                unsigned references, unsigned flags);
ISOGRID_CC_CALL(cudaUserObjectRetain, cudaUserObject_t object, unsigned count ISOGRID_CC_OR(1));
ISOGRID_CC_CALL(cudaUserObjectRelease, cudaUserObject_t object, unsigned count ISOGRID_CC_OR(1));
ISOGRID_CC_CALL(cudaGraphRetainUserObject, cudaGraph_t graph, cudaUserObject_t object,
                unsigned count ISOGRID_CC_OR(1), unsigned flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaGraphReleaseUserObject, cudaGraph_t graph, cudaUserObject_t object,
                unsigned count ISOGRID_CC_OR(1));

ISOGRID_CC_CALL(cudaGraphInstantiate, cudaGraphExec_t* instance, cudaGraph_t graph,
                unsigned long long flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaGraphInstantiateWithFlags, cudaGraphExec_t* instance, cudaGraph_t graph,
                unsigned long long flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaGraphInstantiateWithParams, cudaGraphExec_t* instance, cudaGraph_t graph,
                cudaGraphInstantiateParams* parameters);
ISOGRID_CC_CALL(cudaGraphExecGetFlags, cudaGraphExec_t instance, unsigned long long* flags);
ISOGRID_CC_CALL(cudaGraphNodeSetEnabled, cudaGraphExec_t instance, cudaGraphNode_t node, unsigned is_enabled);
ISOGRID_CC_CALL(cudaGraphNodeGetEnabled, cudaGraphExec_t instance, cudaGraphNode_t node,
                unsigned* is_enabled);
ISOGRID_CC_CALL(cudaGraphExecUpdate, cudaGraphExec_t instance, cudaGraph_t graph,
                cudaGraphExecUpdateResultInfo* info);
ISOGRID_CC_CALL(cudaGraphUpload, cudaGraphExec_t instance, cudaStream_t stream);
ISOGRID_CC_CALL(cudaGraphLaunch, cudaGraphExec_t instance, cudaStream_t stream);
ISOGRID_CC_CALL(cudaGraphExecDestroy, cudaGraphExec_t instance);
