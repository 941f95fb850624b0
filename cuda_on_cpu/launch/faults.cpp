#include "launch/faults.hpp"

#undef NDEBUG  // For __assert_fail.
#include <array>
#include <cassert>
#include <csignal>

#include "core/kernel_name.hpp"
#include "core/text.hpp"
#include "engine/cuda_waits.hpp"
#include "engine/describe.hpp"
#include "engine/fiber_pool.hpp"
#include "isogrid_cc/language/library.hpp"
#include "launch/grid.hpp"

namespace isogrid::cc {
namespace {

namespace engine = detail::engine;
using detail::text;

[[noreturn]] void fail_with(Fault fault, std::string message) {
  std::exception_ptr failure = std::make_exception_ptr(KernelFault{fault, message});
  std::string{}.swap(message);  // No destructor runs from here on.
  engine::fail(std::move(failure));
}

std::string report(std::string_view reason) {
  const std::string thread = engine::describe(engine::running_position().value_or(engine::Position{}));
  return text("isogrid: kernel ", running_grid()->kernel.name, ", ", thread, ": ", reason, "\n");
}

std::string describe_signal(int signal, const siginfo_t& info) {
  const engine::FiberPool& pool = *engine::FiberPool::if_any();
  if (signal == SIGFPE) return "integer division by zero, whose result a GPU leaves unspecified";
  if (pool.guards(info.si_addr))
    return text("stack overflow past ", pool.stack_bytes(), " bytes; raise cudaLimitStackSize");
  const std::string_view hint = "; build with --check to find the line";
  // The processor gives no address for a vector access that is not aligned, or for a wild pointer.
  if (info.si_code == SI_KERNEL) return text("misaligned or wild access", hint);
  return text("illegal access to ", info.si_addr, hint);
}

std::array<struct sigaction, NSIG> earlier_actions{};

// A kernel holds no lock of the C library when it faults, so this may allocate.
void on_signal(int signal, siginfo_t* info, void* context) {
  if (on_device() && running_grid() != nullptr) {
    fail_with(signal == SIGFPE ? Fault::launch_failure : Fault::illegal_address,
              report(describe_signal(signal, *info)));
  }
  const struct sigaction& earlier = earlier_actions[signal];
  if ((earlier.sa_flags & (SA_SIGINFO | static_cast<int>(SA_RESETHAND))) == SA_SIGINFO) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    sigaction(signal, &earlier, nullptr);
    if (info->si_code <= 0) std::raise(signal);  // Else the instruction raises it again.
  }
}

}  // namespace

void catch_kernel_signals() {
  [[maybe_unused]] static const bool installed = [] {
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;  // It leaves by a switch, which unblocks nothing.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, &earlier_actions[signal]);
    return true;
  }();
}

void fail_kernel(Fault fault, const char* reason, Site site) noexcept {
  std::string message = reason != nullptr ? report(text(reason, " at ", site.file, ":", site.line)) : "";
  fail_with(fault, std::move(message));
}

void fail_assertion(const char* condition, const char* file, unsigned line, const char* function) noexcept {
  if (!on_device()) __assert_fail(condition, file, line, function);
  const auto index = [](uint3 at) { return text("[", at.x, ",", at.y, ",", at.z, "]"); };
  std::string message =
      text(file, ":", line, ": ", detail::as_written(function), ": block: ", index(blockIdx),
           ", thread: ", index(thread_index()), " Assertion `", condition, "` failed.\n");
  fail_with(Fault::assertion, std::move(message));
}

}  // namespace isogrid::cc
