#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/context.hpp"
#include "engine/stack.hpp"

namespace isogrid::detail::engine {

/// Runs one thread after another, of whichever block has taken it. `caller` is that block's launch.
struct Fiber : Entry {
  Fiber(std::size_t stack_bytes, std::size_t index);

  Stack stack;
  Context idle;  ///< Where it waits while it is in the pool.
  Fiber* next_idle = nullptr;
};

/// The fibers of one OS thread. They are kept from launch to launch.
class FiberPool {
 public:
  static FiberPool& of_this_thread();

  /// Null if this thread has never run a kernel. Safe in a signal handler.
  static const FiberPool* if_any();

  FiberPool();
  FiberPool(const FiberPool&) = delete;
  FiberPool& operator=(const FiberPool&) = delete;
  ~FiberPool();

  /// Follows a change of the stack size. No fiber may be in use.
  void update_stack_size();

  /// Gives all stacks back to the system. No fiber may be in use.
  void clear();

  /// The fiber that was used last, whose stack is the most likely to be in cache.
  Fiber& take(const Context& caller) {
    Fiber& fiber = idle_ != nullptr ? *idle_ : add();
    idle_ = fiber.next_idle;
    fiber.caller = &caller;
    return fiber;
  }

  void give_back(Fiber& fiber) {
    fiber.caller = nullptr;
    fiber.next_idle = idle_;
    idle_ = &fiber;
  }

  /// Destroys the fibers that `caller` still holds. Like a trap on the GPU, this runs no destructors of
  /// theirs.
  void abandon(const Context& caller);

  bool guards(const void* address) const;
  std::size_t stack_bytes() const { return stack_bytes_; }
  std::size_t size() const { return fibers_.size(); }

 private:
  Fiber& add();

  std::vector<std::unique_ptr<Fiber>> fibers_;
  Fiber* idle_ = nullptr;
  std::size_t stack_bytes_;
};

}  // namespace isogrid::detail::engine
