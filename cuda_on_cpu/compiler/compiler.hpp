#pragma once

// The device compiler. It takes a CUDA file as clang's front end gives it, gives the device's side a GPU's
// rules and its threads a way to run, and leaves one module for clang's back end.

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

/// LLVM bitcode that no pass has touched. They are one file if the source reads alike on both sides.
struct Sides {
  std::filesystem::path host;
  std::filesystem::path device;
};

/// Returns a line for each kernel, which says how it runs and why. Throws Refusal.
std::vector<std::string> compile_sides(const Sides& sides, const Settings& settings,
                                       const std::filesystem::path& output);

/// Before LLVM 22, the back end for AVX-512 can move an `or` of two masks between integers and flags for
/// ever. Such a module must be optimized first, then go through `hide_masks`, and only then to the back end.
bool must_hide_masks(const Settings& settings);
void hide_masks(const std::filesystem::path& optimized);

}  // namespace isogrid::cc::compiler
