#include "runtime/streams.hpp"

#include <algorithm>
#include <optional>

#include "launch/thread_owned.hpp"

namespace isogrid::cc::runtime {
namespace {

constexpr int greatest_priority = -5;

struct Streams {
  CUstream_st legacy;
  Handles<CUstream_st> made;
  std::uint64_t legacy_work = 0;
  /// Of the blocking streams that have had work since the legacy stream's last.
  std::map<engine::Stream, Queue*> ahead_of_legacy;
  /// Stands in there for all such streams that have been destroyed.
  std::optional<Queue> destroyed;
};

Streams& streams() { return lasting<Streams>(); }

struct StreamOfThread {
  StreamOfThread() = default;
  StreamOfThread(const StreamOfThread&) = delete;
  StreamOfThread& operator=(const StreamOfThread&) = delete;
  ~StreamOfThread() {
    in_turn([&] { stream.reset(); });
  }

  std::optional<CUstream_st> stream{std::in_place};
};

/// What a wait for the stream takes in: the legacy stream's takes in the blocking streams too.
std::vector<MarkerRef> markers_of(CUstream_st& stream) {
  std::vector<MarkerRef> markers{stream.queue.record()};
  if (stream.is_legacy())
    for (const auto& [name, queue] : streams().ahead_of_legacy) markers.push_back(queue->record());
  return markers;
}

bool is_idle(const CUstream_st& stream) {
  const auto idles = [](const auto& entry) { return entry.second->is_idle(); };
  return stream.queue.is_idle() &&
         (!stream.is_legacy() || std::ranges::all_of(streams().ahead_of_legacy, idles));
}

/// For a call that asks about the stream's work.
CUstream_st& stream_to_wait_for(cudaStream_t handle) {
  CUstream_st& stream = stream_at(handle);
  stream.frontier.require_not_captured();
  require_no_strict_capture();
  if (stream.is_legacy()) require_no_blocking_stream_captured();
  return stream;
}

void begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode, cudaGraph_t graph, Dependencies after) {
  CUstream_st& origin = stream_at(handle);
  require(!origin.is_legacy(), cudaErrorStreamCaptureUnsupported);
  origin.frontier.begin_capture(mode, origin.flags != cudaStreamNonBlocking, graph, std::move(after));
}

CUstream_st& uncaptured_stream(cudaStream_t handle) {
  CUstream_st& stream = stream_at(handle);
  stream.frontier.require_not_captured();
  return stream;
}

}  // namespace

CUstream_st& stream_at(cudaStream_t handle) {
  Streams& all = streams();
  if (handle == nullptr) handle = default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return all.legacy;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it is empty only in its owner's destructor
  return handle == cudaStreamPerThread ? *thread_owned<StreamOfThread>().stream : all.made[handle];
}

void reset_streams() { streams().made.clear(); }

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

CUstream_st::~CUstream_st() {
  frontier.abandon_capture();
  Streams& all = streams();
  if (all.ahead_of_legacy.erase(queue.name()) == 0) return;
  Queue& destroyed = all.destroyed ? *all.destroyed : all.destroyed.emplace();
  destroyed.wait(queue.record());
  all.ahead_of_legacy[destroyed.name()] = &destroyed;
}

bool CUstream_st::is_legacy() const { return this == &streams().legacy; }

Queue& CUstream_st::queue_for_more_work() {
  Streams& all = streams();
  if (is_legacy()) {
    require_no_blocking_stream_captured();
    for (const auto& [name, other] : all.ahead_of_legacy) queue.wait(other->record());
    all.ahead_of_legacy.clear();
    ++all.legacy_work;
  } else if (flags != cudaStreamNonBlocking) {
    if (std::exchange(legacy_work_seen, all.legacy_work) != all.legacy_work)
      queue.wait(all.legacy.queue.record());
    all.ahead_of_legacy.try_emplace(queue.name(), &queue);
  }
  return queue;
}

void CUstream_st::submit(Work work) {
  if (frontier.is_captured())
    frontier.add(std::move(work));
  else
    work.enqueue(queue_for_more_work());
}

void CUstream_st::synchronize() {
  if (is_idle(*this)) {
    wait_for(is_legacy() ? queue_for_more_work() : queue);
    return;
  }
  // A wait is no work: it must not hold up what other threads give to the blocking streams meanwhile.
  for (const MarkerRef& marker : markers_of(*this)) wait_for(marker);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return with_device([&] {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = streams().made.add(flags, std::clamp(priority, greatest_priority, 0));
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return with_device_to_release([&] { streams().made.remove(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return with_device([&] { at(flags) = uncaptured_stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with_device([&] { at(priority) = uncaptured_stream(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return with_device([&] { at(id) = engine::number_of(uncaptured_stream(stream).queue.name()); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return with_device([&] {
    uncaptured_stream(stream);
    at(device) = 0;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return with_device([&] { stream_at(stream).attributes[id] = at(value); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id, cudaStreamAttrValue* value) {
  return with_device([&] {
    at(value) = stream_at(stream).attributes[id];
    if (id == cudaStreamAttributePriority) value->priority = stream_at(stream).priority;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return with_device([&] { stream_at(to).attributes = stream_at(from).attributes; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = greatest_priority;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  return with_device([] {
    require_no_capture();
    wait_for_device();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_device([&] { stream_to_wait_for(stream).synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_device([&] {
    CUstream_st& asked = stream_to_wait_for(stream);
    advance_tasks();
    require(is_idle(asked), cudaErrorNotReady);
    asked.synchronize();  // A host that learns this is ordered after the work, just as if it had waited.
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return with_device([&] { stream_at(stream).submit(host_function_work({function, data})); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return with_device([&] {
    require(callback != nullptr && flags == 0);
    uncaptured_stream(stream).submit(
        host_function_work([=](cudaError_t fault) { callback(stream, fault, data); },
                           /*runs_after_a_fault=*/true));
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_device([&] { begin_capture(stream, mode, nullptr, {}); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after, const cudaGraphEdgeData* edges,
                                          size_t count, cudaStreamCaptureMode mode) {
  return with_device([&] { begin_capture(stream, mode, &graphs()[graph], {graph, after, edges, count}); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return with_device([&] { stream_at(stream).frontier.end_capture(graph); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return with_device([&] {
    const CUstream_st& asked = stream_at(stream);
    require(!asked.is_legacy() || !a_blocking_stream_is_captured(), cudaErrorStreamCaptureImplicit);
    const Frontier& frontier = asked.frontier;
    at(status) = frontier.status();
    if (*status != cudaStreamCaptureStatusActive) return;
    if (id) *id = frontier.capture_id();
    if (graph) *graph = &frontier.graph();
    if (after) *after = frontier.ends().nodes.data();
    if (edges) *edges = frontier.ends().edges.data();
    if (count) *count = frontier.ends().nodes.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags) {
  return with_device([&] {
    Frontier& frontier = stream_at(stream).frontier;
    require(frontier.is_captured(), cudaErrorIllegalState);
    require(flags <= cudaStreamSetCaptureDependencies);
    frontier.follow({&frontier.graph(), after, edges, count}, flags == cudaStreamSetCaptureDependencies);
  });
}
