#pragma once

#include "isogrid/core/exponential.hpp"
#include "isogrid/core/vec.hpp"

// Random numbers that depend on a counter and on no state, so that any thread can make any of them.
namespace isogrid {

/// Philox4x32-10 of Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3" (2011). The
/// low half of the key is their first word.
ISOGRID_HD ISOGRID_INLINE Vec<std::uint32_t, 4> philox(Vec<std::uint32_t, 4> counter, std::uint64_t key) {
  const auto low = [](std::uint64_t both) { return static_cast<std::uint32_t>(both); };
  detail::unrolled<10>([&](int round) {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * counter[0],
                        second = std::uint64_t{0xcd9e8d57} * counter[2];
    counter = {low(second >> 32) ^ counter[1] ^ (low(key) + 0x9e3779b9U * round), low(second),
               low(first >> 32) ^ counter[3] ^ (low(key >> 32) + 0xbb67ae85U * round), low(first)};
  });
  return counter;
}

namespace detail {

/// The draws of one item, of up to 2^56. `purpose` is 0 for its parameters, and else numbers a group of
/// channels of its noise.
ISOGRID_HD ISOGRID_INLINE Vec<std::uint32_t, 4> random_words(std::uint64_t seed, Index item,
                                                             std::uint32_t purpose, std::uint32_t first,
                                                             std::uint32_t second) {
  const auto number = static_cast<std::uint64_t>(item);
  return philox({first, second, static_cast<std::uint32_t>(number),
                 static_cast<std::uint32_t>(number >> 32) ^ purpose << 24},
                seed);
}

/// From 0 to just under 1.
ISOGRID_HD ISOGRID_INLINE float unit_from(std::uint32_t bits) {
  return unfused_product(static_cast<float>(static_cast<int>(bits >> 8)), 0x1p-24f);
}

/// The cosine and the sine of so many whole turns, within 3e-7. Quarter turns are exact.
ISOGRID_HD ISOGRID_INLINE Vec<float, 2> direction_of(float turns) {
  const float quarters = isogrid::rint(turns * 4),
              angle = unfused_product(isogrid::fma(quarters, -0.25f, turns), 6.28318531f);
  const float square = unfused_product(angle, angle);
  // Taylor's series, within an eighth of a turn.
  const float cosine = polynomial(square, 1.0f, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320),
              sine = unfused_product(
                  angle, polynomial(square, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880));
  const auto quadrant = static_cast<int>(quarters);
  const bool is_odd = (quadrant & 1) != 0;
  const float sign = select((quadrant & 2) != 0, -1.0f, 1.0f);
  return {unfused_product(select(is_odd, -sine, cosine), sign),
          unfused_product(select(is_odd, cosine, sine), sign)};
}

/// Two independent standard normal numbers, by Box and Muller's transform.
ISOGRID_HD ISOGRID_INLINE Vec<float, 2> normals_from(std::uint32_t first, std::uint32_t second) {
  constexpr float twice_log_of_half = -1.38629436f;
  const float radius =
      isogrid::sqrt(unfused_product(log2_of_finite(1 - unit_from(first)), twice_log_of_half));
  const Vec<float, 2> direction = direction_of(unit_from(second));
  return {unfused_product(radius, direction[0]), unfused_product(radius, direction[1])};
}

}  // namespace detail
}  // namespace isogrid
