#pragma once

#include <filesystem>
#include <string>

#include "stereo/settings.hpp"

namespace examples::stereo {

/// Above 8K. Semi-global matching takes 256 bytes for each pixel.
constexpr int max_megapixels = 36;

struct Options {
  std::filesystem::path left, right, out;
  std::string executor = "auto";
  Settings settings;
};

/// Throws a one-line error for a bad argument. After `--help` it ends the program.
Options parse_options(int argc, char** argv);

}  // namespace examples::stereo
