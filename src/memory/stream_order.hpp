#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "isogrid/memory/executor.hpp"

namespace isogrid::detail {

/// Orders the streams that use one piece of device memory. Events are recorded only when the stream changes,
/// so a program with one stream pays nothing, and the replays of a graph are waited for too.
class StreamOrder {
 public:
  explicit StreamOrder(const Executor& writer) : writer_{writer}, users_{writer} {}

  const Executor& writer() const { return writer_; }

  /// Whether that stream can go on without waiting for another.
  bool is_ordered(const Executor& exec, bool writes) const {
    return std::ranges::count(users_, exec) == (writes ? std::ssize(users_) : 1);
  }

  /// Readers wait for the writer, but not for each other.
  void before_read(const Executor& exec, bool others_open) {
    if (is_ordered(exec, false)) return;
    // A program that keeps making executors must not make the list grow for ever.
    if (users_.size() >= most_users && !others_open) {
      before_write(exec);
      return;
    }
    if (!written_) written_ = backend_of(writer_).record(Timing::off);
    backend_of(exec).wait(*written_);
    users_.push_back(exec);
  }

  void before_write(const Executor& exec) {
    for (const Executor& user : users_)
      if (user != exec) backend_of(exec).wait(*backend_of(user).record(Timing::off));
    writer_ = exec;
    written_ = nullptr;
    users_.assign(1, writer_);
  }

 private:
  static constexpr std::size_t most_users = 32;

  Executor writer_;
  std::shared_ptr<Marker> written_;
  std::vector<Executor> users_;  ///< The writer, and those that have read since.
};

}  // namespace isogrid::detail
