// Where the checker meets the life of the program: its start, the loading of its files, and its end.

#include <cstdio>
#include <cstdlib>

#include "check/checker.hpp"
#include "check/host/threads.hpp"
#include "check/reports/verdict.hpp"

namespace isogrid::check {
namespace {

/// Bad options are refused before the program starts.
[[gnu::constructor]] void start() {
  checker();
  std::at_quick_exit([] {
    checker().reporter.print_summary();
    exit_if_failed();
  });
}

/// A library's destructor runs after those of all that use it, so nothing is cut short here.
[[gnu::destructor]] void end() {
  checker().finish();
  std::fflush(nullptr);
  exit_if_failed();
}

}  // namespace

/// How an engine finds the checker that is loaded with it.
extern "C" detail::engine::Observer* isogrid_checker() { return &checker(); }

/// Each checked file calls this as it is loaded; see isogrid/check/prelude.h.
extern "C" detail::engine::Observer* isogrid_check_file(int is_optimized, int shows_its_locks) {
  const Checker::Lock lock;
  if (Module* const module = in_module(address_of(__builtin_return_address(0))).module) {
    module->has_checked_files = true;
    module->has_optimized_files |= is_optimized != 0;
  }
  follow_loader();
  checker().has_checked_files = true;
  if (shows_its_locks == 0) host_threads().follow_none();
  return &checker();
}

}  // namespace isogrid::check
