// Builds graphs node by node, changes them and their instances, and shows what each call answers.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define MUST(...) if (const cudaError_t e = __VA_ARGS__) printf("line %d: %s\n", __LINE__, cudaGetErrorName(e))

__device__ int symbol[2];
__global__ void append(int* p, int digit) { *p = *p * 10 + digit; }
__global__ void choose(cudaGraphConditionalHandle handle, const int* p) { cudaGraphSetConditional(handle, *p); }
__global__ void count_down(cudaGraphConditionalHandle handle, int* p) { cudaGraphSetConditional(handle, --*p > 0); }

cudaStream_t stream;
int* number;

struct Append {
  int* place;
  int digit;
  void* arguments[2] = {&place, &digit};
  cudaKernelNodeParams launch{(void*)append, 1, 1, 0, arguments, nullptr};
  Append(int own_digit, int* own_place = number) : place(own_place), digit(own_digit) {}
};

cudaGraph_t new_graph() {
  cudaGraph_t graph;
  MUST(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphNode_t add_digit(cudaGraph_t graph, int digit, cudaGraphNode_t after = nullptr, int* place = number) {
  cudaGraphNode_t node;
  Append given{digit, place};
  MUST(cudaGraphAddKernelNode(&node, graph, &after, after ? 1 : 0, &given.launch));
  return node;
}

cudaGraphExec_t instance_of(cudaGraph_t graph) {
  cudaGraphExec_t instance = nullptr;
  MUST(cudaGraphInstantiate(&instance, graph));
  return instance;
}

int run(cudaGraphExec_t instance, int first = 0, int second = 0) {
  int values[2] = {first, second};
  MUST(cudaMemcpyAsync(number, values, sizeof values, cudaMemcpyHostToDevice, stream));
  MUST(cudaGraphLaunch(instance, stream));
  MUST(cudaMemcpyAsync(values, number, sizeof values, cudaMemcpyDeviceToHost, stream));
  MUST(cudaStreamSynchronize(stream));
  return values[0];
}

void show_shape(const char* title, cudaGraph_t graph) {
  size_t nodes, roots, edges;
  MUST(cudaGraphGetNodes(graph, nullptr, &nodes));
  MUST(cudaGraphGetRootNodes(graph, nullptr, &roots));
  MUST(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
  printf("%s: %zu nodes, %zu roots, %zu edges\n", title, nodes, roots, edges);
}

void edges() {
  cudaGraph_t graph = new_graph(), clone, other = new_graph();
  cudaGraphNode_t one = add_digit(graph, 1), two = add_digit(graph, 2, one), three = add_digit(graph, 3, two), found[3];
  cudaGraphNode_t stranger = add_digit(other, 9), twice[] = {one, one};
  show_shape("chain", graph);
  SHOW(cudaGraphAddDependencies(graph, &one, &two, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &one, &one, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &stranger, &one, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &one, &three, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(found, graph, twice, 2));
  SHOW(cudaGraphAddEmptyNode(found, graph, &stranger, 1));
  size_t count = 3;
  MUST(cudaGraphNodeGetDependencies(two, found, nullptr, &count));
  printf("before two: %zu %d %d\n", count, found[0] == one, found[1] == nullptr);
  MUST(cudaGraphNodeGetDependentNodes(two, found, nullptr, &count));
  printf("after two: %zu %d\n", count, found[0] == three);

  MUST(cudaGraphClone(&clone, graph));
  MUST(cudaGraphNodeFindInClone(found, two, clone));
  SHOW(cudaGraphNodeFindInClone(found + 1, stranger, clone));
  MUST(cudaGraphKernelNodeSetParams(found[0], &static_cast<const Append&>(Append{7}).launch));
  MUST(cudaGraphDestroyNode(two));
  show_shape("without two", graph);
  MUST(cudaGraphAddDependencies(graph, &three, &one, nullptr, 1));
  printf("graph %d, clone %d\n", run(instance_of(graph)), run(instance_of(clone)));
  MUST(cudaGraphAddDependencies(graph, &one, &three, nullptr, 1));
  cudaGraphExec_t instance;
  SHOW(cudaGraphInstantiate(&instance, graph));
  MUST(cudaGraphRemoveDependencies(graph, &three, &one, nullptr, 1));
  printf("the other way: %d\n", run(instance_of(graph)));
}

void captured_parameters() {
  cudaGraph_t graph;
  cudaGraphNode_t nodes[4];
  static int calls;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  MUST(cudaMemsetAsync(number + 1, 1, 4, stream));
  MUST(cudaMemcpyAsync(number, number + 1, 1, cudaMemcpyDeviceToDevice, stream));
  append<<<1, 1, 16, stream>>>(number, 5);
  MUST(cudaLaunchHostFunc(stream, [](void* data) { ++*static_cast<int*>(data); }, &calls));
  MUST(cudaStreamEndCapture(stream, &graph));
  size_t count = 4;
  MUST(cudaGraphGetNodes(graph, nodes, &count));
  cudaMemsetParams fill;
  cudaMemcpy3DParms copy;
  cudaKernelNodeParams launch;
  cudaHostNodeParams call;
  MUST(cudaGraphMemsetNodeGetParams(nodes[0], &fill));
  MUST(cudaGraphMemcpyNodeGetParams(nodes[1], &copy));
  MUST(cudaGraphKernelNodeGetParams(nodes[2], &launch));
  MUST(cudaGraphHostNodeGetParams(nodes[3], &call));
  printf("fill %d %u %u %zu %zu\n", fill.dst == number + 1, fill.value, fill.elementSize, fill.width, fill.height);
  printf("copy %d %d %zu\n", copy.dstPtr.ptr == number, copy.srcPtr.ptr == number + 1, copy.extent.width);
  printf("launch %d %u %u %d\n", launch.func == (void*)append, launch.gridDim.x, launch.sharedMemBytes, *(int*)launch.kernelParams[1]);
  printf("call %d\n", call.userData == &calls);
  SHOW(cudaGraphKernelNodeGetParams(nodes[0], &launch));
  SHOW(cudaGraphMemsetNodeSetParams(nodes[2], &fill));

  cudaGraphExec_t instance = instance_of(graph);
  printf("as captured: %d\n", run(instance));
  fill.value = 4;
  MUST(cudaGraphExecMemsetNodeSetParams(instance, nodes[0], &fill));
  MUST(cudaGraphExecMemcpyNodeSetParams(instance, nodes[1], &copy));
  MUST(cudaGraphExecKernelNodeSetParams(instance, nodes[2], &static_cast<const Append&>(Append{6}).launch));
  printf("changed: %d\n", run(instance));
  unsigned is_enabled;
  MUST(cudaGraphNodeSetEnabled(instance, nodes[2], 0));
  MUST(cudaGraphNodeGetEnabled(instance, nodes[2], &is_enabled));
  printf("enabled %u: %d\n", is_enabled, run(instance));
  SHOW(cudaGraphNodeSetEnabled(instance, nodes[3], 0));
  cudaGraphExecUpdateResultInfo info;
  MUST(cudaGraphExecUpdate(instance, graph, &info));
  printf("updated: %d\n", run(instance));
  printf("calls: %d\n", calls);
  SHOW(cudaGraphExecUpdate(instance, new_graph(), &info));
  printf("because of %d\n", info.result);

  cudaKernelNodeAttrValue value{};
  value.priority = -1;
  MUST(cudaGraphKernelNodeSetAttribute(nodes[2], cudaKernelNodeAttributePriority, &value));
  value = {};
  MUST(cudaGraphKernelNodeGetAttribute(nodes[2], cudaKernelNodeAttributePriority, &value));
  printf("priority %d\n", value.priority);
}

void children_symbols_and_events() {
  cudaGraph_t graph = new_graph(), child = new_graph(), embedded;
  cudaGraphNode_t inner = add_digit(child, 2), first = add_digit(graph, 1), nested, to, from, record, wait;
  MUST(cudaGraphAddChildGraphNode(&nested, graph, &first, 1, child));
  MUST(cudaGraphChildGraphNodeGetGraph(nested, &embedded));
  size_t count = 1;
  MUST(cudaGraphGetNodes(embedded, &inner, &count));
  add_digit(embedded, 3, inner);
  MUST(cudaGraphAddMemcpyNodeToSymbol(&to, graph, &nested, 1, symbol, number, 4, 4, cudaMemcpyDeviceToDevice));
  cudaGraphNode_t last = add_digit(graph, 4, to);
  MUST(cudaGraphAddMemcpyNodeFromSymbol(&from, graph, &last, 1, number + 1, symbol, 4, 4, cudaMemcpyDeviceToDevice));
  cudaEvent_t done, never, asked;
  cudaEventCreate(&done), cudaEventCreate(&never);
  MUST(cudaGraphAddEventWaitNode(&wait, graph, &from, 1, never));
  MUST(cudaGraphAddEventRecordNode(&record, graph, &wait, 1, done));
  MUST(cudaGraphEventRecordNodeGetEvent(record, &asked));
  cudaGraphExec_t instance = instance_of(graph);
  const int result = run(instance);
  int copied;
  MUST(cudaMemcpy(&copied, number + 1, 4, cudaMemcpyDeviceToHost));
  printf("nested: %d %d %d\n", result, copied, asked == done);
  SHOW(cudaEventQuery(done));
  cudaGraph_t replacement = new_graph();
  add_digit(replacement, 9, add_digit(replacement, 8));
  MUST(cudaGraphExecChildGraphNodeSetParams(instance, nested, replacement));
  printf("another child: %d\n", run(instance));
}

void memory() {
  cudaGraph_t graph = new_graph(), clone;
  cudaMemAllocNodeParams wanted{}, asked;
  wanted.poolProps.allocType = cudaMemAllocationTypePinned;
  wanted.poolProps.location = {cudaMemLocationTypeDevice, 0};
  wanted.bytesize = 64;
  cudaGraphNode_t allocate, in, out, release, again;
  MUST(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &wanted));
  MUST(cudaGraphAddMemcpyNode1D(&in, graph, &allocate, 1, wanted.dptr, number, 4, cudaMemcpyDeviceToDevice));
  cudaGraphNode_t digit = add_digit(graph, 2, in, static_cast<int*>(wanted.dptr));
  MUST(cudaGraphAddMemcpyNode1D(&out, graph, &digit, 1, number, wanted.dptr, 4, cudaMemcpyDeviceToDevice));
  MUST(cudaGraphAddMemFreeNode(&release, graph, &out, 1, wanted.dptr));
  SHOW(cudaGraphAddMemFreeNode(&again, graph, &release, 1, wanted.dptr));
  SHOW(cudaGraphAddMemFreeNode(&again, graph, &release, 1, number));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroyNode(digit));
  SHOW(cudaGraphRemoveDependencies(graph, &in, &digit, nullptr, 1));
  void* freed;
  MUST(cudaGraphMemAllocNodeGetParams(allocate, &asked));
  MUST(cudaGraphMemFreeNodeGetParams(release, &freed));
  cudaGraphExec_t instance = instance_of(graph);
  printf("allocated: %zu %d %d\n", asked.bytesize, freed == asked.dptr, run(instance, 4));
  printf("again: %d\n", run(instance, 5));
  size_t used;
  MUST(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &used));
  printf("at least 64 bytes: %d\n", used >= 64);
}

// The number after the result chooses the body, or counts the trips.
cudaGraphExec_t conditional(cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraph_t graph = new_graph();
  cudaGraphConditionalHandle handle;
  MUST(cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault));
  MUST(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  if (type != cudaGraphCondTypeWhile) choose<<<1, 1, 0, stream>>>(handle, number + 1);
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* ends;
  size_t count;
  MUST(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &ends, nullptr, &count));
  cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, type, size, nullptr};
  cudaGraphNode_t node;
  MUST(cudaGraphAddNode(&node, graph, ends, nullptr, count, &parameters));
  MUST(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(number, 9);
  MUST(cudaStreamEndCapture(stream, &graph));
  for (unsigned i = 0; i < size; ++i) {
    MUST(cudaStreamBeginCaptureToGraph(stream, parameters.conditional.phGraph_out[i], nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(number, i + 1);
    if (type == cudaGraphCondTypeWhile) count_down<<<1, 1, 0, stream>>>(handle, number + 1);
    MUST(cudaStreamEndCapture(stream, nullptr));
  }
  show_shape("conditional", graph);
  cudaGraph_t clone;
  SHOW(cudaGraphClone(&clone, graph));
  return instance_of(graph);
}

void conditions() {
  for (cudaGraphExec_t instance : {conditional(cudaGraphCondTypeIf, 1), conditional(cudaGraphCondTypeIf, 2),
                                   conditional(cudaGraphCondTypeSwitch, 3), conditional(cudaGraphCondTypeWhile, 1)}) {
    for (int value = 0; value < 4; ++value) printf("%d ", run(instance, 0, value));
    puts("");
  }
}

void user_objects() {
  static std::atomic<int> destroyed;
  cudaUserObject_t object;
  SHOW(cudaUserObjectCreate(&object, &destroyed, [](void*) { ++destroyed; }, 1, 0));
  MUST(cudaUserObjectCreate(&object, &destroyed, [](void*) { ++destroyed; }, 1, cudaUserObjectNoDestructorSync));
  cudaGraph_t graph = new_graph();
  add_digit(graph, 1);
  MUST(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  cudaGraphExec_t instance = instance_of(graph);
  MUST(cudaGraphDestroy(graph));
  printf("ran %d, and ", run(instance));
  printf("destroyed %d\n", destroyed.load());
  MUST(cudaGraphExecDestroy(instance));
  for (int i = 0; i < 2000 && destroyed == 0; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  printf("destroyed %d\n", destroyed.load());
}

void batched_copies() {
  int first = 3, second = 4, both[2];
  int* to[] = {number, number + 1};
  const int* from[] = {&first, &second};
  size_t bytes[] = {4, 4}, start = 0;
  cudaMemcpyAttributes how{cudaMemcpySrcAccessOrderDuringApiCall};
  SHOW(cudaMemcpyBatchAsync((void**)to, (const void**)from, bytes, 2, &how, &start, 1, nullptr));
  MUST(cudaMemcpyBatchAsync((void**)to, (const void**)from, bytes, 2, &how, &start, 1, stream));
  cudaMemcpy3DBatchOp back{{cudaMemcpyOperandTypePointer}, {cudaMemcpyOperandTypePointer}, {4, 2, 1}, cudaMemcpySrcAccessOrderStream};
  back.src.op.ptr.ptr = number, back.dst.op.ptr.ptr = both;
  MUST(cudaMemcpy3DBatchAsync(1, &back, 0, stream));
  MUST(cudaStreamSynchronize(stream));
  printf("batch: %d %d\n", both[0], both[1]);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaStreamCreate(&stream), cudaMalloc(&number, 2 * sizeof(int));
  edges(), captured_parameters(), children_symbols_and_events(), memory(), conditions(), user_objects(), batched_copies();
}
