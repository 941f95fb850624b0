#pragma once

#include <string>

namespace examples::match {

struct Options {
  std::string first = DEFAULT_IMAGE;
  std::string second;  ///< Empty for a turned copy of the first.
  float ratio = 0.75F;
  std::string out = "out";
};

/// Throws on a bad command line, and exits after --help.
Options parse_options(int argc, char** argv);

}  // namespace examples::match
