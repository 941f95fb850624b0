// NVTX is all in its header. Until a tool attaches, each of its calls is a test for a null pointer.
#include <nvtx3/nvToolsExt.h>

#include "isogrid/executors/cuda.hpp"

namespace isogrid::detail {

namespace {

nvtxDomainHandle_t domain() {
  static auto* const ours = nvtxDomainCreateA("isogrid");
  return ours;
}

}  // namespace

ProfilerRange::ProfilerRange(std::string_view call) {
  char name[32]{};
  call.copy(name, sizeof name - 1);
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = sizeof range;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &range);
}

ProfilerRange::~ProfilerRange() { nvtxDomainRangePop(domain()); }

}  // namespace isogrid::detail
