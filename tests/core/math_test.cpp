#include <cmath>
#include <cstdint>
#include <limits>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Limits = std::numeric_limits<float>;

/// Results too small to be normal are 0.
double flushed(double exact) { return std::abs(exact) < Limits::min() ? std::copysign(0.0, exact) : exact; }

double error_in_ulp(float actual, double exact) {
  const auto rounded = static_cast<float>(flushed(exact));
  if (!std::isnormal(rounded)) return same_bits<float>({actual}, {rounded}) ? 0 : HUGE_VAL;
  return std::abs(actual - exact) / std::ldexp(1.0, std::ilogb(rounded) - 23);
}

/// Goes through one float in 1,009, of every sign and exponent, NaNs included.
void expect_within(double ulp, float (*ours)(float), double (*exact)(double)) {
  for (std::uint64_t bits = 0; bits <= 0xffffffff; bits += 1009) {
    const auto x = detail::bit_cast<float>(static_cast<std::uint32_t>(bits));
    ASSERT_LE(error_in_ulp(ours(x), exact(x)), ulp) << "at " << x;
  }
  for (const float x : {-0.0f, Limits::infinity(), -Limits::infinity()})
    EXPECT_LE(error_in_ulp(ours(x), exact(x)), 0) << x;
}

TEST(Math, Exp2IsWithinItsBound) { expect_within(4, ig::exp2, std::exp2); }
TEST(Math, ExpIsWithinItsBound) { expect_within(4, ig::exp, std::exp); }
TEST(Math, Log2IsWithinItsBound) { expect_within(5, ig::log2, std::log2); }
TEST(Math, LogIsWithinItsBound) { expect_within(7, ig::log, std::log); }

TEST(Math, PowIsWithinItsBound) {
  for (const float y : {0.9f, 2.2f, 1 / 2.4f, -1.5f, 7.0f})
    for (const float x : noise<float>(100'000)) {
      const double exact = std::pow(double{x}, y);
      ASSERT_LE(std::abs(ig::pow(x, y) / exact - 1), (4 + 4 * std::abs(y * std::log2(x))) * 0x1p-24)
          << x << "^" << y;
    }
}

TEST(Math, PowHasTheSpecialCasesOfCmath) {
  constexpr float infinity = Limits::infinity(), nan = Limits::quiet_NaN();
  for (const float x : {0.0f, -0.0f, 1.0f, -1.0f, 0.25f, 4.0f, -4.0f, infinity, -infinity, nan})
    for (const float y :
         {0.0f, -0.0f, 0.5f, -0.5f, 1.0f, 2.0f, 3.0f, -3.0f, 1e30f, infinity, -infinity, nan}) {
      const bool documented_nan = (x == 1 && std::isnan(y)) || (x == -infinity && std::abs(y) == 0.5f);
      EXPECT_TRUE(same_bits<float>({ig::pow(x, y)}, {documented_nan ? nan : std::pow(x, y)}))
          << x << "^" << y;
    }
}

TEST(Math, MinMaxAndSelectTakeTwoTypesIfOneHoldsTheOther) {
  EXPECT_EQ(ig::max(3, Index{1} << 40), Index{1} << 40);
  EXPECT_EQ(ig::min(-0.5f, 0), -0.5f);
  EXPECT_EQ(ig::min(Size{.width = 9, .height = 1}.width, 5), 5);
  EXPECT_EQ(ig::select(false, 1, 0.5f), 0.5f);
  static_assert(!std::is_invocable_v<decltype(ig::min), int, std::size_t>);
}

TEST(SaturateCast, RoundsToEvenAndSaturates) {
  EXPECT_EQ(saturate_cast<std::int8_t>(Vec{-2.5f, -128.6f, 127.5f, Limits::quiet_NaN()}),
            (Vec<std::int8_t, 4>{-2, -128, 127, 0}));
  EXPECT_EQ(saturate_cast<int>(Vec{0x1p31f, -0x1p32f, 3.5f}), (Vec{2147483647, -2147483647 - 1, 4}));
  EXPECT_EQ(saturate_cast<std::uint64_t>(Vec{-1.0, 0x1p64}), (Vec<std::uint64_t, 2>{0, ~std::uint64_t{0}}));
  EXPECT_EQ(saturate_cast<std::uint8_t>(Vec{-1, 256, 77}), (Vec<std::uint8_t, 3>{0, 255, 77}));
  EXPECT_EQ(saturate_cast<std::int16_t>(std::uint16_t{40'000}), 32767);
  EXPECT_EQ(saturate_cast<std::uint64_t>(std::int8_t{-5}), 0U);
}

/// Every value survives a round trip, and every halfway point goes to the even one of its neighbours.
template <class T>
void expect_rounding_to_nearest_even(std::uint16_t infinity) {
  for (std::uint16_t bits = 0; bits < infinity; ++bits) {
    const float value = detail::bit_cast<T>(bits),
                next = detail::bit_cast<T>(static_cast<std::uint16_t>(bits + 1));
    const float step =
        std::isinf(next) ? value - detail::bit_cast<T>(static_cast<std::uint16_t>(bits - 1)) : next - value;
    const float halfway = value + step / 2;
    ASSERT_EQ(T{-value}.bits(), bits | 0x8000);
    ASSERT_EQ(T{halfway}.bits(), bits + bits % 2);
    ASSERT_EQ(T{std::nextafter(halfway, 0.0f)}.bits(), bits);
    ASSERT_EQ(T{std::nextafter(halfway, next)}.bits(), bits + 1);
  }
  EXPECT_EQ(T{Limits::max()}.bits(), infinity);
  EXPECT_TRUE(std::isnan(static_cast<float>(T{Limits::quiet_NaN()})));
}

TEST(Float16, RoundsToNearestEven) {
  expect_rounding_to_nearest_even<Half>(0x7c00);
  expect_rounding_to_nearest_even<BFloat16>(0x7f80);
  EXPECT_EQ((Vec{Half{1}.bits(), Half{0x1p-24f}.bits(), Half{65504}.bits(), BFloat16{1}.bits()}),
            (Vec<std::uint16_t, 4>{0x3c00, 1, 0x7bff, 0x3f80}));
}

TEST(Vec, ArithmeticPromotesAsNumbersDo) {
  constexpr Vec<std::uint8_t, 2> bytes{200, 3};
  EXPECT_EQ(bytes + bytes, (Vec{400, 6}));
  EXPECT_EQ(1 - bytes / 2.0f, (Vec{-99.0f, -0.5f}));
  Vec<float, 2> changed{1, 2};
  (changed += bytes) *= 2;
  const auto [first, second] = -changed;
  EXPECT_EQ((Vec{first, second}), (Vec{-402.0f, -10.0f}));
  static_assert(sizeof(Vec<std::uint8_t, 3>) == 3);
  static_assert(std::is_convertible_v<Vec<std::uint8_t, 2>, Vec<float, 2>> &&
                !std::is_convertible_v<Vec<float, 2>, Vec<std::uint8_t, 2>>);
}

}  // namespace
}  // namespace isogrid::test
