#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "isogrid/memory/event.hpp"
#include "isogrid/memory/region.hpp"
#include "isogrid/memory/space.hpp"

namespace isogrid {

class Executor;

/// What an executor has done since it was made. A transfer is a copy between device memory and any other
/// space, and counts on the executor whose stream carries it.
struct Counters {
  Index uploads = 0, uploaded_bytes = 0;
  Index downloads = 0, downloaded_bytes = 0;
  Index allocations = 0;

  Index transfers() const { return uploads + downloads; }
  Index transferred_bytes() const { return uploaded_bytes + downloaded_bytes; }

  bool operator==(const Counters&) const = default;
};

namespace detail {

/// Equally spaced runs of bytes: the unit of copies and fills.
struct Rows {
  std::byte* data;
  Space space;
  Index count, bytes, pitch;
};

/// `Counters`, for several host threads to add to.
struct Tally {
  std::atomic<Index> uploads, uploaded_bytes, downloads, downloaded_bytes, allocations;

  /// Does nothing unless exactly one of the spaces is device memory.
  void count_copy(Space from, Space to, Index bytes);
};

class Workspace;

/// What an executor does with memory. Every call takes effect in the order of its stream.
class Backend {
 public:
  Backend();
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::string_view name() const = 0;
  /// Where its kernels find their data: host or device.
  virtual Space space() const = 0;
  /// Never called for zero bytes. Throws OutOfMemory. The backend has to outlive the memory.
  virtual std::shared_ptr<void> allocate(std::size_t bytes, Space space) = 0;
  virtual void copy(const Rows& from, const Rows& to) = 0;
  virtual void fill(const Rows& to, std::span<const std::byte> element) = 0;
  virtual void sync() = 0;
  /// Whether work is being recorded into a graph instead of run.
  virtual bool capturing() const { return false; }
  /// While `capturing`: zeroed device memory that lasts as long as the graph, and adds no node to it.
  virtual void* scratch_of_graph(std::size_t) { return nullptr; }
  /// For a WorkspaceLease. Null on the host, which needs none.
  virtual std::shared_ptr<Workspace> workspace() { return nullptr; }
  /// What finished launches have reported, once.
  virtual std::optional<OverflowReport> take_overflow_report() { return std::nullopt; }
  /// Which of the devices of its kind it works on.
  virtual int device() const { return 0; }
  /// Changes when the device is reset, which frees its pinned and managed memory.
  virtual std::uint64_t context_id() const { return 0; }
  /// Whether each host thread's calls go to a stream of its own, as under `cudaStreamPerThread`.
  virtual bool has_stream_per_thread() const { return false; }
  /// The space of memory that the library did not allocate.
  virtual Space space_of(const void*) const { return Space::host; }
  /// Marks the work so far. These two suit an executor whose work is done when its call returns.
  virtual std::shared_ptr<Marker> record(Timing) { return std::make_shared<Marker>(); }
  virtual void wait(const Marker& marker) { marker.sync(); }

  Tally tally;
  std::atomic<bool> waits_after_launch;
};

/// Makes a `Cpu`, `Cuda` or `Emulator` for the stream of an `Executor` that is known to be of that kind.
struct SameStream {
  const Executor& exec;
};

Backend& backend_of(const Executor& exec);

/// Throws SpaceError unless the executor's kernels can use the region. `role` is "source", "sink" or the
/// like.
void require_reachable(const Executor& exec, const Region& region, std::string_view call,
                       std::string_view role);

/// The space that an address lies in, as far as the executor can tell.
Space space_of(const Executor& exec, const void* address);

/// Marks the work so far, if another host thread could not wait for it through the executor. Else null.
std::shared_ptr<Marker> mark_for_other_threads(const Executor& exec);

/// Follows every launch. If the executor waits after each, it does so here, and a fault names `call`.
void finish_launch(const Executor& exec, std::string_view call);

}  // namespace detail

/// What `Cpu`, `Cuda` and `Emulator` have in common. A cheap handle: copies stand for the same stream. It
/// also holds an executor that was chosen at run time, which `visit` gives its type back.
class Executor {
 public:
  // Declared so that there is no move, which would leave a handle to nothing.
  Executor(const Executor&) = default;
  Executor& operator=(const Executor&) = default;
  ~Executor() = default;

  /// "cpu", "cuda" or "emulator".
  std::string_view name() const { return backend_->name(); }
  /// Where its buffers live: host or device.
  Space space() const { return backend_->space(); }
  /// Waits for all the work given to this executor, and throws if any of it failed.
  void sync() const;

  /// An event that happens when the work given so far is done.
  Event record() const { return Event{backend_->record(detail::Timing::on)}; }
  /// Holds later work back until the event, which may be any executor's. Between two `Cuda`s the host does
  /// not wait.
  void wait(const Event& event) const { backend_->wait(*event.marker_); }

  Counters counters() const;

  /// Makes each launch wait for its end, so that a fault is thrown by the call that caused it.
  /// ISOGRID_WAIT_AFTER_LAUNCH=1 in the environment does this for every executor.
  void wait_after_each_launch(bool on = true) const { backend_->waits_after_launch = on; }

  /// Whether the two are handles on one executor.
  bool operator==(const Executor&) const = default;

 protected:
  explicit Executor(std::shared_ptr<detail::Backend> backend) : backend_{std::move(backend)} {}

 private:
  friend detail::Backend& detail::backend_of(const Executor& exec);

  std::shared_ptr<detail::Backend> backend_;
};

inline detail::Backend& detail::backend_of(const Executor& exec) { return *exec.backend_; }

}  // namespace isogrid
