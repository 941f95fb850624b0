#include "memory/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/text.hpp"
#include "isogrid/memory/buffer.hpp"

namespace isogrid::detail {

void* allocate_host(std::size_t bytes) {
  // Huge pages spare a pass over an image most of its TLB misses.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = bytes >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : allocation_alignment, bytes) != 0)
    throw OutOfMemory{
        text("Buffer: the host cannot give ", bytes, " bytes; use smaller extents or free other buffers")};
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void release_host(void* memory) noexcept { std::free(memory); }

void copy_host(const Rows& from, const Rows& to) {
  for (Index row = 0; row < to.count; ++row)
    std::memcpy(to.data + row * to.pitch, from.data + row * from.pitch, static_cast<std::size_t>(to.bytes));
}

void fill_host(const Rows& to, std::span<const std::byte> element) {
  // The filled part doubles until it is long enough for memcpy to run at full speed, and short enough for L1.
  constexpr std::size_t enough = 8192;
  const auto bytes = static_cast<std::size_t>(to.bytes);
  std::size_t pattern = element.size();
  std::memcpy(to.data, element.data(), pattern);
  for (; pattern < enough && 2 * pattern <= bytes; pattern *= 2)
    std::memcpy(to.data + pattern, to.data, pattern);

  for (Index row = 0; row < to.count; ++row)
    for (std::size_t done = row == 0 ? pattern : 0; done < bytes; done += pattern)
      std::memcpy(to.data + row * to.pitch + done, to.data, std::min(pattern, bytes - done));
}

}  // namespace isogrid::detail
