#include "stereo/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>

namespace examples::stereo {

Options parse_options(int argc, char** argv) {
  const std::filesystem::path samples = std::filesystem::path{DEFAULT_IMAGE}.parent_path();
  std::string left = samples / "motorcycle_left.png", right = samples / "motorcycle_right.png", out = "out";
  Options options;
  Settings& settings = options.settings;

  CLI::App app("Finds the disparities of a rectified pair, by block matching and by semi-global matching.",
               "isogrid-stereo");
  CLI::Option* const first = app.add_option("LEFT", left, "A PNG or JPEG (default: a motorcycle)");
  first->needs(
      app.add_option("RIGHT", right, "The same size; things lie up to 127 pixels further left in it"));
  app.add_option("--out", out, "Where the results go")->type_name("FOLDER")->capture_default_str();
  app.add_option("--executor", options.executor, "auto, cpu, emulator or cuda")->capture_default_str();
  const auto add_setting = [&](const char* name, int& value, int most, const char* meaning) {
    app.add_option(name, value, meaning)->check(CLI::Range(0, most))->capture_default_str();
  };
  add_setting("--uniqueness", settings.uniqueness_percent, max_uniqueness_percent,
              "By how many percent a winner must lead");
  add_setting("--step-penalty", settings.step_penalty, max_penalty, "For a change of disparity by one");
  add_setting("--jump-penalty", settings.jump_penalty, max_penalty, "For a larger change");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    std::exit(app.exit(help));
  }

  options.left = left;
  options.right = right;
  options.out = out;
  return options;
}

}  // namespace examples::stereo
