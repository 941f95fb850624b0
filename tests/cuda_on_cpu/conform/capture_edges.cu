// Shows what each call answers while a stream is captured, and how long the memory of graphs and pools lives.
#include <cstdio>
#include <functional>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define TRY(...) try_in_each_mode(#__VA_ARGS__, [](Scene& s) { return __VA_ARGS__; })

__device__ int symbol;
__global__ void put(int* p, int value) { *p = value; }
void nothing(void*) {}
void callback(cudaStream_t, cudaError_t, void*) {}

struct Scene {
  cudaStream_t captured, other;
  cudaEvent_t outside, inside, fresh;
  cudaGraph_t graph, made = nullptr;
  cudaGraphExec_t instance, second = nullptr;
  int *device, *pinned, *managed, *pooled, host[2] = {};
  void* out = nullptr;
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaStreamCaptureStatus status;
  unsigned flags;
  unsigned long long id;
  size_t size;
  float ms;

  explicit Scene(unsigned stream_flags) {
    cudaStreamCreateWithFlags(&captured, stream_flags), cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreate(&outside), cudaEventCreate(&inside), cudaEventCreate(&fresh);
    cudaMalloc(&device, 4), cudaMallocHost(&pinned, 4), cudaMallocManaged(&managed, 4);
    cudaMallocAsync(&pooled, 4, other), cudaEventRecord(outside, other);
    cudaStreamBeginCapture(other, cudaStreamCaptureModeRelaxed);
    put<<<1, 1, 0, other>>>(device, 1);
    cudaStreamEndCapture(other, &graph), cudaGraphInstantiate(&instance, graph);
    cudaDeviceSynchronize();
  }
  ~Scene() { cudaDeviceSynchronize(), cudaStreamDestroy(captured), cudaStreamDestroy(other), cudaGetLastError(); }

  cudaError_t launch(cudaStream_t stream) { return put<<<1, 1, 0, stream>>>(device, 1), cudaGetLastError(); }
};

// Each column has the call's answer, and then that of the capture's end.
void try_in_each_mode(const char* name, const std::function<cudaError_t(Scene&)>& call) {
  struct {
    cudaStreamCaptureMode mode;
    bool other_thread;
    unsigned stream_flags;
  } const columns[] = {{cudaStreamCaptureModeGlobal, false, cudaStreamNonBlocking},
                       {cudaStreamCaptureModeGlobal, true, cudaStreamNonBlocking},
                       {cudaStreamCaptureModeThreadLocal, false, cudaStreamNonBlocking},
                       {cudaStreamCaptureModeThreadLocal, true, cudaStreamNonBlocking},
                       {cudaStreamCaptureModeRelaxed, false, cudaStreamNonBlocking},
                       {cudaStreamCaptureModeRelaxed, false, cudaStreamDefault}};
  for (const auto& column : columns) {
    Scene scene{column.stream_flags};
    cudaStreamBeginCapture(scene.captured, column.mode);
    scene.launch(scene.captured), cudaEventRecord(scene.inside, scene.captured);
    cudaError_t answer;
    if (column.other_thread)
      std::thread{[&] { answer = call(scene); }}.join();
    else
      answer = call(scene);
    cudaGraph_t graph;
    printf("%3d/%-3d ", answer, cudaStreamEndCapture(scene.captured, &graph));
  }
  printf("%s\n", name);
}

void calls_during_a_capture() {
  TRY(cudaMalloc(&s.out, 4));
  TRY(cudaMallocHost(&s.out, 4));
  TRY(cudaMallocManaged(&s.out, 4));
  TRY(cudaMallocArray(&s.array, &s.format, 4));
  TRY(cudaFree(nullptr));
  TRY(cudaFree(s.device));
  TRY(cudaFree(s.pooled));
  TRY(cudaFreeHost(s.pinned));
  TRY(cudaMallocAsync(&s.out, 4, s.other));
  TRY(cudaFreeAsync(s.pooled, s.other));
  TRY(cudaFreeAsync(s.pooled, s.captured));
  TRY(cudaFreeAsync(s.device, s.captured));
  TRY(cudaMemGetInfo(&s.size, &s.size));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 1024));
  TRY(cudaDeviceSynchronize());
  TRY(cudaStreamSynchronize(s.other));
  TRY(cudaStreamQuery(s.other));
  TRY(cudaStreamQuery(s.captured));
  TRY(cudaStreamSynchronize(cudaStreamLegacy));
  TRY(cudaStreamQuery(cudaStreamLegacy));
  TRY(cudaStreamIsCapturing(cudaStreamLegacy, &s.status));
  TRY(cudaStreamGetFlags(s.captured, &s.flags));
  TRY(cudaStreamGetId(s.captured, &s.id));
  TRY(cudaEventSynchronize(s.outside));
  TRY(cudaEventQuery(s.outside));
  TRY(cudaEventQuery(s.fresh));
  TRY(cudaEventQuery(s.inside));
  TRY(cudaEventSynchronize(s.inside));
  TRY(cudaEventElapsedTime(&s.ms, s.outside, s.outside));
  TRY(cudaEventElapsedTime(&s.ms, s.outside, s.inside));
  TRY(cudaEventRecord(s.fresh, cudaStreamLegacy));
  TRY(cudaEventRecordWithFlags(s.fresh, s.captured, cudaEventRecordExternal));
  TRY(cudaEventRecordWithFlags(s.fresh, s.other, cudaEventRecordExternal));
  TRY(cudaStreamWaitEvent(s.captured, s.outside));
  TRY(cudaStreamWaitEvent(s.captured, s.fresh));
  TRY(cudaStreamWaitEvent(s.captured, s.fresh, cudaEventWaitExternal));
  TRY(cudaStreamWaitEvent(s.captured, s.inside, cudaEventWaitExternal));
  TRY(cudaStreamWaitEvent(s.other, s.outside, cudaEventWaitExternal));
  TRY(cudaStreamWaitEvent(s.other, s.inside));
  TRY(cudaStreamWaitEvent(cudaStreamLegacy, s.inside));
  TRY(cudaStreamWaitEvent(cudaStreamLegacy, s.outside));
  TRY(s.launch(cudaStreamLegacy));
  TRY(s.launch(s.other));
  TRY(cudaMemcpy(s.device, s.host, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(s.host, s.device, 4, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpyToSymbol(symbol, s.host, 4));
  TRY(cudaMemset(s.device, 0, 4));
  TRY(cudaMemcpyAsync(s.host, s.device, 4, cudaMemcpyDeviceToHost, s.other));
  TRY(cudaMemcpyAsync(s.host, s.device, 4, cudaMemcpyDeviceToHost, s.captured));
  TRY(cudaMemcpyAsync(s.device, s.host, 4, cudaMemcpyHostToDevice, s.captured));
  TRY(cudaMemcpyAsync(s.host, s.host + 1, 4, cudaMemcpyHostToHost, s.captured));
  TRY(cudaLaunchHostFunc(s.captured, nothing, nullptr));
  TRY(cudaStreamAddCallback(s.captured, callback, nullptr, 0));
  TRY(cudaStreamAttachMemAsync(s.captured, s.managed));
  TRY(cudaMemPrefetchAsync(s.managed, 4, {cudaMemLocationTypeDevice, 0}, 0, s.captured));
  TRY(cudaGraphInstantiate(&s.second, s.graph));
  TRY(cudaGraphLaunch(s.instance, s.other));
  TRY(cudaGraphLaunch(s.instance, s.captured));
  TRY(cudaStreamEndCapture(s.captured, &s.made));
  TRY(cudaStreamBeginCapture(s.other, cudaStreamCaptureModeRelaxed), s.launch(s.other),
      s.flags = cudaStreamWaitEvent(s.other, s.inside), cudaStreamEndCapture(s.other, &s.made), cudaError_t(s.flags));
  TRY(cudaStreamWaitEvent(s.other, s.inside), cudaStreamEndCapture(s.other, &s.made));
}

template <class Calls>
cudaGraph_t capture(cudaStream_t stream, Calls calls) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  calls();
  if (const cudaError_t error = cudaStreamEndCapture(stream, &graph)) printf("end: %s\n", cudaGetErrorName(error));
  return graph;
}

cudaGraphExec_t instance_of(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t instance = nullptr;
  if (const cudaError_t error = cudaGraphInstantiate(&instance, graph, flags))
    printf("instantiate: %s\n", cudaGetErrorName(error));
  return instance;
}

int value_at(const int* device) {
  int value = -1;
  cudaDeviceSynchronize(), cudaMemcpy(&value, device, sizeof value, cudaMemcpyDefault);
  return value;
}

void events_of_graphs() {
  Scene s{cudaStreamNonBlocking};
  cudaEventRecord(s.inside, s.other);
  capture(s.captured, [&] { s.launch(s.captured), cudaEventRecord(s.inside, s.captured); });
  SHOW(cudaEventQuery(s.inside));
  SHOW(cudaEventSynchronize(s.inside));
  SHOW(cudaStreamWaitEvent(s.other, s.inside));
  SHOW(cudaEventElapsedTime(&s.ms, s.outside, s.inside));

  const cudaGraph_t graph = capture(s.captured, [&] {
    cudaStreamWaitEvent(s.captured, s.outside, cudaEventWaitExternal);
    put<<<1, 1, 0, s.captured>>>(s.pinned, 5);
    cudaEventRecordWithFlags(s.fresh, s.captured, cudaEventRecordExternal);
  });
  cudaGraphNode_t nodes[4];
  size_t count = 4;
  cudaGraphGetNodes(graph, nodes, &count);
  for (size_t at = 0; at < count; ++at) {
    cudaGraphNodeType type;
    cudaGraphNodeGetType(nodes[at], &type), printf("node of type %d\n", type);
  }
  SHOW(cudaEventElapsedTime(&s.ms, s.outside, s.fresh));
  SHOW(cudaGraphLaunch(instance_of(graph), s.captured));
  SHOW(cudaEventSynchronize(s.fresh));
  printf("after the event %d\n", *s.pinned);
  SHOW(cudaEventElapsedTime(&s.ms, s.outside, s.fresh));
}

void memory_of_graphs() {
  Scene s{cudaStreamNonBlocking};
  const cudaStream_t stream = s.captured;
  int* p = nullptr;
  const auto allocating = [&] {
    return capture(stream, [&] { cudaMallocAsync(&p, 4, stream), put<<<1, 1, 0, stream>>>(p, 7); });
  };
  cudaGraph_t graph = allocating();
  cudaGraphExec_t instance = instance_of(graph);
  cudaGraphNode_t node;
  SHOW(cudaGraphInstantiate(&s.second, graph));
  SHOW(cudaGraphClone(&s.made, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, s.graph, nullptr, 0, graph));
  SHOW(cudaFreeAsync(p, stream));
  SHOW(cudaGraphLaunch(instance, stream));
  SHOW(cudaGraphLaunch(instance, stream));
  printf("value %d\n", value_at(p));
  SHOW(cudaFree(p));
  SHOW(cudaGraphLaunch(instance, stream));
  SHOW(cudaFreeAsync(p, stream));
  SHOW(cudaFreeAsync(p, stream));

  const cudaGraphExec_t freeing = instance_of(capture(stream, [&] { SHOW(cudaFreeAsync(p, stream)); }));
  for (int round = 0; round < 2; ++round) SHOW(cudaGraphLaunch(instance, stream)), SHOW(cudaGraphLaunch(freeing, stream));
  SHOW(cudaGraphLaunch(freeing, stream));

  instance = instance_of(graph = allocating(), cudaGraphInstantiateFlagAutoFreeOnLaunch);
  for (int round = 0; round < 2; ++round) SHOW(cudaGraphLaunch(instance, stream));
  cudaStreamSynchronize(stream), cudaGraphExecDestroy(instance);
  SHOW(cudaGraphInstantiate(&instance, graph));
  cudaGraphExecDestroy(instance), cudaGraphDestroy(graph);
  printf("outlives its graph %d\n", value_at(p));
  SHOW(cudaFree(p));

  instance = instance_of(capture(stream, [&] {
    cudaMallocAsync(&p, 4, stream), put<<<1, 1, 0, stream>>>(p, 9);
    cudaMemcpyAsync(s.device, p, 4, cudaMemcpyDeviceToDevice, stream);
    SHOW(cudaFreeAsync(p, stream));
    SHOW(cudaFreeAsync(p, stream));
  }));
  for (int round = 0; round < 2; ++round) SHOW(cudaGraphLaunch(instance, stream));
  printf("passed on %d\n", value_at(s.device));
  SHOW(cudaFree(p));
}

void memory_of_pools() {
  cudaMemPoolProps wanted{};
  wanted.allocType = cudaMemAllocationTypePinned, wanted.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool, doomed;
  cudaMemPoolCreate(&pool, &wanted), cudaMemPoolCreate(&doomed, &wanted);
  int *own, *standard, *orphan, *plain;
  cudaMallocAsync(&own, 4, pool, nullptr), cudaMallocAsync(&standard, 4, nullptr);
  cudaMallocAsync(&orphan, 4, doomed, nullptr), cudaMalloc(&plain, 4);
  for (int* p : {own, standard, orphan}) put<<<1, 1>>>(p, 3);
  SHOW(cudaFreeAsync(plain, nullptr));
  SHOW(cudaMemPoolDestroy(doomed));
  printf("outlives its pool %d\n", value_at(orphan));
  SHOW(cudaFreeAsync(orphan, nullptr));
  SHOW(cudaDeviceReset());
  printf("outlive a reset %d %d\n", value_at(own), value_at(standard));
  SHOW(cudaFreeAsync(own, nullptr));
  SHOW(cudaFree(standard));
  SHOW(cudaMallocAsync(&own, 4, pool, nullptr));
}

int main() {
  calls_during_a_capture();
  events_of_graphs();
  memory_of_graphs();
  memory_of_pools();
}
