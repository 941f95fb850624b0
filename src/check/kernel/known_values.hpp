#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "check/shadow.hpp"

namespace isogrid::check {

/// The latest values that a thread has loaded or held. To store one of them is to copy, and not to compute.
class KnownValues {
 public:
  void add(Address address, std::size_t bytes) {
    if (values_.size() >= 2 * fewest_kept) values_.erase(values_.begin(), values_.end() - fewest_kept);
    const std::size_t step = std::min(bytes, word_bytes);
    for (std::size_t at = 0; step != 0 && at + step <= std::min(bytes, fewest_kept * word_bytes); at += step)
      values_.push_back(value_at(address + at, step));
  }

  /// For a word or less.
  bool has(Address address, std::size_t bytes) const {
    // NOLINTNEXTLINE(modernize-use-ranges): clang 14 cannot compile views::reverse
    return std::find(values_.rbegin(), values_.rend(), value_at(address, bytes)) != values_.rend();
  }

 private:
  static constexpr std::size_t fewest_kept = 512;

  /// With its width.
  static std::uint64_t value_at(Address address, std::size_t bytes) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, memory_at(address), bytes);
    return std::uint64_t{bytes} << 32U | bits;
  }

  std::vector<std::uint64_t> values_;
};

}  // namespace isogrid::check
