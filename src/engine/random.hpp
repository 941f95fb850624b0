#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <utility>

namespace isogrid::detail::engine {

/// Draws that repeat under every standard library, which std::shuffle and the distributions do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : generator_(seed) {}

  std::uint64_t below(std::uint64_t bound) { return (generator_() >> 32U) % bound; }

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  // Knuth's 64-bit constants. One word of state, as every launch makes one of these.
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0> generator_;
};

}  // namespace isogrid::detail::engine
