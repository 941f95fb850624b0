#include <cmath>
#include <functional>
#include <limits>

#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

ISOGRID_PIPELINE_SUITE(PipelinePoints);

/// Values from all over a type's range, with its ends, in rows that are longer than the interpreter's parts.
template <class T>
Images<Vec<T, 3>> extremes(const Executor& exec) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<double> numbers{
      0,   -0.0, 0.5,   1.5,  -2.5,     100,       255,
      0.1, 1e10, -1e10, 1e19, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
  for (const double exponent : random_numbers(997, 40, 5))
    numbers.push_back(std::exp2(exponent - 5) * (numbers.size() % 3 == 0 ? -1 : 1));
  std::vector<Vec<T, 3>> pixels(4 * 1100);
  for (std::size_t i = 0; i < 3 * pixels.size(); ++i)
    pixels[i / 3][static_cast<int>(i % 3)] = saturate_cast<T>(numbers[(i + i / 1011) % numbers.size()]);
  return {exec, {2, 2, 1100}, pixels};
}

/// The emulator compiles for seconds, so there a few of the steps stand for the others.
template <class T, class... Steps>
void expect_each(const Executor& exec, const Steps&... steps) {
  const auto images = extremes<T>(exec);
  std::size_t place = sizeof(T);
  const auto check = [&](const auto& step) {
    if (exec.name() == "emulator" && ++place % 6 != 0) return;
    EXPECT_TRUE(equals_compiled(exec, images, step));
  };
  (check(steps), ...);
}

template <class T>
void expect_operations_on(const Executor& exec) {
  expect_each<T>(exec, add(Vec{7, -300, 2'000'000'000}), subtract(0.0f), multiply(3U), divide(0.3),
                 clamp(3, 1e9), gray, threshold(100.5f, -1, 0.5f), compare(std::not_equal_to{}, 255),
                 quantize<std::int8_t>(0.7f, 3), cast<std::uint16_t>);
}

TYPED_TEST(PipelinePoints, OfBytes) {
  expect_operations_on<std::uint8_t>(this->exec());
  expect_each<std::uint8_t>(this->exec(), add_alpha(300) | swap_rb | drop_alpha, reorder<1, 1>,
                            normalize(3, 7) | multiply(0.1f) | add(-0.0f) | subtract(2),
                            color_matrix({{1, 2, 3}, {0.1f, 0, -4}}, {5, 6}),
                            compare(std::greater_equal{}, Rgb{0, 100, 255}));
}

TYPED_TEST(PipelinePoints, OfFloats) {
  expect_operations_on<float>(this->exec());
  expect_each<float>(this->exec(), absolute, cast<Half>, cast<BFloat16> | cast<Index>, threshold(0.1),
                     compare(less, 0.1f));
}

TYPED_TEST(PipelinePoints, OfOtherTypes) {
  expect_operations_on<int>(this->exec());
  expect_each<std::uint32_t>(this->exec(), multiply(3U), subtract(5), threshold(-1), cast<float>);
  expect_each<std::int8_t>(this->exec(), absolute, gray, clamp(-200, 3));
  expect_each<Index>(this->exec(), multiply(-3), absolute, threshold(0.5f));
  expect_each<double>(this->exec(), multiply(0.1), gray, cast<int>);
}

TYPED_TEST(PipelinePoints, Tables) {
  const Images<std::uint16_t> words{this->exec(), {1, 9, 40}};
  EXPECT_TRUE(equals_compiled(this->exec(), words, lookup(noise<float>(50'000))));
  const Images<std::uint8_t> bytes{this->exec(), {1, 70, 70}};
  const Images<Rgb> colors{this->exec(), {1, 1, 200}};
  EXPECT_TRUE(gives_the_same(this->exec(),
                             read(bytes.view()) | Pipeline{lookup(colors.view()[0][0]) | swap_rb},
                             read(bytes.on_host) | lookup(colors.values) | swap_rb));
}

TYPED_TEST(PipelinePoints, EachItemHasItsOwn) {
  const Images<Rgb> one{this->exec(), {1, 9, 40}};
  const auto steps = resize({.width = 32, .height = 5}) |
                     per_item(std::vector{multiply(0.5f), multiply(2.0f), multiply(-1.0f)}) |
                     per_item(std::vector{clamp(Rgbf{0, 1, 2}, 90.0f), clamp(Rgbf{9, 8, 7}, 300.0f),
                                          clamp(Rgbf{-99, -9, -1}, 0.0f)}) |
                     add(1);
  EXPECT_TRUE(equals_compiled(this->exec(), one, steps));
}

TYPED_TEST(PipelinePoints, SelectChoosesBetweenImagesAndConstants) {
  const Images<Rgb> frames{this->exec(), {2, 21, 40}};
  const Images<Rgbf> other{this->exec(), {1, 21, 40}, 2};
  const auto mask = gray | threshold(128);
  EXPECT_TRUE(equals_compiled(this->exec(), frames, mask | select(Rgb{1, 2, 3}, 0.5f)));
  EXPECT_TRUE(gives_the_same(
      this->exec(),
      read(frames.view()) |
          Pipeline{mask | select(frames.view(), read(other.view()) | gaussian<3>) | select(7, frames.view())},
      read(frames.on_host) | mask | select(frames.on_host, read(other.on_host) | gaussian<3>) |
          select(7, frames.on_host)));
}

struct Tone {
  float operator()(float v) const { return v > 100 ? ig::pow(v / 255, 2.2f) : -ig::sqrt(v); }
};

TYPED_TEST(PipelinePoints, AFormulaHasTheBitsOfTheSameCode) {
  const Images<Rgb> frames{this->exec(), {2, 21, 40}};
  const Pipeline tone =
      step("map", {{"function", "v -> bright = v > 100; where(bright, (v / 255) ** 2.2, -sqrt(v))"}});
  EXPECT_TRUE(
      gives_the_same(this->exec(), read(frames.view()) | tone, read(frames.on_host) | each_channel(Tone{})));
}

}  // namespace
}  // namespace isogrid::test
