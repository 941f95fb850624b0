#include <algorithm>
#include <cstring>
#include <iostream>
#include <list>
#include <mutex>
#include <utility>

#include "core/text.hpp"
#include "isogrid/memory/mirrored.hpp"
#include "memory/staging.hpp"
#include "memory/stream_order.hpp"

namespace isogrid::detail {

namespace {

std::string_view to_string(AccessMode mode) {
  if (mode == AccessMode::read) return "read";
  return mode == AccessMode::write ? "write" : "read_write";
}

/// The array in the memory of one device.
struct DeviceCopy {
  DeviceCopy(const Executor& exec, const Region& shape)
      : allocator{exec},
        bytes{shape.span_bytes()},
        memory{allocate(exec, bytes, 1, Space::device)},
        order{exec} {}

  std::byte* data() const { return static_cast<std::byte*>(memory.get()); }

  bool is_for(const Executor& exec) const {
    return exec.name() == allocator.name() && backend_of(exec).device() == backend_of(allocator).device();
  }

  /// An array that never crosses the bus pins nothing. A reset of the GPU takes what is pinned.
  Staging& staging() {
    const std::uint64_t context_id = backend_of(allocator).context_id();
    const bool usable = std::exchange(pinned_in, context_id) == context_id && pinned;
    return usable ? *pinned : pinned.emplace(allocator, bytes);
  }

  Executor allocator;
  Index bytes;
  std::shared_ptr<void> memory;
  std::optional<Staging> pinned;
  std::uint64_t pinned_in = 0;
  StreamOrder order;
  bool current = false;
};

Region dense_region(std::span<const Index> extents, Index element_bytes) {
  Region region{.rank = static_cast<int>(extents.size())};
  std::ranges::copy(extents, region.extents);
  Index stride = element_bytes;
  for (int axis = region.rank - 1; axis >= 0; --axis) {
    region.strides[axis] = stride;
    if (__builtin_mul_overflow(stride, region.extents[axis], &stride))
      throw OutOfMemory{text("Mirrored: ", shape_text(extents), " elements of ", element_bytes,
                             " bytes are more than any memory holds")};
  }
  return region;
}

}  // namespace

class Mirror {
 public:
  /// The host's copy is borrowed if it has an address.
  explicit Mirror(const Region& host)
      : dense_{dense_region(host.shape(), host.element_bytes())},
        host_{host},
        borrowed_{host.data != nullptr},
        host_current_{borrowed_},
        blank_{!borrowed_} {}

  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  ~Mirror() {
    try {
      // Memory is freed in the order of the stream that allocated it, which so has to follow all others.
      for (DeviceCopy& copy : devices_) copy.order.before_write(copy.allocator);
      if (borrowed_) refresh_host();
    } catch (const std::exception& error) {
      if (borrowed_ && !host_current_)
        std::cerr << "isogrid: a Mirrored was not written back: " << error.what() << '\n';
    }
  }

  void* open(const Executor& exec, AccessMode mode) {
    const std::scoped_lock lock{mutex_};
    const bool writes = mode != AccessMode::read;
    if (open_accesses_ > 0 && (writes || open_mode_ != AccessMode::read)) throw_conflict(to_string(mode));

    void* data = nullptr;
    if (dense_.count() > 0)
      data = exec.space() == Space::host ? open_host(exec, mode) : open_device(exec, mode);
    blank_ = blank_ && !writes;
    ++open_accesses_;
    open_mode_ = mode;
    last_user_ = exec;
    return data;
  }

  void close(const Executor& exec) noexcept {
    const std::scoped_lock lock{mutex_};
    --open_accesses_;
    try {
      if (DeviceCopy* const copy = copy_for(exec)) copy->order.after_access(exec);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the GPU has failed, which the next access reports
    }
  }

  void write_back() {
    const std::scoped_lock lock{mutex_};
    if (open_accesses_ > 0 && open_mode_ != AccessMode::read) throw_conflict("write_back");
    if (borrowed_) refresh_host();
  }

  bool is_current(const Executor& exec) {
    const std::scoped_lock lock{mutex_};
    if (blank_ || dense_.count() == 0) return true;
    if (exec.space() == Space::host) return host_current_;
    const DeviceCopy* const copy = copy_for(exec);
    return copy != nullptr && copy->current;
  }

  std::optional<Executor> last_user() {
    const std::scoped_lock lock{mutex_};
    return last_user_;
  }

 private:
  [[noreturn]] void throw_conflict(std::string_view call) const {
    throw AccessError{text("Mirrored::", call, ": the array of ", shape_text(dense_.shape()),
                           " is still open for ", to_string(open_mode_),
                           "; end the scope of that access first")};
  }

  DeviceCopy* copy_for(const Executor& exec) {
    const auto found =
        std::ranges::find_if(devices_, [&](const DeviceCopy& copy) { return copy.is_for(exec); });
    return found == devices_.end() ? nullptr : &*found;
  }

  void allocate_host_copy(const Executor& exec) {
    if (host_.data != nullptr) return;
    host_memory_ = allocate(exec, dense_.span_bytes(), 1, Space::host);
    host_.data = static_cast<std::byte*>(host_memory_.get());
  }

  void mark_all_stale() {
    host_current_ = false;
    for (DeviceCopy& copy : devices_) copy.current = false;
  }

  void refresh_host() {
    if (host_current_) return;
    if (blank_) {
      std::memset(host_.data, 0, static_cast<std::size_t>(dense_.span_bytes()));
    } else {
      DeviceCopy& source = *std::ranges::find_if(devices_, &DeviceCopy::current);
      if (backend_of(source.order.writer()).capturing()) throw_capturing();
      source.order.wait_for_other_threads(source.order.writer());
      source.staging().download(source.order.writer(), source.data(), host_);
    }
    host_current_ = true;
  }

  [[noreturn]] void throw_capturing() const {
    throw AccessError{text("Mirrored: the array of ", shape_text(dense_.shape()),
                           " cannot move while its stream is captured in a graph; ask for the same access "
                           "once before the capture")};
  }

  void* open_host(const Executor& exec, AccessMode mode) {
    allocate_host_copy(exec);
    if (mode != AccessMode::write) refresh_host();
    if (mode != AccessMode::read) mark_all_stale();
    host_current_ = true;
    return host_.data;
  }

  void refresh_device(const Executor& exec, DeviceCopy& copy) {
    copy.order.before_write(exec);
    if (blank_) {
      constexpr std::byte zero[1]{};
      backend_of(exec).fill({copy.data(), Space::device, 1, copy.bytes, copy.bytes}, zero);
    } else {
      // What another device wrote comes by way of the host.
      allocate_host_copy(exec);
      refresh_host();
      copy.staging().upload(exec, host_, copy.data());
    }
  }

  void* open_device(const Executor& exec, AccessMode mode) {
    const bool writes = mode != AccessMode::read;
    DeviceCopy* copy = copy_for(exec);
    const bool refresh = mode != AccessMode::write && (copy == nullptr || !copy->current);
    if ((copy == nullptr || refresh || !copy->order.is_ordered(exec, writes)) && backend_of(exec).capturing())
      throw_capturing();

    if (copy == nullptr) copy = &devices_.emplace_back(exec, dense_);
    if (refresh) refresh_device(exec, *copy);
    if (writes) {
      copy->order.before_write(exec);
      mark_all_stale();
    } else {
      copy->order.before_read(exec, open_accesses_ > 0);
    }
    copy->current = true;
    return copy->data();
  }

  std::mutex mutex_;
  Region dense_, host_;
  std::shared_ptr<void> host_memory_;
  std::list<DeviceCopy> devices_;
  bool borrowed_, host_current_;
  bool blank_;  ///< Never written, so each side can make the zeros for itself.
  int open_accesses_ = 0;
  AccessMode open_mode_ = AccessMode::read;
  std::optional<Executor> last_user_;
};

std::shared_ptr<Mirror> make_mirror(std::span<const Index> extents, std::size_t element_bytes) {
  return std::make_shared<Mirror>(dense_region(extents, static_cast<Index>(element_bytes)));
}

std::shared_ptr<Mirror> make_mirror(const Region& host) {
  if (host.space == Space::device)
    throw SpaceError{"Mirrored: the view is in device memory; it can wrap host memory only"};
  return std::make_shared<Mirror>(host.count() > 0 ? host : dense_region(host.shape(), host.element_bytes()));
}

std::shared_ptr<void> open_access(const std::shared_ptr<Mirror>& mirror, const Executor& exec,
                                  AccessMode mode) {
  return {mirror->open(exec, mode), [mirror, exec](void*) { mirror->close(exec); }};
}

void write_back(Mirror& mirror) { mirror.write_back(); }

bool is_current(Mirror& mirror, const Executor& exec) { return mirror.is_current(exec); }

std::optional<Executor> last_user(Mirror& mirror) { return mirror.last_user(); }

}  // namespace isogrid::detail
