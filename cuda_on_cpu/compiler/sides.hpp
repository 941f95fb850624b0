#pragma once

// Both sides of a CUDA file are the whole file, so they define the same names. Kernels and device variables
// are *common*: the host's uses of them go to the device side's definitions. Any other variable that can
// change is the host's. All else that kernels reach, the device side keeps to itself.

#include <memory>
#include <string>
#include <vector>

#include "compiler/ir.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

/// A common symbol, which goes by another name until the sides are joined.
struct Borrowed {
  std::string stand_in;
  std::string name;
  GlobalValue::LinkageTypes linkage;
};

/// Cuts each side down to what is its own.
std::vector<Borrowed> separate(Module& host, Module& device, const Settings& settings);

/// Moves the device's side into the host's module.
void join(Module& host, std::unique_ptr<Module> device, const std::vector<Borrowed>& borrowed);

/// Binds the calls of OpenMP's functions to the library that runs clang's parallel regions. g++'s library,
/// which the program may link too, has the same names and would not know of those regions.
void bind_to_llvms_openmp(Module& host);

}  // namespace isogrid::cc::compiler
