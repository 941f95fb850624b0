#pragma once

// Turns preprocessed CUDA into preprocessed C++.

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace isogrid::cc {

/// Which of a file's code the result is compiled for.
enum class Side { both, host, device };

struct RewriteOptions {
  Side side = Side::both;
  bool relocatable = false;
};

struct Rewritten {
  std::string text;
  std::set<std::string> device_functions;  ///< The names of all that are declared `__device__`.
};

/// Throws Refusal, with file and line, for what cannot run.
Rewritten rewrite(std::string_view preprocessed, const RewriteOptions& options);

/// As a compiler's message gives it.
struct Place {
  std::string file;
  int line;
  int column;
};

/// Gives the shifts whose operators stand at these places of rewritten code a GPU's result for any count.
std::string with_wide_shifts(std::string_view code, const std::vector<Place>& places);

/// Whether a file is the same program with and without `__CUDA_ARCH__`.
bool sides_agree(std::string_view host, std::string_view device);

}  // namespace isogrid::cc
