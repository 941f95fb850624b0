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
    wait_for_other_threads(exec);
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
    if (wait_for_other_threads(exec)) left_by_threads_.clear();
    for (const Executor& user : users_)
      if (user != exec) backend_of(exec).wait(*backend_of(user).record(Timing::off));
    writer_ = exec;
    written_ = nullptr;
    users_.assign(1, writer_);
  }

  /// No other thread can reach a stream that belongs to this one, so the end of its work is marked now.
  void after_access(const Executor& exec) {
    std::shared_ptr<Marker> end = mark_for_other_threads(exec);
    if (!end) return;
    std::erase_if(left_by_threads_, [](const auto& earlier) { return earlier->ready(); });
    left_by_threads_.push_back(std::move(end));
  }

  /// Returns whether it did. A graph cannot wait for work outside it.
  bool wait_for_other_threads(const Executor& exec) const {
    if (left_by_threads_.empty() || backend_of(exec).capturing()) return false;
    for (const auto& end : left_by_threads_) backend_of(exec).wait(*end);
    return true;
  }

 private:
  static constexpr std::size_t most_users = 32;

  Executor writer_;
  std::shared_ptr<Marker> written_;
  std::vector<Executor> users_;  ///< The writer, and those that have read since.
  std::vector<std::shared_ptr<Marker>> left_by_threads_;
};

}  // namespace isogrid::detail
