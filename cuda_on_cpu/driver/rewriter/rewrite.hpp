#pragma once

// Turns preprocessed CUDA into preprocessed C++.

#include <set>
#include <string>
#include <string_view>

namespace isogrid::cc {

/// Which of a file's code the result is compiled for.
enum class Side { both, host, device };

struct RewriteOptions {
  Side side = Side::both;
  bool lock_step = false;
  bool clang = false;
  bool optimised = false;
};

struct Rewritten {
  std::string text;
  std::set<std::string> device_functions;  ///< The names of all that are declared `__device__`.
  std::string warnings;
};

/// Throws Refusal, with file and line, for what cannot run.
Rewritten rewrite(std::string_view preprocessed, const RewriteOptions& options);

/// Whether a file is the same program with and without `__CUDA_ARCH__`.
bool sides_agree(std::string_view host, std::string_view device);

}  // namespace isogrid::cc
