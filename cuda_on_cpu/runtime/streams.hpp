#pragma once

// A stream is a queue that can be captured into a graph, and that may take turns with the legacy stream.

#include <cstdint>
#include <map>

#include "runtime/captures.hpp"
#include "runtime/queue.hpp"

struct CUstream_st {
  explicit CUstream_st(unsigned own_flags = cudaStreamDefault, int own_priority = 0)
      : flags(own_flags), priority(own_priority) {}
  CUstream_st(const CUstream_st&) = delete;
  CUstream_st& operator=(const CUstream_st&) = delete;
  ~CUstream_st();

  bool is_legacy() const;

  /// The queue, once it has been made to wait as the legacy stream demands: that and the blocking streams
  /// wait for each other. Not for a stream that is captured.
  isogrid::cc::runtime::Queue& queue_for_more_work();

  /// Enqueues the work, or adds it to the graph that the stream is captured into.
  void submit(isogrid::cc::runtime::Work work);

  /// Makes the host wait. Other host threads have turns meanwhile, and may destroy the stream.
  void synchronize();

  unsigned flags;
  int priority;
  isogrid::cc::runtime::Queue queue;
  isogrid::cc::runtime::Frontier frontier;
  std::uint64_t legacy_work_seen = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;
};

namespace isogrid::cc::runtime {

/// Set during a call from a file that is built with --default-stream per-thread.
extern thread_local bool default_stream_is_per_thread;

CUstream_st& stream_at(cudaStream_t handle);

void reset_streams();

}  // namespace isogrid::cc::runtime
