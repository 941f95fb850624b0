#pragma once

// The capture of streams into graphs, and the calls that it forbids. Most of those spoil the capture too. The
// answers are a GPU's; tests/cuda_on_cpu/conform/capture_edges.cu shows them.

#include <memory>
#include <vector>

#include "runtime/graph_nodes.hpp"

namespace isogrid::cc::runtime {

struct Capture;

/// How far a stream, or an event, has come in a capture. It lapses when the capture ends.
class Frontier {
 public:
  bool is_captured() const { return !capture_.expired(); }
  cudaStreamCaptureStatus status() const;

  /// For a call that a captured stream or event does not allow.
  void require_not_captured(cudaError_t otherwise = cudaErrorStreamCaptureUnsupported) const;

  /// Refuses to go on with a capture that is spoiled.
  void require_sound() const;

  /// `is_blocking` says whether the stream and the legacy stream wait for each other. Without a graph to add
  /// to, the capture makes its own.
  void begin_capture(cudaStreamCaptureMode mode, bool is_blocking, cudaGraph_t given, Dependencies after);
  /// A capture that was given its graph needs no `result`.
  void end_capture(cudaGraph_t* result) const;
  /// Ends the capture, if it began here, and drops a graph that it made.
  void abandon_capture() const;

  /// The stream waits for an event of a capture, and so becomes a part of that.
  void join(const Frontier& event);

  /// The stream's next work follows these nodes too, or these alone.
  void follow(const Dependencies& nodes, bool alone);

  std::uint64_t capture_id() const;
  /// The graph so far.
  CUgraph_st& graph() const;
  /// What the stream's next work follows.
  const Dependencies& ends() const { return ends_; }
  void add(Work work);

 private:
  std::weak_ptr<Capture> capture_;
  Dependencies ends_;
};

/// Guards calls that allocate or wait, which a graph cannot hold. The modes of the captures and of the
/// calling thread say whether they are allowed beside one.
void require_no_strict_capture();

void require_no_capture();

/// Work on the legacy stream would have to wait for such a capture.
bool a_blocking_stream_is_captured();
void require_no_blocking_stream_captured();

}  // namespace isogrid::cc::runtime
