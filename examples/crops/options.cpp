#include "crops/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace examples::crops {
namespace {

using isogrid::Rect;

/// The tensor takes 0.6 MB for each box, and the demo holds it several times.
constexpr std::size_t max_boxes = 1000;

/// X, Y, W, H in hundredths of the picture's width and height.
constexpr Rect built_in_percentages[] = {{0, 0, 100, 100}, {25, 2, 47, 72},  {32, 18, 32, 34},
                                         {52, 52, 22, 33}, {10, 15, 74, 84}, {29, 52, 17, 26},
                                         {66, 0, 34, 50},  {0, 60, 27, 40}};

int percent_of(std::int64_t length, int percent) { return static_cast<int>(length * percent / 100); }

Rect parse_box(const std::string& text) {
  int x = 0, y = 0, width = 0, height = 0;
  std::string commas(3, ' ');
  std::istringstream in(text);
  in >> x >> commas[0] >> y >> commas[1] >> width >> commas[2] >> height;
  if (char more = 0; !in || commas != ",,," || in >> more)
    throw std::runtime_error("--box " + text + ": give four whole numbers X,Y,W,H, such as 40,8,90,60");
  if (width <= 0 || height <= 0)
    throw std::runtime_error("--box " + text + ": the width and the height must be at least 1");
  return {.x = x, .y = y, .width = width, .height = height};
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  std::string image = options.image, out = options.out;
  std::vector<std::string> boxes;

  CLI::App app(
      "Cuts boxes from a picture, resizes each to 224 x 224 and normalises it, in one pass on every "
      "executor.",
      "isogrid-demo");
  app.add_option("IMAGE", image,
                 "A PNG or JPEG of at most " + std::to_string(max_image_megapixels) +
                     " megapixels (default: a cup of coffee)");
  app.add_option("--box", boxes,
                 "Left, top, width and height in pixels; may be given up to " + std::to_string(max_boxes) +
                     " times (default: eight boxes)")
      ->type_name("X,Y,W,H")
      ->allow_extra_args(false);
  app.add_option("--out", out, "Where crops.npy and crops.png go (default: out)")->type_name("FOLDER");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    std::exit(app.exit(help));
  }

  if (boxes.size() > max_boxes)
    throw std::runtime_error(std::to_string(boxes.size()) + " boxes are over the limit of " +
                             std::to_string(max_boxes));
  options.image = image;
  options.out = out;
  for (const std::string& text : boxes) options.boxes.push_back(parse_box(text));
  return options;
}

std::vector<Rect> boxes_for(const Image& image, const Options& options) {
  for (const Rect& box : options.boxes)
    if (box.x >= image.width || box.y >= image.height || box.x <= -box.width || box.y <= -box.height)
      std::cerr << "isogrid-demo: warning: the box at " << box.x << "," << box.y << " lies outside the "
                << image.width << " x " << image.height << " picture, so its crop is black\n";
  if (!options.boxes.empty()) return options.boxes;

  std::vector<Rect> boxes;
  for (const Rect& box : built_in_percentages)
    boxes.push_back({.x = percent_of(image.width, box.x),
                     .y = percent_of(image.height, box.y),
                     .width = std::max(1, percent_of(image.width, box.width)),
                     .height = std::max(1, percent_of(image.height, box.height))});
  return boxes;
}

}  // namespace examples::crops
