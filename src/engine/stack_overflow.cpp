#include "engine/stack_overflow.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "engine/block.hpp"
#include "engine/fiber_pool.hpp"

namespace isogrid::detail::engine {
namespace {

constexpr std::size_t signal_stack_bytes = 65'536;

void explain_fault(int signal, siginfo_t* fault, void*) {
  const FiberPool* pool = FiberPool::if_any();
  if (running.block != nullptr && pool != nullptr && pool->guards(fault->si_addr)) {
    const auto [block, thread] = running.block->position();
    std::array<char, 256> text{};
    const int length =
        std::snprintf(text.data(), text.size(),
                      "isogrid: stack overflow in block (%d, %d, %d), thread (%d, %d, %d): its "
                      "stack has %zu bytes; ask for more with isogrid::set_thread_stack_bytes\n",
                      block.x, block.y, block.z, thread.x, thread.y, thread.z, pool->stack_bytes());
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), static_cast<std::size_t>(length));
  }
  std::raise(signal);  // The default action is back, and takes effect on return.
}

void install_handler_unless_taken() {
  struct sigaction action{};
  if (sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_sigaction = explain_fault;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

StackOverflowReporter::StackOverflowReporter() {
  [[maybe_unused]] static const bool installed = (install_handler_unless_taken(), true);

  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  signal_stack_.resize(signal_stack_bytes);
  stack = {.ss_sp = signal_stack_.data(), .ss_flags = 0, .ss_size = signal_stack_.size()};
  sigaltstack(&stack, nullptr);
}

StackOverflowReporter::~StackOverflowReporter() {
  const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  if (!signal_stack_.empty()) sigaltstack(&none, nullptr);
}

}  // namespace isogrid::detail::engine
