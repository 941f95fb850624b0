#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "isogrid/core/integers.hpp"
#include "isogrid/memory/overflow_report.hpp"

namespace isogrid {

namespace detail {

/// A GPU is quicker with events that take no time stamp.
enum class Timing { off, on };

/// A point in a stream. This one is of a stream that runs on the host, and so is reached when it is made.
class Marker {
 public:
  Marker() = default;
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  virtual ~Marker() = default;

  virtual void sync() const {}
  virtual bool ready() const { return true; }
  /// That of its stream. See `Backend::take_overflow_report`.
  virtual std::optional<OverflowReport> take_overflow_report() const { return std::nullopt; }
  /// Both are of one type, and have been reached.
  virtual double seconds_since(const Marker& start) const {
    return std::chrono::duration<double>{time_ - start.time_}.count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

}  // namespace detail

/// A point in an executor's work, from `Executor::record`. A cheap handle, which may outlive the executor.
class Event {
 public:
  // Declared so that there is no move, which would leave a handle to nothing.
  Event(const Event&) = default;
  Event& operator=(const Event&) = default;
  ~Event() = default;

  /// Waits until the work before it is done, and throws if any of it failed.
  void sync() const;
  /// Whether the work before it is done. Never waits.
  bool ready() const { return marker_->ready(); }
  /// Waits for both. Throws DeviceError if they come from different kinds of executor.
  double seconds_since(const Event& start) const;

 private:
  friend class Executor;

  explicit Event(std::shared_ptr<const detail::Marker> marker) : marker_{std::move(marker)} {}

  std::shared_ptr<const detail::Marker> marker_;
};

}  // namespace isogrid
