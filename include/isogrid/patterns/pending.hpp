#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "isogrid/memory/buffer.hpp"
#include "isogrid/memory/copy.hpp"

namespace isogrid {

namespace detail {

/// Keeps the constructors of Pending to the library.
struct Launched {};

/// The work that an executor has been given so far, for any host thread to wait for.
class QueuedWork {
 public:
  explicit QueuedWork(const Executor& exec)
      : exec_{exec}, marker_{mark_for_other_threads(exec)}, context_id_{backend_of(exec).context_id()} {}

  /// Waits for the executor, as `sync` does. Throws DeviceError if a reset has taken the results.
  const Executor& finished() const;

 private:
  Executor exec_;
  std::shared_ptr<Marker> marker_;
  std::uint64_t context_id_;
};

}  // namespace detail

/// The result of a `reduce`, which a GPU may still be computing.
template <class T>
class [[nodiscard]] Pending {
 public:
  Pending(detail::Launched, const Executor& exec, std::shared_ptr<void> slot)
      : work_{exec}, slot_{std::move(slot)} {}

  /// Waits for the executor, as `sync` does.
  T get() const {
    work_.finished();
    return *static_cast<const T*>(slot_.get());
  }

 private:
  detail::QueuedWork work_;
  std::shared_ptr<void> slot_;
};

/// One result for each item, or for each position on the other axes, in row-major order.
template <class T>
class [[nodiscard]] Pending<std::vector<T>> {
 public:
  Pending(detail::Launched, const Executor& exec, Buffer<T, 1> results)
      : work_{exec}, results_{std::move(results)} {}

  /// Waits for the executor, as `sync` does.
  std::vector<T> get() const {
    // A vector of bool has no array to copy into.
    const auto host = std::make_unique<T[]>(static_cast<std::size_t>(results_.size()));
    const Executor& exec = work_.finished();
    isogrid::copy(exec, results_.view(), View{host.get(), results_.extents()});
    exec.sync();
    return std::vector<T>(host.get(), host.get() + results_.size());
  }

 private:
  detail::QueuedWork work_;
  Buffer<T, 1> results_;
};

}  // namespace isogrid
