#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "isogrid/memory/region.hpp"
#include "isogrid/memory/space.hpp"

namespace isogrid {

class Executor;

namespace detail {

/// Equally spaced runs of bytes: the unit of copies and fills.
struct Rows {
  std::byte* data;
  Space space;
  Index count, bytes, pitch;
};

/// What an executor does with memory. Every call takes effect in the order of its stream.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::string_view name() const = 0;
  /// Where its kernels find their data: host or device.
  virtual Space space() const = 0;
  /// Never called for zero bytes. Throws OutOfMemory.
  virtual void* allocate(std::size_t bytes, Space space) = 0;
  virtual void release(void* memory, Space space) noexcept = 0;
  virtual void copy(const Rows& from, const Rows& to) = 0;
  virtual void fill(const Rows& to, std::span<const std::byte> element) = 0;
  virtual void sync() = 0;
  /// Whether work is being recorded into a graph instead of run.
  virtual bool capturing() const { return false; }
};

Backend& backend_of(const Executor& exec);

/// Throws SpaceError unless the executor's kernels can use the region. `role` is "source", "sink" or the
/// like.
void require_reachable(const Executor& exec, const Region& region, std::string_view call,
                       std::string_view role);

}  // namespace detail

/// What `Cpu`, `Cuda` and `Emulator` have in common. A cheap handle: copies stand for the same stream.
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
  void sync() const { backend_->sync(); }

 protected:
  explicit Executor(std::shared_ptr<detail::Backend> backend) : backend_{std::move(backend)} {}

 private:
  friend detail::Backend& detail::backend_of(const Executor& exec);

  std::shared_ptr<detail::Backend> backend_;
};

inline detail::Backend& detail::backend_of(const Executor& exec) { return *exec.backend_; }

}  // namespace isogrid
