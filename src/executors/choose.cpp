#include "isogrid/executors/choose.hpp"

#include <iomanip>

#include "core/text.hpp"
#include "memory/allocations.hpp"

namespace isogrid::detail {

Executor executor_named(std::string_view name, bool offer_cuda) {
  if (name == "auto") name = offer_cuda && Cuda::available() ? "cuda" : "cpu";
  if (name == "cpu") return Cpu{};
  if (name == "emulator") return Emulator{};
  if (name == "cuda") {
    if (!offer_cuda) throw_not_nvcc("executor_named");
    return Cuda{};
  }
  std::string offered;
  for (const std::string& each : executor_names(offer_cuda))
    offered += text(offered.empty() ? "" : ", ", each);
  throw DeviceError{
      text("executor_named: there is no executor ", std::quoted(name), "; use one of ", offered)};
}

std::vector<std::string> executor_names(bool offer_cuda) {
  std::vector<std::string> names{"auto", "cpu", "emulator"};
  if (offer_cuda) names.emplace_back("cuda");
  return names;
}

Executor executor_for(const Region& region) {
  if (region.space != Space::device || region.count() == 0) return Cpu{};
  const std::optional<Executor> allocator = allocator_of(region.data);
  return allocator ? *allocator : Cuda{};
}

void throw_not_nvcc(std::string_view call) {
  throw DeviceError{text(call,
                         ": this file was not compiled by nvcc, so it cannot launch on cuda; compile it "
                         "with nvcc, or use cpu or emulator")};
}

}  // namespace isogrid::detail
