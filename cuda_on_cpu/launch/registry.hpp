#pragma once

// The kernels and variables of all loaded files. Any thread may ask.

#include <cstddef>
#include <vector>

#include "isogrid_cc/language/records.hpp"

namespace isogrid::cc {

void register_record(const Kernel& kernel);
void register_record(const Variable& variable);
void register_record(const SharedVariable& variable);
void unregister_record(const Kernel& kernel);
void unregister_record(const Variable& variable);
void unregister_record(const SharedVariable& variable);

/// Null unless a kernel has this address.
const Kernel* find_kernel(const void* address);

/// The `__device__`, `__constant__` or `__managed__` variable that holds this byte, or null.
const Variable* find_variable(const void* address);

std::vector<const Variable*> global_variables();

/// Those that the kernel may use, each once.
std::vector<const SharedVariable*> shared_variables(const Kernel& kernel);

/// Of the variables that the kernel reaches in its own file.
std::size_t static_shared_bytes(const Kernel& kernel);

}  // namespace isogrid::cc
