// A function that ends without returning its value would run on into whatever code follows it. CUDA files are
// compiled with clang's test for that, which calls the function below.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc {
namespace {

/// How clang begins the record of each test.
struct TestedPlace {
  const char* file;
  std::uint32_t line;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the compiler's name
extern "C" [[noreturn]] void __ubsan_handle_missing_return(const TestedPlace* place) {
  constexpr const char* reason = "no value is returned by the function";
  const Site site{place->file, static_cast<int>(place->line)};
  if (on_device()) fail_kernel(Fault::launch_failure, reason, site);
  std::fprintf(stderr, "isogrid: %s at %s:%d\n", reason, site.file, site.line);
  std::abort();
}

}  // namespace isogrid::cc
