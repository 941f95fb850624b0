#pragma once

#include "options.hpp"
#include "process.hpp"
#include "rewriter/rewrite.hpp"

namespace isogrid::cc {

/// The host compiler, and the flags that it gets for each step.
class Toolchain {
 public:
  explicit Toolchain(const Options& options);

  const Options& options() const { return options_; }
  bool is_clang() const { return clang_; }

  /// Such as "-O2".
  std::string optimisation(bool is_cuda) const;

  /// Each of these is a command that lacks only its files.
  Words preprocess_cuda(Side side) const;
  Words compile_cuda(Side side) const;
  Words compile_plain(bool is_c) const;

  /// `inputs` are as in Options, with objects in the place of sources.
  Words link(const Words& inputs) const;

  /// Whether even a file that reads alike on both sides must have them compiled apart.
  bool keeps_sides_apart() const { return options_.relocatable; }

 private:
  Words common_flags(bool is_cuda) const;
  Words include_flags() const;
  Words cuda_macros(Side side) const;

  const Options& options_;
  std::string compiler_;
  bool clang_;
  Path toolkit_;  ///< Holds our CUDA headers and runtime.
};

}  // namespace isogrid::cc
