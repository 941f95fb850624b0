#pragma once

// The flags that a user gives for the host compiler, as clang gets them for a CUDA file.

#include "process.hpp"

namespace isogrid::cc {

/// Leaves out those that only g++ knows, and those that would change what nvcc accepts or makes.
Words flags_for_clang(const std::string& clang, Words host_flags);

// These have clang use the host compiler's standard library, and give templates the symbols that it gives
// them.
Words flags_to_fit_gcc(const std::string& gcc);
Words flags_to_fit_clang(const Words& command);

/// Whether the flag changes arithmetic, so that no kernel may get it.
bool stays_on_host(std::string_view flag);

}  // namespace isogrid::cc
