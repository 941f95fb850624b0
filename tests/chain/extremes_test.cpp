// Values, windows and stacks at the far ends of what users bring.
#include <pthread.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "chain/fixtures.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Extremes);

TYPED_TEST(Extremes, ABrightPixelTimesALargeGainSaturates) {
  const auto input = upload<std::uint16_t>(this->exec(), {65535, 1, 0});
  Buffer<std::uint16_t, 1> words{this->exec(), {3}};
  Buffer<std::int32_t, 1> ints{this->exec(), {3}};
  const auto times = [&](int gain) {
    transform(this->exec(), read(input.view()) | multiply(gain),
              to_all(write(words.view()), write(ints.view())));
  };
  times(40'000);
  EXPECT_TRUE(same_bits(download(this->exec(), words.view()), {65535, 40'000, 0}));
  times(32'769);
  EXPECT_TRUE(same_bits(download(this->exec(), ints.view()), {2'147'483'647, 32'769, 0}));
}

// Rows of these widths end in single vectors, which are narrowed by other instructions than the rest.
TYPED_TEST(Extremes, EveryWordSaturatesToAByteAtAnyWidth) {
  for (const Index cols : {16, 40, 70}) {
    const Extents<2> extents{(1 << 16) / cols + 1, cols};
    std::vector<std::uint16_t> words(extents.count());
    std::vector<std::uint8_t> expected(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = static_cast<std::uint16_t>(i);
      expected[i] = words[i] < 255 ? words[i] : 255;
    }
    const auto input = upload(this->exec(), words);
    Buffer<std::uint8_t, 1> bytes{this->exec(), {extents.count()}};
    const auto source = read(View{input.view().data(), extents, this->exec().space()}) | pad({});
    const auto sink = write(View{bytes.view().data(), extents, this->exec().space()});
    transform(this->exec(), source, sink);
    EXPECT_TRUE(same_bits(download(this->exec(), bytes.view()), expected)) << cols;
    transform(this->exec(), source | cast<float>, sink);
    EXPECT_TRUE(same_bits(download(this->exec(), bytes.view()), expected)) << cols;
  }
}

TYPED_TEST(Extremes, TheMeanOfAMillionPixelsKeepsItsDigits) {
  std::vector<std::uint8_t> pixels(1'000'000, 200);
  const auto expect_mean = [&](auto method, Extents<2> extents, float mean) {
    const auto input = upload(this->exec(), pixels, extents);
    EXPECT_NEAR(run(this->exec(), read(input.view()) | resize({1, 1}, method)).at(0), mean, 0.002);
  };
  for (const Extents<2> extents : {Extents{1, 1'000'000}, Extents{1000, 1000}, Extents{100'000, 10}}) {
    expect_mean(area, extents, 200);
    expect_mean(cubic_antialiased, extents, 200);
  }
  for (std::size_t i = 0; i < pixels.size(); i += 2) pixels[i] = 1;
  expect_mean(area, {1, 1'000'000}, 100.5f);
}

TYPED_TEST(Extremes, ANanSpoilsExactlyTheRankWindowsThatHoldIt) {
  constexpr int rows = 7, cols = 70;
  for (const int place : {0, 1, 3 * cols + 33, rows * cols - 1}) {
    std::vector<float> pixels(rows * cols, 5), expected = pixels;
    pixels[place] = std::numeric_limits<float>::quiet_NaN();
    for (int i = 0; i < rows * cols; ++i)
      if (std::abs(i / cols - place / cols) <= 1 && std::abs(i % cols - place % cols) <= 1)
        expected[i] = pixels[place];
    const auto input = upload(this->exec(), pixels, Extents{rows, cols});
    EXPECT_TRUE(same_bits(run(this->exec(), read(input.view()) | median3x3), expected));
    EXPECT_TRUE(same_bits(run(this->exec(), read(input.view()) | erode<3>), expected));
    EXPECT_TRUE(same_bits(run(this->exec(), read(input.view()) | dilate<3>), expected));
  }
}

/// Its state is as large as one may be.
struct CountByValue {
  using Counts = Vec<int, 256>;

  ISOGRID_HD static Counts identity() { return {}; }

  ISOGRID_HD static Counts lift(const Vec<float, 4>& pixel) {
    Counts counts{};
    counts[saturate_cast<std::uint8_t>(pixel[0])] = 1;
    return counts;
  }

  ISOGRID_HD static Counts combine(Counts earlier, const Counts& later) {
    for (int i = 0; i < Counts::size(); ++i) earlier[i] += later[i];
    return earlier;
  }
};

void run_with_stack_of(std::size_t bytes, detail::FunctionRef<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, bytes), 0);
  pthread_t thread{};
  const auto start = [](void* given) -> void* { return (*static_cast<decltype(work)*>(given))(), nullptr; };
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(SmallStack, HoldsTheWidestFilterAndTheLargestReducer) {
  using Rgba = Vec<float, 4>;
  const std::vector<Rgba> pixels(40 * 600, Rgba{8, 8, 8, 8});
  const auto image = read(View<const Rgba, 2>{pixels.data(), {40, 600}});
  run_with_stack_of(256 << 10, [&] {
    EXPECT_NEAR(run(Cpu{1}, image | gaussian<31>).back()[3], 8, 1e-4);
    EXPECT_EQ(reduce(Cpu{1}, image, CountByValue{}).get()[8], 40 * 600);
  });
}

}  // namespace
}  // namespace isogrid::test
