// Virtual memory on the host's own: a reservation is a mapping that cannot be touched, and physical memory is
// a stretch of one file in memory, which can be mapped at several addresses.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <map>
#include <span>
#include <utility>

#include "libraries/driver_api/contexts.hpp"
#include "runtime/allocations.hpp"
#include "runtime/properties.hpp"

using namespace isogrid::cc::driver_api;

namespace {

constexpr std::size_t granule = 2 << 20;

struct Backing {
  int file = memfd_create("isogrid physical memory", MFD_CLOEXEC);
  off_t end = 0;
  std::size_t bytes_in_use = 0;
};

Backing& backing() { return lasting<Backing>(); }

struct Physical {
  Physical(std::size_t own_bytes, const CUmemAllocationProp& own_properties)
      : offset(backing().end), bytes(own_bytes), properties(own_properties) {
    require(bytes <= free_device_bytes() && backing().bytes_in_use + bytes <= free_device_bytes() &&
                ftruncate(backing().file, offset + static_cast<off_t>(bytes)) == 0,
            cudaErrorMemoryAllocation);
    backing().end += static_cast<off_t>(bytes);
    backing().bytes_in_use += bytes;
  }
  Physical(const Physical&) = delete;
  Physical& operator=(const Physical&) = delete;
  ~Physical() {
    fallocate(backing().file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, static_cast<off_t>(bytes));
    backing().bytes_in_use -= bytes;
  }

  off_t offset;
  std::size_t bytes;
  CUmemAllocationProp properties;
};

struct Mapping {
  std::shared_ptr<const Physical> memory;
  std::size_t bytes;
  CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
};

using Ranges = std::map<CUdeviceptr, std::size_t>;
using Mappings = std::map<CUdeviceptr, Mapping>;

struct AddressSpace {
  /// A handle is here once for each reference that the program holds.
  std::multimap<CUmemGenericAllocationHandle, std::shared_ptr<const Physical>> handles;
  Ranges reservations;
  Mappings mappings;
  Ranges in_ledger;
};

AddressSpace& space() { return lasting<AddressSpace>(); }

auto handle_at(CUmemGenericAllocationHandle handle) {
  const auto found = space().handles.find(handle);
  require(found != space().handles.end());
  return found;
}

CUmemGenericAllocationHandle new_reference(const std::shared_ptr<const Physical>& memory) {
  return space().handles.emplace(address_of(memory.get()), memory)->first;
}

void* map_nothing(CUdeviceptr start, std::size_t bytes, int flags) {
  return mmap(pointer_of(start), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1,
              0);
}

void require_supported(const CUmemAllocationProp& properties) {
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED &&
          properties.location.type != CU_MEM_LOCATION_TYPE_INVALID);
  require(properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
              properties.requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE,
          cudaErrorNotSupported);
  require_device(properties.location.id);
}

/// Reservations that adjoin count as one.
bool is_reserved(CUdeviceptr start, std::size_t bytes) {
  auto next = space().reservations.upper_bound(start);
  if (next == space().reservations.begin()) return false;
  CUdeviceptr end = (--next)->first;
  for (; next != space().reservations.end() && next->first == end; ++next) end += next->second;
  return start < end && bytes <= end - start;
}

/// Null if there is none.
const Mapping* mapping_that_meets(CUdeviceptr start, std::size_t bytes) {
  const auto after = space().mappings.lower_bound(start + bytes);
  if (after == space().mappings.begin()) return nullptr;
  const auto& [first, mapping] = *std::prev(after);
  return first + mapping.bytes > start ? &mapping : nullptr;
}

/// Refuses a range that is not made of whole mappings, one after another.
std::pair<Mappings::iterator, Mappings::iterator> mappings_in(CUdeviceptr start, std::size_t bytes) {
  const auto first = space().mappings.find(start);
  auto next = first;
  std::size_t covered = 0;
  for (; covered < bytes && next != space().mappings.end() && next->first == start + covered; ++next)
    covered += next->second.bytes;
  require(bytes > 0 && covered == bytes);
  return {first, next};
}

/// Each run of mappings that can be used is one allocation, so that a copy may go from one into the next.
void update_ledger() {
  Ranges runs;
  for (const auto& [start, mapping] : space().mappings) {
    if (mapping.access == CU_MEM_ACCESS_FLAGS_PROT_NONE) continue;
    const bool goes_on = !runs.empty() && runs.rbegin()->first + runs.rbegin()->second == start;
    (goes_on ? runs.rbegin()->second : runs[start]) += mapping.bytes;
  }
  const auto has = [](const Ranges& ranges, const Ranges::value_type& run) {
    return ranges.contains(run.first) && ranges.at(run.first) == run.second;
  };
  for (const auto& run : space().in_ledger)
    if (!has(runs, run)) release(pointer_of(run.first));
  for (const auto& run : runs)
    if (!has(space().in_ledger, run))
      adopt({.data = static_cast<std::byte*>(pointer_of(run.first)),
             .bytes = run.second,
             .origin = Origin::mapped});
  space().in_ledger = std::move(runs);
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  return driver_call(Needs::initialization, [&] {
    require(properties != nullptr && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    at(bytes) = granule;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* start, size_t bytes, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags) {
  return with_device(Needs::initialization, [&] {
    require(start != nullptr && bytes > 0 && bytes % granule == 0 && wanted % granule == 0 &&
            std::popcount(alignment) <= 1 && flags == 0);
    alignment = std::max(alignment, granule);
    require(bytes <= SIZE_MAX - alignment, cudaErrorMemoryAllocation);
    void* const wide = map_nothing(wanted, bytes + alignment, 0);
    require(wide != MAP_FAILED, cudaErrorMemoryAllocation);
    *start = round_up(address_of(wide), alignment);
    const std::size_t before = *start - address_of(wide);
    if (before > 0) munmap(wide, before);
    munmap(pointer_of(*start + bytes), alignment - before);
    space().reservations.emplace(*start, bytes);
  });
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
  return with_device(Needs::initialization, [&] {
    const auto found = space().reservations.find(start);
    require(found != space().reservations.end() && found->second == bytes &&
            mapping_that_meets(start, bytes) == nullptr);
    munmap(pointer_of(start), bytes);
    space().reservations.erase(found);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return with_device(Needs::initialization, [&] {
    require(handle != nullptr && bytes > 0 && bytes % granule == 0 && flags == 0);
    require_supported(at(properties));
    CUmemAllocationProp granted = *properties;
    granted.allocFlags = {};
    *handle = new_reference(std::make_shared<const Physical>(bytes, granted));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return with_device(Needs::initialization, [&] { space().handles.erase(handle_at(handle)); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  return with_device(Needs::initialization, [&] {
    require(handle != nullptr);
    *handle = new_reference(at(mapping_that_meets(address_of(address), 1)).memory);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return with_device(Needs::initialization, [&] { at(properties) = handle_at(handle)->second->properties; });
}

CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return with_device(Needs::initialization, [&] {
    const std::shared_ptr<const Physical>& memory = handle_at(handle)->second;
    require(bytes > 0 && bytes % granule == 0 && start % granule == 0 && flags == 0);
    require(is_reserved(start, bytes) && mapping_that_meets(start, bytes) == nullptr);
    require(offset == 0 && bytes == memory->bytes, cudaErrorNotSupported);
    require(mmap(pointer_of(start), bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, backing().file,
                 memory->offset) != MAP_FAILED,
            cudaErrorMemoryAllocation);
    space().mappings.emplace(start, Mapping{memory, bytes});
  });
}

CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) {
  return with_device(Needs::initialization, [&] {
    wait_for_tasks(unfinished_tasks());
    const auto [first, end] = mappings_in(start, bytes);
    require(map_nothing(start, bytes, MAP_FIXED) != MAP_FAILED, cudaErrorMemoryAllocation);
    space().mappings.erase(first, end);
    update_ledger();
  });
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc* list, size_t count) {
  return with_device(Needs::initialization, [&] {
    const auto mappings = mappings_in(start, bytes);
    require(list != nullptr && count > 0);
    for (const auto& [location, access] : std::span{list, count}) {
      require(location.type == CU_MEM_LOCATION_TYPE_DEVICE && access <= CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
      require_device(location.id);
    }
    static_assert(CU_MEM_ACCESS_FLAGS_PROT_READ == PROT_READ &&
                  CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE));
    const CUmemAccess_flags access = list[count - 1].flags;
    require(mprotect(pointer_of(start), bytes, access) == 0, cudaErrorMemoryAllocation);
    for (auto each = mappings.first; each != mappings.second; ++each) each->second.access = access;
    update_ledger();
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr address) {
  return with_device(Needs::initialization, [&] {
    require(at(location).type == CU_MEM_LOCATION_TYPE_DEVICE);
    require_device(location->id);
    at(flags) = at(mapping_that_meets(address, 1)).access;
  });
}
