// isogrid-pairs cpu|cuda [FRAMES]: times every ordered pair of step kinds, fused and split at a buffer. It
// prints them from the best to the worst, and fails if one takes over 1.1 times as long fused.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "pairs/pairs.hpp"

namespace bench::pairs {

namespace {

namespace ig = isogrid;

struct Timing {
  std::string name;
  double fused, split;  ///< In milliseconds.

  double ratio() const { return fused / split; }
};

std::vector<Timing> timings;

std::vector<std::uint8_t> result_of(const ig::Executor& exec, const std::function<void()>& run,
                                    ig::View<std::uint8_t, 1> output, std::uint8_t before) {
  std::vector<std::uint8_t> bytes(output.size());
  ig::fill(exec, output, before);
  run();
  ig::copy(exec, output, ig::View{bytes.data(), output.extents()});
  exec.sync();
  return bytes;
}

double milliseconds_for(const ig::Executor& exec, const std::function<void()>& run) {
  const int calls = exec.space() == ig::Space::device ? 3 : 1;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) run();
  exec.sync();
  return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count() / calls;
}

}  // namespace

std::vector<void (*)(const Setup&)>& rows() {
  static std::vector<void (*)(const Setup&)> all;
  return all;
}

void compare(const ig::Executor& exec, const std::string& name, const std::function<void()>& fused,
             const std::function<void()>& split, ig::View<std::uint8_t, 1> output) {
  if (result_of(exec, fused, output, 1) != result_of(exec, split, output, 2))
    throw std::runtime_error{name + ": fused and split differ"};
  // The two times of a round are taken together, so a busy spell of the machine slows both.
  std::vector<Timing> rounds(exec.space() == ig::Space::device ? 3 : 15);
  for (Timing& round : rounds) round = {name, milliseconds_for(exec, fused), milliseconds_for(exec, split)};
  std::ranges::sort(rounds, {}, &Timing::ratio);
  timings.push_back(rounds[rounds.size() / 2]);
}

}  // namespace bench::pairs

int main(int count, char** arguments) try {
  using namespace bench::pairs;
  const std::string device = count > 1 ? arguments[1] : "";
  if (device != "cpu" && device != "cuda")
    throw std::invalid_argument{"usage: isogrid-pairs cpu|cuda [FRAMES]"};
  const int usual_frames = device == "cuda" ? 16 : 1;
  for (const auto row : rows())
    row({device == "cuda", {count > 2 ? std::stoi(arguments[2]) : usual_frames, 902, 1214}});

  std::ranges::sort(timings, {}, &Timing::ratio);
  std::printf("%-28s %9s %9s %6s\n", "pair", "fused ms", "split ms", "ratio");
  for (const Timing& pair : timings)
    std::printf("%-28s %9.3f %9.3f %6.2f\n", pair.name.c_str(), pair.fused, pair.split, pair.ratio());
  return timings.back().ratio() > 1.1 ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "isogrid-pairs: %s\n", error.what());
  return 2;
}
