#include "isogrid_cc/device/atomics.h"

#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace isogrid::cc {
namespace {

template <class Float, class Add>
void add_lanes(Float* target, Float* terms, unsigned lanes, Add add) {
  std::array<Float, warp_size> found_by{};
  Float found{}, sum{};
  __atomic_load(target, &found, __ATOMIC_SEQ_CST);
  do {
    sum = found;
    for (unsigned left = lanes; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      found_by[lane] = std::exchange(sum, add(sum, terms[lane]));
    }
  } while (!store_if_unchanged(target, found, sum));
  std::memcpy(terms, found_by.data(), std::bit_width(lanes) * sizeof(Float));
}

}  // namespace

// The lanes of a gang add their terms in one access, and each gets the sum before its own in their place.

extern "C" void isogrid_add_floats(float* target, float* terms, unsigned lanes) noexcept {
  add_lanes(target, terms, lanes, [=](float sum, float term) { return atomic_float_sum(target, sum, term); });
}

extern "C" void isogrid_add_doubles(double* target, double* terms, unsigned lanes) noexcept {
  add_lanes(target, terms, lanes, [](double sum, double term) { return __dadd_rn(sum, term); });
}

[[gnu::tls_model("initial-exec")]] __thread unsigned char unlikely_spins = 0;

bool swap_wide(void* target, const void* expected, const void* value, void* found) noexcept {
  constexpr std::size_t bytes = 16;
  static std::mutex mutex;
  const std::scoped_lock lock{mutex};
  std::memcpy(found, target, bytes);
  if (expected != nullptr && std::memcmp(found, expected, bytes) != 0) return false;
  std::memcpy(target, value, bytes);
  return true;
}

}  // namespace isogrid::cc
