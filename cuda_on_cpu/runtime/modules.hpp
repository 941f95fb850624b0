#pragma once

// Kernels and variables that a program loads as it runs.

#include <string_view>

#include "isogrid_cc/language/records.hpp"
#include "runtime/calls.hpp"

namespace isogrid::cc::runtime {

/// A symbol with such a name holds the address of a kernel or variable, which may have no symbol of its own.
inline constexpr std::string_view prefix_of_aliases = "isogrid_alias_";

CUlib_st& module_at(cudaLibrary_t handle);
CUlib_st& module_holding(const void* kernel);

// If the calling thread is loading a module, the record is that module's.
void note_loaded(const Kernel& kernel);
void note_loaded(const Variable& variable);

/// The file that this code is in.
const char* path_of_the_runtime();

}  // namespace isogrid::cc::runtime
