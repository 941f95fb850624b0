#include "libraries/library_work.hpp"

#include <cstdio>

#include "core/text.hpp"
#include "runtime/allocations.hpp"
#include "runtime/streams.hpp"

namespace isogrid::cc::libraries {
namespace {

using namespace runtime;

struct Abandoned {};

/// As a GPU mostly does, and as allocations have room for.
constexpr std::size_t forgiven_overrun = 512;

[[noreturn]] void fault(const char* function, std::string_view reason) {
  explain(function, reason);
  note_fault(cudaErrorIllegalAddress);
  throw Abandoned{};
}

void run(const char* function, const Computation& computation, engine::Stream stream) {
  if (device_has_faulted()) return;
  try {
    computation({function, stream});
  } catch (const std::bad_alloc&) {
    explain(function, "the host has too little memory for it");
    note_fault(cudaErrorLaunchFailure);
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the reason has been given
  }
}

}  // namespace

void Operands::use(std::span<const Rows> parts, bool is_written) const {
  if (function_ == nullptr || parts.empty()) return;
  if (parts.front().data == nullptr) fault(function_, "an operand is a null pointer");
  if (!engine::observer().on_operand(stream_, {function_, parts, is_written})) throw Abandoned{};
  const Rows& last = parts.back();
  const std::size_t bytes = last.data + (last.count - 1) * last.pitch + last.bytes - parts.front().data;
  const auto holder = allocation_holding(parts.front().data);
  if (holder && holder->origin != Origin::registered &&
      bytes > holder->room_at(parts.front().data) + forgiven_overrun)
    fault(function_, detail::text("an operand spans ", bytes, " bytes, but its allocation has only ",
                                  holder->room_at(parts.front().data), " from there on"));
}

cudaError_t submit(const char* function, cudaStream_t stream, Computation computation, bool waits) {
  const auto enqueue = [function,
                        shared = std::make_shared<const Computation>(std::move(computation))](Queue& queue) {
    queue.push_brief([=](engine::Stream name) { run(function, *shared, name); });
  };
  return answer_aside([&] {
    pass(with_device([&] {
      CUstream_st& place = stream_at(stream);
      if (waits) place.frontier.require_not_captured();
      place.submit({cudaGraphNodeTypeKernel, enqueue});
      if (waits) place.synchronize();
    }));
  });
}

void use_on_host(const void* data, std::size_t bytes, bool is_written) {
  engine::observer().admits({data, bytes, engine::TransferSide::Claim::used_by_host, is_written});
}

void explain(const char* function, std::string_view reason) {
  std::fputs(detail::text("isogrid: ", function, ": ", reason, '\n').c_str(), stderr);
}

}  // namespace isogrid::cc::libraries
