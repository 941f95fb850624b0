#include "cuda/allocation.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/text.hpp"
#include "cuda/driver.hpp"
#include "cuda/errors.hpp"
#include "isogrid/core/error.hpp"
#include "memory/host_memory.hpp"

namespace isogrid::detail {

namespace {

struct Allocation {
  void* memory;
  Space space;
  Context context;
  /// The stream whose earlier work may use it. None if it was made during a capture.
  std::optional<std::uint64_t> stream_id;
};

/// A failure here is a fault of earlier work, which the next sync reports.
void free_on(const Stream& stream, void* memory, Space space) noexcept {
  if (space != Space::device) driver().cuStreamSynchronize(stream.handle);
  switch (space) {
    case Space::device: driver().cuMemFreeAsync(device_pointer(memory), stream.handle); break;
    case Space::host: release_host(memory); break;
    case Space::pinned: driver().cuMemFreeHost(memory); break;
    case Space::managed: driver().cuMemFree(device_pointer(memory)); break;
  }
}

/// A reset frees pinned and managed memory, but not that of a pool.
bool survives_reset(Space space) { return space == Space::device || space == Space::host; }

/// Memory that has ended, and waits for a call that may free it.
class Leftovers {
 public:
  void add(const Allocation& allocation) {
    const std::scoped_lock lock{mutex_};
    all_.push_back(allocation);
  }

  void add_after_graph(const Stream& capturing, const Allocation& allocation) {
    capturing.keep_with_graph({allocation.memory, [this, allocation](void*) { add(allocation); }});
  }

  /// Frees those that no other stream can still use; or all of the context's, if it is `idle`.
  void free(const Stream& stream, bool idle = false) {
    std::unique_lock lock{mutex_};
    if (all_.empty()) return;
    const auto stays = [&, id = stream.id()](const Allocation& left) {
      if (left.context.device != stream.context.device) return true;
      if (left.context.id != stream.context.id) return left.context.alive();
      return !idle && left.stream_id.value_or(id) != id;
    };
    const auto going = std::ranges::partition(all_, stays);
    const std::vector<Allocation> taken{going.begin(), going.end()};
    all_.erase(going.begin(), going.end());
    lock.unlock();
    for (const Allocation& left : taken)
      if (left.context.id == stream.context.id || survives_reset(left.space))
        free_on(stream, left.memory, left.space);
  }

  bool empty() {
    const std::scoped_lock lock{mutex_};
    return all_.empty();
  }

 private:
  std::mutex mutex_;
  std::vector<Allocation> all_;
};

/// Never destroyed, because a graph may end after it would have been.
Leftovers& leftovers() {
  static auto* const instance = new Leftovers;
  return *instance;
}

/// A pool belongs to a GPU and not to a context, so it serves after a reset too.
CUmemoryPool pool_of(int device) {
  static std::mutex mutex;
  static auto& pools = *new std::map<int, CUmemoryPool>;
  const std::scoped_lock lock{mutex};
  CUmemoryPool& pool = pools[device];
  if (pool == nullptr) {
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
    check(driver().cuMemPoolCreate(&pool, &properties), "Buffer");
    // A little memory is kept across syncs, so that staging and scratch allocate only once.
    cuuint64_t kept_bytes = cuuint64_t{64} << 20;
    check(driver().cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes), "Buffer");
  }
  return pool;
}

/// Null if there is no room.
void* try_to_allocate(const Stream& stream, std::size_t bytes, Space space) {
  void* memory = nullptr;
  auto* const pointer = reinterpret_cast<CUdeviceptr*>(&memory);
  CUresult status{};
  switch (space) {
    case Space::device:
      status =
          driver().cuMemAllocFromPoolAsync(pointer, bytes, pool_of(stream.context.device), stream.handle);
      break;
    case Space::host: return allocate_host(bytes);
    case Space::pinned:
      status = driver().cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
      break;
    case Space::managed: status = driver().cuMemAllocManaged(pointer, bytes, CU_MEM_ATTACH_GLOBAL); break;
  }
  if (status == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
  check(status, "Buffer");
  return memory;
}

Allocation allocate(const Stream& stream, std::size_t bytes, Space space) {
  const bool captured = stream.capturing();
  if (!captured) leftovers().free(stream);
  void* memory = try_to_allocate(stream, bytes, space);
  if (memory == nullptr && !captured && !leftovers().empty()) {
    // They may be waiting for streams that have been destroyed.
    check(driver().cuCtxSynchronize(), "Buffer");
    leftovers().free(stream, /*idle=*/true);
    memory = try_to_allocate(stream, bytes, space);
  }
  if (memory != nullptr)
    return {memory, space, stream.context, captured ? std::nullopt : std::optional{stream.id()}};

  std::size_t free = 0, total = 0;
  check(driver().cuMemGetInfo(&free, &total), "Buffer");
  throw OutOfMemory{text("Buffer: GPU ", stream.context.device, " cannot give ", bytes, " bytes of ",
                         to_string(space), " memory; ", free, " of its ", total,
                         " are free; use smaller extents or free other buffers")};
}

void release(Stream stream, const Allocation& allocation) {
  if (!stream.context.alive()) {
    if (!survives_reset(allocation.space)) return;
    // A default stream is there again after the reset, and may have used the memory since.
    const std::optional<Context> now = stream.context.present_life();
    if (!now || !Stream::is_default(stream.handle)) {
      leftovers().add(allocation);
      return;
    }
    stream.context = *now;
  }
  const ContextScope scope{stream.context};
  const bool of_graph = allocation.space == Space::device && !allocation.stream_id;
  if (!of_graph && stream.capturing())
    leftovers().add_after_graph(stream, allocation);
  else
    free_on(stream, allocation.memory, allocation.space);
}

}  // namespace

std::shared_ptr<void> allocate_on(const Stream& stream, std::size_t bytes, Space space) {
  const Allocation allocation = allocate(stream, bytes, space);
  return {allocation.memory, [stream, allocation](void*) noexcept {
            try {
              release(stream, allocation);
            } catch (...) {  // NOLINT(bugprone-empty-catch): the next call reports the failed GPU or capture
            }
          }};
}

void* allocate_for_graph(const Stream& capturing, std::size_t bytes) {
  // The graph's own stream runs nothing now, so another one prepares the memory.
  Stream beside{capturing.context, nullptr};
  check(driver().cuStreamCreate(&beside.handle, CU_STREAM_NON_BLOCKING), "capture");
  const std::shared_ptr<CUstream_st> destroy_afterwards{beside.handle, driver().cuStreamDestroy};
  Allocation scratch = allocate(beside, bytes, Space::device);
  scratch.stream_id.reset();
  leftovers().add_after_graph(capturing, scratch);
  check(driver().cuMemsetD8Async(device_pointer(scratch.memory), 0, bytes, beside.handle), "capture");
  check(driver().cuStreamSynchronize(beside.handle), "capture");
  return scratch.memory;
}

void free_leftovers(const Stream& stream) { leftovers().free(stream); }

}  // namespace isogrid::detail
