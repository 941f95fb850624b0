#include "engine/fiber_pool.hpp"

#include <algorithm>

#include "engine/block.hpp"
#include "engine/stack_overflow.hpp"

namespace isogrid::detail::engine {
namespace {

thread_local FiberPool* pool_of_this_thread = nullptr;

}  // namespace

Fiber::Fiber(std::size_t stack_bytes, std::size_t index)
    : Entry{.function = Block::fiber_main}, stack(stack_bytes, index), idle(stack.start(*this)) {}

FiberPool& FiberPool::of_this_thread() {
  thread_local const StackOverflowReporter reporter;
  thread_local FiberPool pool;
  if (pool_of_this_thread != nullptr) return *pool_of_this_thread;
  // The destructor of a thread-local or static object may run after that of the pool, and still launch.
  thread_local FiberPool late_pool;
  return pool_of_this_thread != nullptr ? *pool_of_this_thread : *new FiberPool;
}

const FiberPool* FiberPool::if_any() { return pool_of_this_thread; }

FiberPool::FiberPool() : stack_bytes_(wanted_stack_bytes()) { pool_of_this_thread = this; }

FiberPool::~FiberPool() {
  pool_of_this_thread = nullptr;
  // A kernel that calls exit() gets here on one of these stacks.
  if (running.block == nullptr) return;
  for (auto& fiber : fibers_) [[maybe_unused]]
    const Fiber* left_mapped = fiber.release();
}

void FiberPool::update_stack_size() {
  if (stack_bytes_ == wanted_stack_bytes()) return;
  stack_bytes_ = wanted_stack_bytes();
  clear();
}

void FiberPool::clear() {
  idle_ = nullptr;
  fibers_.clear();
}

void FiberPool::abandon(const Context& caller) {
  std::erase_if(fibers_, [&](const auto& fiber) { return fiber->caller == &caller; });
}

bool FiberPool::guards(const void* address) const {
  return std::ranges::any_of(fibers_, [&](const auto& fiber) { return fiber->stack.guards(address); });
}

Fiber& FiberPool::add() {
  return *fibers_.emplace_back(std::make_unique<Fiber>(stack_bytes_, fibers_.size()));
}

}  // namespace isogrid::detail::engine
