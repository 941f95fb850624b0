#include "runtime/events.hpp"

#include <chrono>
#include <optional>

#include "runtime/streams.hpp"

using namespace isogrid::cc::runtime;

/// It has a marker or a frontier, by where it was last recorded; or neither, if it never was.
struct CUevent_st {
  explicit CUevent_st(unsigned own_flags) : flags(own_flags) {}

  void record_in(Queue& queue) {
    marker = queue.record();
    frontier.reset();
  }

  unsigned flags;
  MarkerRef marker;
  std::optional<Frontier> frontier;
};

namespace {

Handles<CUevent_st>& events() { return lasting<Handles<CUevent_st>>(); }

/// An event of a capture that has ended stands for nothing, until it is recorded again.
const CUevent_st& usable_event(cudaEvent_t handle) {
  const CUevent_st& event = events()[handle];
  require(!event.frontier || event.frontier->is_captured());
  return event;
}

/// Null if the event was never recorded.
MarkerRef marker_to_wait_for(cudaEvent_t handle) {
  const CUevent_st& event = usable_event(handle);
  if (event.frontier) event.frontier->require_not_captured(cudaErrorCapturedEvent);
  require_no_strict_capture();
  return event.marker;
}

void wait_unless_null(const MarkerRef& marker) { marker ? wait_for(marker) : surface_fault(); }

/// The flags that end in External make a node.
void add_external_node(CUstream_st& stream, Work work) {
  require(stream.frontier.is_captured(), cudaErrorIllegalState);
  stream.frontier.add(std::move(work));
}

void make_wait(CUstream_st& stream, const CUevent_st& event) {
  if (event.frontier) {
    if (stream.is_legacy()) event.frontier->require_not_captured(cudaErrorStreamCaptureImplicit);
    stream.frontier.join(*event.frontier);
  } else if (event.marker) {
    stream.frontier.require_not_captured(cudaErrorStreamCaptureIsolation);
    stream.queue_for_more_work().wait(event.marker);
  }
}

}  // namespace

namespace isogrid::cc::runtime {

Work event_record_work(cudaEvent_t event) {
  return {cudaGraphNodeTypeEventRecord,
          [recorded = events().share(event)](Queue& queue) { recorded->record_in(queue); }, event};
}

Work event_wait_work(cudaEvent_t event) {
  const auto enqueue = [awaited = events().share(event)](Queue& queue) {
    if (awaited->marker) queue.wait(awaited->marker);
  };
  return {cudaGraphNodeTypeWaitEvent, enqueue, event};
}

void reset_events() { events().clear(); }

}  // namespace isogrid::cc::runtime

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return with_device([&] {
    require(event != nullptr && flags < 2 * cudaEventInterprocess);
    require(flags < cudaEventInterprocess || (flags & cudaEventDisableTiming) != 0);
    *event = events().add(flags);
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return with_device_to_release([&] { events().remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return with_device([&] {
    const std::shared_ptr<CUevent_st>& recorded = events().share(event);
    CUstream_st& source = stream_at(stream);
    require(flags <= cudaEventRecordExternal);
    if (flags == cudaEventRecordExternal) {
      add_external_node(source, event_record_work(event));
    } else if (source.frontier.is_captured()) {
      source.frontier.require_sound();
      recorded->marker = nullptr;
      recorded->frontier = source.frontier;
    } else {
      recorded->record_in(source.queue_for_more_work());
    }
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return with_device([&] {
    events().share(event);
    CUstream_st& waiter = stream_at(stream);
    require(flags <= cudaEventWaitExternal);
    if (flags == cudaEventWaitExternal)
      add_external_node(waiter, event_wait_work(event));
    else
      make_wait(waiter, usable_event(event));
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return with_device([&] { wait_unless_null(marker_to_wait_for(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return with_device([&] {
    const MarkerRef marker = marker_to_wait_for(event);
    advance_tasks();
    require(!marker || is_done(marker->task), cudaErrorNotReady);
    // A host that learns this is ordered after the event, just as if it had waited.
    wait_unless_null(marker);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return with_device([&] {
    for (const CUevent_st* event : {&usable_event(start), &usable_event(end)}) {
      require(!event->frontier, cudaErrorCapturedEvent);
      require(event->marker && (event->flags & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle);
    }
    advance_tasks();
    require(is_done(start->marker->task) && is_done(end->marker->task), cudaErrorNotReady);
    at(milliseconds) =
        std::chrono::duration<float, std::milli>{end->marker->time - start->marker->time}.count();
  });
}
