#pragma once

#include <filesystem>
#include <isogrid/isogrid.hpp>
#include <vector>

#include "common/image.hpp"

namespace examples::crops {

struct Options {
  std::filesystem::path image = DEFAULT_IMAGE;
  std::filesystem::path out = "out";
  std::vector<isogrid::Rect> boxes;
};

/// Exits after printing the help if that is asked for; throws a one-line error for bad flags.
Options parse_options(int argc, char** argv);

/// The user's boxes, or else a built-in set that suits any picture. Warns of a box that misses the picture.
std::vector<isogrid::Rect> boxes_for(const Image& image, const Options& options);

}  // namespace examples::crops
