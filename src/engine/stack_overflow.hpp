#pragma once

#include <cstddef>
#include <vector>

namespace isogrid::detail::engine {

/// While it lives, a fault in a fiber's guard on this OS thread is explained before it ends the program.
/// A program that handles SIGSEGV itself keeps its handler.
class StackOverflowReporter {
 public:
  StackOverflowReporter();
  StackOverflowReporter(const StackOverflowReporter&) = delete;
  StackOverflowReporter& operator=(const StackOverflowReporter&) = delete;
  ~StackOverflowReporter();

 private:
  std::vector<std::byte> signal_stack_;  ///< Empty if the thread had one already.
};

}  // namespace isogrid::detail::engine
