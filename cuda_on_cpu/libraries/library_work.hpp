#pragma once

// How a library's function takes its place in a stream, and says what memory it uses.

#include <functional>
#include <span>

#include "runtime/queue.hpp"

namespace isogrid::cc::libraries {

using detail::Rows;

/// Work names each operand here before it touches it. If it must not, that ends the work: after the checker's
/// report, or else as a fault of the device.
class Operands {
 public:
  Operands(const char* function, runtime::engine::Stream stream) : function_(function), stream_(stream) {}

  /// For work on the host's own memory, which is not checked.
  Operands() = default;

  void read(std::span<const Rows> parts) const { use(parts, false); }
  void write(std::span<const Rows> parts) const { use(parts, true); }

 private:
  void use(std::span<const Rows> parts, bool is_written) const;

  const char* function_ = nullptr;
  runtime::engine::Stream stream_{};
};

inline Rows run_of_bytes(const void* data, std::size_t bytes) {
  return {static_cast<std::byte*>(const_cast<void*>(data)), isogrid::Space::device, 1,
          static_cast<Index>(bytes), static_cast<Index>(bytes)};
}

using Computation = std::function<void(const Operands&)>;

/// Gives the work to a stream, or to the graph that the stream is captured into. `function` names it in
/// reports. With `waits`, the caller waits for it.
cudaError_t submit(const char* function, cudaStream_t stream, Computation computation, bool waits = false);

/// For memory that the calling thread itself is about to use. The checker reports it if it is the device's.
void use_on_host(const void* data, std::size_t bytes, bool is_written);

/// Says on the error stream why a call is refused.
void explain(const char* function, std::string_view reason);

}  // namespace isogrid::cc::libraries
