#pragma once

// What the checker hears of one launch. The checker links to no part of the engine, since a process may hold
// several engines and has one checker: all that it needs comes through here.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "engine/run.hpp"

namespace isogrid::detail::engine {

enum class Stream : std::uint64_t;

/// What a watcher may do to the running thread.
struct Controls {
  void (*poll)() noexcept;
  /// Never returns. For an access that would crash the process, and for a wait that has no end.
  void (*end_kernel)(bool misaligned) noexcept;
};

enum class Wait : std::uint8_t { barrier, warp, grid, spin, other };

/// Stands for one phase of a barrier at which threads arrive without waiting.
struct Signal {
  std::uint64_t name;
  bool leaves_block;
};

/// Lives as long as its launch, which runs on one OS thread.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// The kernel's name, where the launch knows it.
  virtual void set_name(std::string_view name) = 0;
  /// Each block has these bytes to itself, filled with poison or else never reported as unwritten.
  virtual void add_shared(const void* memory, std::size_t bytes, const char* name) = 0;
  /// After the last `add_shared`, for a launch in clusters.
  virtual void add_clusters(const Clusters& clusters) = 0;
  /// Host memory that the kernel may read: its parameters.
  virtual void allow(const void* memory, std::size_t bytes) = 0;

  /// A thread starts on this stack. Returns what `end_thread` needs, which is called however it ends.
  virtual void* start_thread(const Dim3& block, int rank, std::span<const std::byte> stack) = 0;
  virtual void end_thread(void* thread) noexcept = 0;

  /// The running thread enters the engine, where others may run. Returns what `come_back` needs.
  virtual void* leave(Wait wait, Site site, const WarpCall* call, const void* return_address) noexcept = 0;
  virtual void come_back(void* thread) noexcept = 0;
  /// The same for the most frequent wait.
  virtual void* leave_for_barrier(Site site, const void* return_address) noexcept = 0;
  virtual void come_back_from_barrier(void* thread) noexcept = 0;

  /// What the running thread has done before `release` happens before what follows a later `acquire`.
  virtual void release(Signal signal) = 0;
  virtual void acquire(Signal signal) = 0;
  /// The running thread's copy to this place, or with null each of its copies, is in flight until an
  /// `acquire`.
  virtual void tie_copies(Signal signal, const void* destination) = 0;

  virtual void on_deadlock() = 0;

  /// The launch has stalled, and other work may run until `resume`.
  virtual void suspend() noexcept = 0;
  virtual void resume(bool host_waits) noexcept = 0;
};

/// Null unless this OS thread runs a launch that is checked.
extern __thread Watcher* watcher;

/// While it lives, the launch that this OS thread runs is checked, if the observer checks at all.
class Watch {
 public:
  Watch(Stream stream, const Launch& launch, const Controls& controls);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

 private:
  std::unique_ptr<Watcher> own_;
  Watcher* outer_;
};

/// While it lives, the running thread is in the engine. Nested ones say nothing.
class Away {
 public:
  explicit Away(Wait wait, Site site = {}, const WarpCall* call = nullptr,
                const void* return_address = nullptr)
      : thread_(watcher != nullptr ? watcher->leave(wait, site, call, return_address) : nullptr) {}
  Away(const Away&) = delete;
  Away& operator=(const Away&) = delete;
  ~Away() {
    if (thread_ != nullptr) watcher->come_back(thread_);
  }

 private:
  void* thread_;
};

}  // namespace isogrid::detail::engine
