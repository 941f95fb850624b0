#include "runtime/allocations.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "launch/registry.hpp"
#include "runtime/properties.hpp"

namespace isogrid::cc::runtime {

namespace {

struct Entry {
  Allocation allocation;
  void* block;  ///< As in `Retired`.
};

struct Ledger {
  std::map<const void*, Entry, std::greater<>> entries;
  std::size_t device_bytes = 0;
};

Ledger& ledger() { return lasting<Ledger>(); }

std::byte* aligned_up(void* pointer, std::size_t alignment) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  return static_cast<std::byte*>(pointer) + (round_up(address, alignment) - address);
}

/// Forgives what a GPU mostly forgives: fresh memory is zero, and a small overrun hits nothing. It is the
/// checker that finds those faults.
void take_from_host(Entry& entry) {
  constexpr std::size_t alignment = 512, most_margin = 64 << 10, huge_page = 2 << 20;
  const std::size_t bytes = entry.allocation.bytes, margin = std::clamp(bytes, alignment, most_margin);
  entry.block = std::calloc(1, margin + alignment + bytes + margin);
  if (entry.block == nullptr) return;
  std::byte* const data = aligned_up(static_cast<std::byte*>(entry.block) + margin, alignment);
  if (bytes >= 2 * huge_page) madvise(aligned_up(data, huge_page), bytes - huge_page, MADV_HUGEPAGE);
  entry.allocation.data = data;
}

engine::Memory memory_kind(cudaMemoryType type) {
  if (type == cudaMemoryTypeHost) return engine::Memory::pinned;
  return type == cudaMemoryTypeManaged ? engine::Memory::managed : engine::Memory::device;
}

void release_if(detail::FunctionRef<bool(const Allocation&)> goes) {
  for (auto entry = ledger().entries.begin(); entry != ledger().entries.end();) {
    const Allocation& allocation = entry++->second.allocation;
    if (goes(allocation)) release(allocation.data);
  }
}

}  // namespace

void* allocate(Allocation wanted) {
  if (wanted.bytes == 0) return nullptr;
  const bool on_device = wanted.type == cudaMemoryTypeDevice;
  CUmemPoolHandle_st* const pool = wanted.pool.get();
  require(wanted.bytes <= (on_device ? free_device_bytes() : properties().totalGlobalMem) &&
              (pool == nullptr || pool->max_bytes == 0 || pool->used + wanted.bytes <= pool->max_bytes),
          cudaErrorMemoryAllocation);

  Entry entry{std::move(wanted), nullptr};
  Allocation& made = entry.allocation;
  if (engine::observer().checks())
    made.data = static_cast<std::byte*>(engine::observer().allocate(made.bytes, memory_kind(made.type)));
  else
    take_from_host(entry);
  require(made.data != nullptr, cudaErrorMemoryAllocation);

  ledger().entries.emplace(made.data, entry);
  if (on_device) ledger().device_bytes += made.bytes;
  if (pool) pool->most_used = std::max(pool->most_used, pool->used += made.bytes);
  return made.data;
}

void adopt(const Allocation& adopted) {
  ledger().entries.emplace(adopted.data, Entry{adopted, nullptr});
  engine::observer().on_register(adopted.data, adopted.bytes, memory_kind(adopted.type), nullptr);
  if (adopted.origin == Origin::mapped) engine::observer().on_symbol_address(adopted.data);
}

std::optional<Allocation> allocation_holding(const void* address) {
  if (overlaps_an_allocation(address, 1)) return ledger().entries.lower_bound(address)->second.allocation;
  const Variable* const variable = find_variable(address);
  if (variable == nullptr) return {};
  return Allocation{.data = static_cast<std::byte*>(variable->address),
                    .bytes = variable->bytes,
                    .type = variable->space == Space::managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice,
                    .origin = Origin::variable};
}

bool overlaps_an_allocation(const void* address, std::size_t bytes) {
  const auto last = ledger().entries.lower_bound(static_cast<const std::byte*>(address) + (bytes - 1));
  if (last == ledger().entries.end()) return false;
  return std::less<const void*>{}(address, last->second.allocation.data + last->second.allocation.bytes);
}

void Retired::give_back(engine::Stream stream) const {
  if (engine::observer().release(data, stream)) return;
  engine::observer().on_unregister(data);
  std::free(block);
}

Retired retire(void* data) {
  const auto node = ledger().entries.extract(data);
  require(!node.empty());
  const auto& [allocation, block] = node.mapped();
  if (allocation.type == cudaMemoryTypeDevice && allocation.origin == Origin::runtime)
    ledger().device_bytes -= allocation.bytes;
  if (allocation.pool) allocation.pool->used -= allocation.bytes;
  return {data, block};
}

Allocation allocation_to_free(void* data) {
  const auto found = allocation_holding(data);
  if (found && found->data == data && found->origin == Origin::runtime) return *found;
  if (!found) engine::observer().release(data, engine::at_once);
  refuse(cudaErrorInvalidValue);
}

void release_for_reset() {
  release_if(
      [](const Allocation& allocation) { return !allocation.pool && allocation.origin != Origin::mapped; });
}

void release_all_of(const void* context) {
  release_if([&](const Allocation& allocation) { return allocation.context == context; });
}

void register_allocations() {
  for (const auto& [data, entry] : ledger().entries)
    engine::observer().on_register(data, entry.allocation.bytes, memory_kind(entry.allocation.type), nullptr);
}

std::size_t free_device_bytes() { return properties().totalGlobalMem - ledger().device_bytes; }

std::size_t bytes_of(std::size_t count, std::size_t each) {
  std::size_t bytes = 0;
  require(!__builtin_mul_overflow(count, each, &bytes), cudaErrorMemoryAllocation);
  return bytes;
}

}  // namespace isogrid::cc::runtime
