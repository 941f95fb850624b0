#pragma once

// The flags that a user gives for the host compiler, as clang gets them for a CUDA file.

#include "process.hpp"

namespace isogrid::cc {

/// Leaves out those that only g++ knows, and those that would change what nvcc accepts or makes.
Words flags_for_clang(const std::string& clang, Words host_flags);

/// Whether the flag changes arithmetic, so that no kernel may get it.
bool stays_on_host(std::string_view flag);

}  // namespace isogrid::cc
