#pragma once

// The ledger of all memory that kernels can reach.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/queue.hpp"

struct CUmemPoolHandle_st {
  explicit CUmemPoolHandle_st(std::uint64_t limit = 0) : max_bytes(limit) {}

  std::uint64_t max_bytes;  ///< Or 0.
  std::uint64_t used = 0, most_used = 0, release_threshold = 0;
  int reuse_policies[3] = {1, 1, 1};
};

namespace isogrid::cc::runtime {

enum class Origin : std::uint8_t { runtime, registered, variable, mapped };

struct Allocation {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  cudaMemoryType type = cudaMemoryTypeDevice;
  unsigned flags = 0;
  Origin origin = Origin::runtime;
  std::shared_ptr<CUmemPoolHandle_st> pool{};
  const void* context = nullptr;  ///< Of the driver API, if that allocated it.

  /// How many bytes it has from this one on.
  std::size_t room_at(const void* inside) const {
    return data + bytes - static_cast<const std::byte*>(inside);
  }
};

/// Fills in the data, which is aligned to 512 bytes. Gives null for no bytes.
void* allocate(Allocation wanted);

/// Enters memory of the program's own, or that it has mapped.
void adopt(const Allocation& adopted);

/// The allocation or variable that holds this byte.
std::optional<Allocation> allocation_holding(const void* address);
bool overlaps_an_allocation(const void* address, std::size_t bytes);

/// Memory that has left the ledger, but that work may still be using.
struct Retired {
  void* data;
  void* block;  ///< What to free; null if the checker or the program owns the memory.

  /// At this place in a stream, which is now.
  void give_back(engine::Stream stream) const;
};

/// Takes the start of anything that was allocated or adopted.
Retired retire(void* data);
inline void release(void* data) { retire(data).give_back(engine::at_once); }

/// Refuses a pointer that cudaFree and its kin may not free. The checker hears of one that is no allocation.
Allocation allocation_to_free(void* data);

/// As on a GPU, the memory of pools and mapped memory outlive a reset.
void release_for_reset();

void release_all_of(const void* context);

/// Tells a checker that has just been loaded of all the memory so far.
void register_allocations();

std::size_t free_device_bytes();

/// The product, or a refusal for lack of memory.
std::size_t bytes_of(std::size_t count, std::size_t each);

}  // namespace isogrid::cc::runtime
