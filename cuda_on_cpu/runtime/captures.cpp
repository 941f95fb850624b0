#include "runtime/captures.hpp"

#include <algorithm>
#include <thread>
#include <unordered_set>

namespace isogrid::cc::runtime {

struct Capture {
  cudaGraph_t graph;
  const Frontier* origin;
  cudaStreamCaptureMode mode;
  bool is_blocking;
  bool owns_graph;
  std::uint64_t id = new_id();
  /// The nodes that its streams have added, and that the program has not taken into its own hands.
  std::unordered_set<const CUgraphNode_st*> to_join{};
  std::thread::id thread = std::this_thread::get_id();
  bool is_spoiled = false;
};

namespace {

using Captures = std::vector<std::shared_ptr<Capture>>;

Captures& captures() { return lasting<Captures>(); }

thread_local cudaStreamCaptureMode mode_of_this_thread = cudaStreamCaptureModeGlobal;

template <class Predicate>
void spoil_and_refuse(cudaError_t error, Predicate is_hit) {
  bool any = false;
  for (const auto& capture : captures())
    if (is_hit(*capture)) any = capture->is_spoiled = true;
  require(!any, error);
}

/// Takes these nodes, and all that lead to them, off the capture's list.
void mark_as_joined(Capture& capture, std::vector<cudaGraphNode_t> left) {
  std::unordered_set<const CUgraphNode_st*> seen;
  while (!left.empty() && !capture.to_join.empty()) {
    const CUgraphNode_st* const node = left.back();
    left.pop_back();
    if (!seen.insert(node).second) continue;
    capture.to_join.erase(node);
    left.insert(left.end(), node->after.nodes.begin(), node->after.nodes.end());
  }
}

void close(const std::shared_ptr<Capture>& capture) {
  --capture->graph->captures;
  std::erase(captures(), capture);
}

cudaError_t verdict_on(Capture& capture, const std::vector<cudaGraphNode_t>& ends) {
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id())
    return cudaErrorStreamCaptureWrongThread;
  if (capture.is_spoiled) return cudaErrorStreamCaptureInvalidated;
  mark_as_joined(capture, ends);
  return capture.to_join.empty() ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
}

}  // namespace

cudaStreamCaptureStatus Frontier::status() const {
  const auto capture = capture_.lock();
  if (!capture) return cudaStreamCaptureStatusNone;
  return capture->is_spoiled ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

void Frontier::require_not_captured(cudaError_t otherwise) const {
  const auto own = capture_.lock();
  spoil_and_refuse(otherwise, [&](const Capture& capture) { return &capture == own.get(); });
}

void Frontier::require_sound() const {
  require(status() != cudaStreamCaptureStatusInvalidated, cudaErrorStreamCaptureInvalidated);
}

void Frontier::begin_capture(cudaStreamCaptureMode mode, bool is_blocking, cudaGraph_t given,
                             Dependencies after) {
  require(mode <= cudaStreamCaptureModeRelaxed);
  require(!is_captured(), cudaErrorIllegalState);
  capture_ = captures().emplace_back(
      new Capture{given ? given : graphs().add(), this, mode, is_blocking, given == nullptr});
  ++graph().captures;
  ends_ = std::move(after);
}

void Frontier::end_capture(cudaGraph_t* result) const {
  const auto capture = capture_.lock();
  if (result != nullptr || !capture || capture->owns_graph) at(result) = nullptr;
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != this) require_not_captured(cudaErrorStreamCaptureUnmatched);
  if (const cudaError_t error = verdict_on(*capture, ends_.nodes)) {
    abandon_capture();
    refuse(error);
  }
  close(capture);
  if (result) *result = capture->graph;
}

void Frontier::abandon_capture() const {
  const auto capture = capture_.lock();
  if (!capture || capture->origin != this) return;
  close(capture);
  if (capture->owns_graph && !capture->graph->is_being_captured()) graphs().remove(capture->graph);
}

void Frontier::join(const Frontier& event) {
  require_sound();
  const auto own = capture_.lock(), other = event.capture_.lock();
  if (!own) {
    *this = event;
    return;
  }
  if (own != other) {
    own->is_spoiled = other->is_spoiled = true;
    refuse(cudaErrorStreamCaptureMerge);
  }
  ends_.add(event.ends_);
}

void Frontier::follow(const Dependencies& nodes, bool alone) {
  require_sound();
  if (alone) mark_as_joined(*capture_.lock(), std::exchange(ends_, {}).nodes);
  ends_.add(nodes);
}

std::uint64_t Frontier::capture_id() const { return capture_.lock()->id; }

CUgraph_st& Frontier::graph() const { return *capture_.lock()->graph; }

void Frontier::add(Work work) {
  require_sound();
  CUgraphNode_st& node = graph().add(std::move(work), std::exchange(ends_, {}));
  ends_.add(&node);
  capture_.lock()->to_join.insert(&node);
}

void require_no_strict_capture() {
  if (mode_of_this_thread == cudaStreamCaptureModeRelaxed) return;
  spoil_and_refuse(cudaErrorStreamCaptureUnsupported, [](const Capture& capture) {
    if (capture.thread == std::this_thread::get_id()) return capture.mode != cudaStreamCaptureModeRelaxed;
    return capture.mode == cudaStreamCaptureModeGlobal && mode_of_this_thread == cudaStreamCaptureModeGlobal;
  });
}

void require_no_capture() {
  spoil_and_refuse(cudaErrorStreamCaptureUnsupported, [](const Capture&) { return true; });
}

bool a_blocking_stream_is_captured() {
  return std::ranges::any_of(captures(), [](const auto& capture) { return capture->is_blocking; });
}

void require_no_blocking_stream_captured() {
  spoil_and_refuse(cudaErrorStreamCaptureImplicit,
                   [](const Capture& capture) { return capture.is_blocking; });
}

}  // namespace isogrid::cc::runtime

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  using namespace isogrid::cc::runtime;
  return answer([&] { std::swap(at(mode), mode_of_this_thread); });
}
