#pragma once

#include "isogrid/core/dim3.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid {

namespace detail {

/// A std::size_t that braces also make from a signed number. Throws ShapeError for a negative one.
class SharedBytes {
 public:
  template <Integer I>
  ISOGRID_HD constexpr SharedBytes(I count) : count_{static_cast<std::size_t>(count)} {
    if constexpr (!std::is_unsigned_v<I>) checked<Index>(count, "dynamic_shared_bytes", 0);
  }

  ISOGRID_HD constexpr operator std::size_t() const { return count_; }

  ISOGRID_HD constexpr SharedBytes& operator+=(SharedBytes more) { return *this = count_ + more; }

 private:
  std::size_t count_;
};

}  // namespace detail

/// The shape of a launch.
struct Grid {
  Dim3 blocks{};
  Dim3 threads{};                                ///< In each block.
  detail::SharedBytes dynamic_shared_bytes = 0;  ///< In each block, beside the kernel's `Shared`.

  constexpr bool operator==(const Grid&) const = default;
};

/// The order in which an `Emulator` runs the blocks of a grid and the threads of a block.
enum class ThreadOrder { forward, reversed, shuffled };

/// Sets the stack that each thread of later launches has on the host: 256 KiB unless set.
void set_thread_stack_bytes(std::size_t bytes);

namespace detail {

inline constexpr int warp_size = 32;
inline constexpr std::uint32_t all_lanes = 0xffff'ffff;
inline constexpr int max_blocks_x = 2'147'483'647;
inline constexpr int max_blocks_yz = 65'535;
inline constexpr int max_block_threads = 1024;
inline constexpr int max_threads_z = 64;
inline constexpr std::size_t h100_shared_bytes = 232'448;
inline constexpr std::size_t least_shared_bytes = 65'536;  ///< What a block has on the oldest GPU.
inline constexpr std::size_t shared_alignment = 128;

/// What a kernel says in `static constexpr int max_threads`, or 0.
template <class Kernel>
inline constexpr int max_threads_of = 0;

template <class Kernel>
  requires requires { Kernel::max_threads; }
inline constexpr int max_threads_of<Kernel> = Kernel::max_threads;

/// Throws LaunchError for a shape that no GPU launches, or for blocks above the kernel's `max_threads`.
/// Returns whether the grid has any thread.
bool check_shape(std::string_view call, const Grid& grid, int kernel_max_threads);

/// Throws LaunchError if the two together are over the limit.
void check_shared(std::string_view call, std::size_t static_bytes, std::size_t dynamic_bytes,
                  std::size_t limit);

[[noreturn]] void throw_too_many_registers(std::string_view call, const Grid& grid, int registers, int limit);

}  // namespace detail

}  // namespace isogrid
