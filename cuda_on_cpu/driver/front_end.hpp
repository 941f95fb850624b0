#pragma once

#include <memory>

#include "toolchain.hpp"

namespace isogrid::cc {

/// clang's front end on one side of a CUDA file, which runs beside this program.
class FrontEnd {
 public:
  FrontEnd(const Toolchain& toolchain, Side side, std::string code, Scratch& scratch);

  /// Returns the file of bitcode. Throws Refusal after printing the errors, if there are any.
  Path finish();

 private:
  void start();
  bool succeeds_again();

  Words command_;
  Side side_;
  bool is_quiet_;
  std::string code_;
  Scratch& scratch_;
  Path bitcode_;
  std::unique_ptr<Process> process_;
  std::string messages_;
};

}  // namespace isogrid::cc
