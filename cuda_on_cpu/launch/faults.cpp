#include "launch/faults.hpp"

#undef NDEBUG  // For __assert_fail.
#include <array>
#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>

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

/// A gang sets `threadIdx` for its calls, but an access of a vector is that of many threads.
std::string report(std::string_view reason, bool knows_thread) {
  const engine::Position position = engine::running_position().value_or(engine::Position{});
  const std::string place = running_grid()->runs_gangs && !knows_thread
                                ? text("block (", blockIdx.x, ", ", blockIdx.y, ", ", blockIdx.z, ")")
                                : engine::describe({position.block, {threadIdx.x, threadIdx.y, threadIdx.z}});
  return text("isogrid: kernel ", running_grid()->kernel.name, ", ", place, ": ", reason, "\n");
}

std::string describe_signal(int signal, const siginfo_t& info) {
  const engine::FiberPool& pool = *engine::FiberPool::if_any();
  if (signal == SIGFPE) return "integer division by zero, in a function of the host";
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
              report(describe_signal(signal, *info), false));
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
  std::string message =
      reason != nullptr ? report(text(reason, " at ", site.file, ":", site.line), true) : "";
  fail_with(fault, std::move(message));
}

void refuse_ptx(const char* /*reason*/, const char* file, int line) noexcept {
  std::fprintf(stderr, "%s:%d: isogrid: the host has called a function with inline PTX\n", file, line);
  std::abort();
}

void fail_assertion(const char* condition, const char* file, unsigned line, const char* function) noexcept {
  if (!on_device()) __assert_fail(condition, file, line, function);
  // A kernel's body is a static member of a class that the rewriter has made.
  constexpr std::string_view of_a_member = "static ";
  const std::string_view name = function;
  if (name.starts_with(of_a_member) && name.find("isogrid_device") != std::string_view::npos)
    function += of_a_member.size();
  const auto index = [](uint3 at) { return text("[", at.x, ",", at.y, ",", at.z, "]"); };
  std::string message =
      text(file, ":", line, ": ", detail::as_written(function), ": block: ", index(blockIdx),
           ", thread: ", index(threadIdx), " Assertion `", condition, "` failed.\n");
  fail_with(Fault::assertion, std::move(message));
}

}  // namespace isogrid::cc
