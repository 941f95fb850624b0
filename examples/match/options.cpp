#include "match/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <stdexcept>

namespace examples::match {

Options parse_options(int argc, char** argv) {
  Options options;
  CLI::App app(
      "Matches the SIFT and ORB features of two pictures on every executor, and checks against OpenCV.",
      "isogrid-match");
  app.add_option("FIRST", options.first, "A PNG or JPEG (default: a cup of coffee)");
  app.add_option("SECOND", options.second, "Another (default: the first, turned and shrunk)");
  const CLI::Option* ratio = app.add_option(
      "--ratio", options.ratio, "Keep a match if it is nearer than this times the runner-up (default: 0.75)");
  app.add_option("--out", options.out, "Where sift.png and orb.png go (default: out)")->type_name("FOLDER");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    std::exit(app.exit(help));
  }
  const bool in_range = options.ratio > 0 && options.ratio <= 1;
  if (!in_range)
    throw std::runtime_error("--ratio " + ratio->as<std::string>() + ": give a number above 0 and at most 1");
  return options;
}

}  // namespace examples::match
