#pragma once

// One run of isogrid-cc on a program that is held as text.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "nvrtc.h"

namespace isogrid::cc::nvrtc {

struct Sources {
  std::string name, text;
  std::map<std::string, std::string> headers;  ///< By the names that include them.
  std::vector<std::string> expressions;        ///< Each names a kernel or a variable.
};

struct Compilation {
  nvrtcResult result = NVRTC_SUCCESS;
  std::string log;
  std::string library{};
  std::vector<std::string> lowered_names{};  ///< Of the expressions.
};

Compilation compile(const Sources& sources, std::span<const char* const> options);

}  // namespace isogrid::cc::nvrtc
