#include "memory/allocations.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "core/text.hpp"
#include "isogrid/memory/buffer.hpp"

namespace isogrid::detail {

namespace {

/// The live allocations of all executors, apart from those of ordinary host memory.
class Ledger {
 public:
  struct Entry {
    std::uintptr_t end;
    Space space;
    Executor owner;
    std::uint64_t serial;
  };

  /// Returns a serial number. After a reset, the address alone may stand for a later allocation too.
  std::uint64_t add(const void* memory, std::size_t bytes, Space space, const Executor& owner) {
    const std::scoped_lock lock{mutex_};
    const Entry entry{address(memory) + bytes, space, owner, ++added_};
    // Any entry in that range is of memory that a reset has freed.
    entries_.erase(entries_.upper_bound(entry.end), entries_.upper_bound(address(memory)));
    entries_.emplace(address(memory), entry);
    return entry.serial;
  }

  void remove(const void* memory, std::uint64_t serial) {
    const std::scoped_lock lock{mutex_};
    const auto found = entries_.find(address(memory));
    if (found != entries_.end() && found->second.serial == serial) entries_.erase(found);
  }

  std::optional<Entry> holding(const void* memory) {
    const std::scoped_lock lock{mutex_};
    const auto at_or_before = entries_.lower_bound(address(memory));
    if (at_or_before == entries_.end() || at_or_before->second.end <= address(memory)) return {};
    return at_or_before->second;
  }

  static std::uintptr_t address(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

 private:
  std::mutex mutex_;
  std::map<std::uintptr_t, Entry, std::greater<>> entries_;
  std::uint64_t added_ = 0;
};

/// Never destroyed, because static Buffers may go after it would have.
Ledger& ledger() {
  static auto* const instance = new Ledger;
  return *instance;
}

/// A GPU's memory and the emulator's both count as device memory, yet neither side can use the other's.
/// Memory that the library did not allocate is taken at its word.
void require_own_device_memory(const Executor& exec, const Region& region, std::string_view call,
                               std::string_view role) {
  if (region.space != Space::device || region.count() == 0) return;
  const auto buffer = ledger().holding(region.data);
  if (!buffer || buffer->space != Space::device) return;
  if (buffer->owner.name() != exec.name())
    throw SpaceError{text(call, ": the ", role, " is in the device memory of the ", buffer->owner.name(),
                          " executor, which the ", exec.name(),
                          " executor cannot reach; copy it through the host")};
  // A copy crosses from one GPU to another, but the library's pools are closed to other GPUs' kernels.
  if (const int home = backend_of(buffer->owner).device(), here = backend_of(exec).device();
      home != here && call != "copy")
    throw SpaceError{text(call, ": the ", role, " is in the memory of GPU ", home,
                          ", but the executor runs on GPU ", here,
                          "; copy it into a Buffer of that executor")};
  const auto room = static_cast<Index>(buffer->end - Ledger::address(region.data));
  if (region.span_bytes() > room)
    throw ShapeError{text(call, ": the ", role, " of ", shape_text(region.shape()), " spans ",
                          region.span_bytes(), " bytes, but its Buffer ends after ", room,
                          "; check its extents and pitch")};
}

/// `host` is the default of a View, and so is easily left on a pointer into device memory.
void require_true_host_memory(const Region& region, std::string_view call, std::string_view role) {
  if (region.space != Space::host || region.count() == 0) return;
  if (const auto buffer = ledger().holding(region.data); buffer && buffer->space == Space::device)
    throw SpaceError{text(call, ": the ", role,
                          " is marked as host memory, but lies in the device memory of the ",
                          buffer->owner.name(), " executor; make the View with ig::Space::device")};
}

/// As with the library's own memory, the host gets nothing back that launches may still use.
void wait_before_reuse(const Executor& exec, Space space) noexcept {
  try {
    if (space != Space::device && !backend_of(exec).capturing()) backend_of(exec).sync();
  } catch (...) {  // NOLINT(bugprone-empty-catch): a fault of earlier work, which the next sync reports too
  }
}

/// The same memory, which is in the ledger while it lasts, and keeps its executor.
std::shared_ptr<void> listed(std::shared_ptr<void> memory, std::size_t bytes, Space space,
                             const Executor& exec) {
  void* const start = memory.get();
  const std::uint64_t serial = space != Space::host ? ledger().add(start, bytes, space, exec) : 0;
  return {start, [exec, serial, memory = std::move(memory)](void* ended) mutable {
            if (serial != 0) ledger().remove(ended, serial);
            memory.reset();
          }};
}

std::shared_ptr<void> allocate_from(std::pmr::memory_resource& resource, const Executor& exec,
                                    std::size_t bytes, Space space) {
  void* start = nullptr;
  try {
    start = resource.allocate(bytes, allocation_alignment);
  } catch (const std::bad_alloc& error) {
    throw OutOfMemory{text("Buffer: the memory resource cannot give ", bytes, " bytes (", error.what(),
                           "); use smaller extents or free other buffers")};
  }
  std::shared_ptr<void> memory{start, [&resource, exec, bytes, space](void* given) {
                                 wait_before_reuse(exec, space);
                                 resource.deallocate(given, bytes, allocation_alignment);
                               }};
  if (Ledger::address(start) % allocation_alignment != 0)
    throw ValueError{text("Buffer: the memory resource gave the address ", start,
                          ", but was asked for a multiple of ", allocation_alignment,
                          "; let it heed its alignment argument")};
  // A pool may lie inside a Buffer, whose entry then stands for all of it.
  return ledger().holding(start) ? memory : listed(std::move(memory), bytes, space, exec);
}

}  // namespace

std::shared_ptr<void> allocate(const Executor& exec, Index count, std::size_t element_bytes, Space space,
                               std::pmr::memory_resource* resource) {
  if (count == 0) return nullptr;
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes))
    throw OutOfMemory{
        text("Buffer: ", count, " elements of ", element_bytes, " bytes are more than any memory holds")};

  std::shared_ptr<void> memory = resource != nullptr
                                     ? allocate_from(*resource, exec, bytes, space)
                                     : listed(backend_of(exec).allocate(bytes, space), bytes, space, exec);
  ++backend_of(exec).tally.allocations;
  return memory;
}

std::optional<Executor> allocator_of(const void* address) {
  const auto buffer = ledger().holding(address);
  return buffer ? std::optional{buffer->owner} : std::nullopt;
}

Space space_of(const Executor& exec, const void* address) {
  const auto buffer = ledger().holding(address);
  return buffer ? buffer->space : backend_of(exec).space_of(address);
}

void require_reachable(const Executor& exec, const Region& region, std::string_view call,
                       std::string_view role) {
  require_true_host_memory(region, call, role);
  const Space out_of_reach = exec.space() == Space::host ? Space::device : Space::host;
  if (region.space == out_of_reach && region.count() > 0)
    throw SpaceError{text(call, ": the ", role, " is in ", to_string(region.space), " memory, but the ",
                          exec.name(), " executor works on ", to_string(exec.space()), " memory; ",
                          region.space == Space::host
                              ? "copy it into a Buffer of that executor"
                              : "copy it to the host with the executor that holds it")};
  require_own_device_memory(exec, region, call, role);
}

}  // namespace isogrid::detail
