// The other tests compare executors on one machine. These hold every processor and compiler to the same bits.

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "chain/fixtures.hpp"
#include "cpu/simd/layout.hpp"

namespace isogrid::test {
namespace {

constexpr Index rows = 90, cols = 600;

/// The standard fixes what this engine gives, but not what a distribution makes of it.
std::vector<std::uint8_t> fixed_bytes() {
  std::mt19937 random;
  std::vector<std::uint8_t> bytes(rows * cols * 3);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

template <class T>
std::uint32_t hash_of(const std::vector<T>& values) {
  std::uint32_t hash = 0;
  for (const std::byte byte : std::as_bytes(std::span{values}))
    hash = hash * 16777619 + std::to_integer<unsigned>(byte);
  return hash;
}

struct Gamma {
  ISOGRID_HD float operator()(float value) const { return isogrid::pow(value, 0.9f); }
};

TEST(Processors, GiveTheBitsOfX86) {
  const std::vector<std::uint8_t> bytes = fixed_bytes();
  const View<const Bgr, 2> colour{bytes.data(), {rows, cols}};
  const View<const std::uint8_t, 2> grey{bytes.data(), {rows, cols}};
  const Nv12 frame{grey, {bytes.data() + rows * cols, {rows / 2, cols / 2}}};
  const Affine turn{{{0.8f, -0.3f, 40.5f}, {0.3f, 0.8f, -7.25f}}};
  const auto hash = [](const auto& chain) { return hash_of(run(Cpu{}, chain)); };

  EXPECT_EQ(hash(read(colour) | resize({.width = 224, .height = 50}) | each_channel(Gamma{})), 301164062U);
  EXPECT_EQ(hash(read(frame) | letterbox({.width = 190, .height = 40}, 114)), 4057668314U);
  EXPECT_EQ(hash(read(colour) | warp(turn, {.width = 70, .height = 70})), 1773393030U);
  EXPECT_EQ(hash(read(grey) | gaussian<5>() | sobel_magnitude()), 187691111U);
  const auto [total, spread] = reduce(Cpu{}, read(grey) | divide(7), sum, variance).get();
  EXPECT_EQ(hash_of(std::vector{total, spread}), 1316251380U);
}

#ifdef __aarch64__
TEST(Processors, ArmTakesTheNeonPath) {
  EXPECT_STRCASEEQ(detail::layout_routines(Cpu{}.instruction_set()).target(), "neon");
}
#endif

}  // namespace
}  // namespace isogrid::test
