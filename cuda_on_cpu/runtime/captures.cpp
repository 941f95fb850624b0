#include "runtime/captures.hpp"

#include <algorithm>
#include <thread>

namespace isogrid::cc::runtime {

struct Capture {
  cudaGraph_t graph;
  const Frontier* origin;
  cudaStreamCaptureMode mode;
  bool is_blocking;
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

/// Whether every node of a captured graph, whose edges all run forward, leads to one of these.
bool all_lead_to(const CUgraph_st& graph, const std::vector<cudaGraphNode_t>& ends) {
  std::vector<bool> leads(graph.nodes.size());
  for (const CUgraphNode_st* end : ends) leads[end->index] = true;
  for (std::size_t i = leads.size(); i-- > 0;) {
    if (!leads[i]) return false;
    for (const std::size_t earlier : graph.nodes[i].after) leads[earlier] = true;
  }
  return true;
}

cudaError_t verdict_on(const Capture& capture, const std::vector<cudaGraphNode_t>& ends) {
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id())
    return cudaErrorStreamCaptureWrongThread;
  if (capture.is_spoiled) return cudaErrorStreamCaptureInvalidated;
  return all_lead_to(*capture.graph, ends) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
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

void Frontier::begin_capture(cudaStreamCaptureMode mode, bool is_blocking) {
  require(mode <= cudaStreamCaptureModeRelaxed);
  require(!is_captured(), cudaErrorIllegalState);
  capture_ = captures().emplace_back(new Capture{graphs().add(), this, mode, is_blocking});
  nodes_.clear();
}

cudaGraph_t Frontier::end_capture() const {
  const auto capture = capture_.lock();
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != this) require_not_captured(cudaErrorStreamCaptureUnmatched);
  if (const cudaError_t error = verdict_on(*capture, nodes_)) {
    abandon_capture();
    refuse(error);
  }
  std::erase(captures(), capture);
  return capture->graph;
}

void Frontier::abandon_capture() const {
  const auto capture = capture_.lock();
  if (!capture || capture->origin != this) return;
  std::erase(captures(), capture);
  graphs().remove(capture->graph);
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
  for (cudaGraphNode_t node : event.nodes_)
    if (std::ranges::count(nodes_, node) == 0) nodes_.push_back(node);
}

const CUgraph_st& Frontier::graph() const { return *capture_.lock()->graph; }

CUgraphNode_st& Frontier::add(Work work) {
  require_sound();
  nodes_ = {add_node(capture_.lock()->graph, nodes_, std::move(work))};
  return *nodes_.front();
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
