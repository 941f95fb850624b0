#pragma once

// What memory holds under the checker until it is written. A word of it is rare in data. As a float it is a
// signaling NaN, which any arithmetic changes and only a copy keeps.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace isogrid::detail::engine {

inline constexpr std::uint64_t poison_bits = 0xFFA5'FFA5'FFA5'FFA5;

constexpr std::byte poison_at(std::uintptr_t address) { return std::byte(poison_bits >> (address % 2 * 8)); }

/// Of an unsigned integer. A single byte may have come from any address.
template <class Bits>
constexpr bool is_poison(Bits bits) {
  return bits == static_cast<Bits>(poison_bits) || (sizeof(Bits) == 1 && std::byte(bits) == poison_at(1));
}

inline void fill_with_poison(std::span<std::byte> memory) {
  constexpr std::size_t period = 2;
  const auto first = reinterpret_cast<std::uintptr_t>(memory.data());
  for (std::size_t at = 0; at < std::min(period, memory.size()); ++at) memory[at] = poison_at(first + at);
  for (std::size_t filled = period; filled < memory.size(); filled *= 2)
    std::memcpy(&memory[filled], memory.data(), std::min(filled, memory.size() - filled));
}

}  // namespace isogrid::detail::engine
