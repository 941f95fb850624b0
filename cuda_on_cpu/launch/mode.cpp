#include "launch/mode.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "engine/ordering.hpp"

namespace isogrid::cc {
namespace {

Mode one_thread(ThreadOrder order, std::uint64_t seed = 0) {
  return {.every_core = false, .schedule = {.order = order, .seed = seed, .poison_shared = true}};
}

Mode read_mode() {
  const char* const value = std::getenv("ISOGRID_ORDER");
  const std::string_view word = value != nullptr ? value : "";
  if (word.empty() || word == "parallel") return {};
  if (word == "forward") return one_thread(ThreadOrder::forward);
  if (word == "reversed") return one_thread(ThreadOrder::reversed);

  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), seed);
  if (error == std::errc{} && end == word.end()) return one_thread(ThreadOrder::shuffled, seed);
  std::fprintf(
      stderr,
      "isogrid: ISOGRID_ORDER is '%s'; set it to parallel, forward, reversed, or a number that seeds a "
      "shuffled order\n",
      value);
  std::exit(2);
}

}  // namespace

Mode mode() {
  static const Mode chosen = read_mode();
  return chosen.every_core && detail::engine::observer().checks() ? one_thread(ThreadOrder::forward) : chosen;
}

}  // namespace isogrid::cc
