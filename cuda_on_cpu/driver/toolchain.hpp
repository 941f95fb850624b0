#pragma once

#include "compiler/settings.hpp"
#include "options.hpp"
#include "process.hpp"
#include "rewriter/rewrite.hpp"

namespace isogrid::cc {

/// The commands of each step. clang compiles CUDA files, and the host compiler compiles the others and links.
class Toolchain {
 public:
  explicit Toolchain(const Options& options);

  const Options& options() const { return options_; }

  /// Each of these is a command that lacks only its files.
  Words preprocess_cuda(Side side) const;
  Words parse_cuda(Side side) const;
  Words generate_code() const;
  Words compile_plain(bool is_c) const;

  /// `inputs` are as in Options, with objects in the place of sources.
  Words link(const Words& inputs) const;

  compiler::Settings device_settings() const;

  /// Whether even a file that reads alike on both sides must have them parsed apart.
  bool keeps_sides_apart() const;

 private:
  std::string optimization(Side side) const;  ///< Of a CUDA file.
  Words host_compiler() const;
  Words clang(Side side) const;
  Words include_flags(bool for_clang) const;
  Words cuda_macros(Side side) const;

  const Options& options_;
  std::string compiler_;
  bool is_clang_ = false;  ///< Of the host compiler.
  Words clang_flags_;      ///< The host's, and those that make clang's code fit the host compiler's.
  Path toolkit_;           ///< Holds our CUDA headers and runtime.
};

}  // namespace isogrid::cc
