// Chains of random sizes, pitches, offsets and borders, fused on each executor, give the bits that their
// steps give one at a time on the host. Under --gtest_repeat, each round goes on to new seeds.
#include <cstdint>
#include <tuple>
#include <vector>

#include "chain/nv12_frame.hpp"
#include "chain/scene.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Fused);

/// Stores all the images of each step before the next one starts.
template <class Chain, class Step, class... Later>
auto step_by_step(const Chain& so_far, const Step& step, const Later&... later) {
  using Value = typename Chain::Value;
  const Cpu host;
  detail::Binding binding{host, "step_by_step"};
  const auto plan = definition_of(so_far.steps(), binding);
  std::vector<std::vector<Value>> pixels(so_far.shape().items());
  std::vector<View<const Value, 2>> stored;
  for (std::vector<Value>& values : pixels) {
    const auto image = plan.image(std::ssize(stored));
    for (Index i = 0; i < image.rows() * image.cols(); ++i)
      values.push_back(image.at(i / image.cols(), i % image.cols()));
    stored.emplace_back(values.data(), Extents{image.rows(), image.cols()});
  }
  if constexpr (sizeof...(Later) == 0)
    return by_definition(read(stored) | step);
  else
    return step_by_step(read(stored) | step, later...);
}

/// `draw(scene)` gives a tuple of a source and its steps. `check(chain, expected, scene)` runs the chain.
template <class Exec, class Draw, class Check>
void for_many_seeds(const Exec& exec, const Draw& draw, const Check& check) {
  static unsigned seed = 0;
  for (int round = 0; round < 40 && !::testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE(::testing::Message() << "seed " << ++seed);
    Scene there{exec, seed}, here{Cpu{}, seed};
    check(std::apply([](const auto&... parts) { return (... | parts); }, draw(there)),
          std::apply([](const auto&... parts) { return step_by_step(parts...); }, draw(here)), there);
  }
}

template <class Exec, class Draw>
void expect_same_values(const Exec& exec, const Draw& draw) {
  for_many_seeds(exec, draw, [&](const auto& chain, const auto& expected, Scene& s) {
    EXPECT_TRUE(same_bits(run(exec, chain, s.layout()), expected));
  });
}

Margins margins(Scene& s) { return {s.up_to(20) - 1, s.up_to(4) - 1, s.up_to(20) - 1, s.up_to(4) - 1}; }

/// One that a stencil takes.
Border near_border(Scene& s) { return static_cast<Border>(s.up_to(3) - 1); }

TYPED_TEST(Fused, BoxesOfSeveralFramesEachWithItsOwnParameters) {
  expect_same_values(this->exec(), [](Scene& s) {
    std::vector<View<const Bgr, 2>> frames(s.up_to(3));
    for (View<const Bgr, 2>& frame : frames) frame = s.image<Bgr>(s.size());
    std::vector<Detection> boxes(s.up_to(4));
    std::vector<decltype(normalize(0, 1))> scalings;
    for (Detection& found : boxes) {
      const Rect box = s.box();
      const auto [left, top, right, bottom] =
          saturate_cast<float>(Vec<int, 4>{box.x, box.y, box.x + box.width, box.y + box.height});
      found = {left, top, right, bottom, s.up_to(static_cast<int>(frames.size())) - 1};
      scalings.push_back(normalize(left, right - left));
    }
    return std::tuple{
        read(frames),     crop(boxes, s.border()), s.up_to(2) == 1 ? flip_up_down : flip_left_right,
        resize(s.size()), per_item(scalings),      pad(margins(s), Float3{1, 2, 3})};
  });
}

TYPED_TEST(Fused, StencilsBetweenGeometryAndAFilter) {
  expect_same_values(this->exec(), [](Scene& s) {
    return std::tuple{read(s.image<std::uint16_t>(s.size())), pad(margins(s), s.border()),
                      dilate<3>(near_border(s)), resize(s.size(), linear_antialiased)};
  });
}

TYPED_TEST(Fused, AFrameThroughStencilsIntoNv12AndASecondSink) {
  const auto& exec = this->exec();
  const auto draw = [](Scene& s) {
    const Rect box{
        .x = s.up_to(9) - 5, .y = s.up_to(9) - 5, .width = s.size().width, .height = s.up_to(s.up_to(80))};
    return std::tuple{read(s.semi_planar<Nv12, std::uint8_t>()), crop(box, s.border()),
                      gaussian<3>(0.4f * static_cast<float>(s.up_to(3) - 1), near_border(s))};
  };
  for_many_seeds(exec, draw, [&](const auto& chain, std::vector<Float3> expected, Scene& s) {
    const Extents<2> extents = stacked_extents(chain);
    const YuvEncoding encoding = s.encoding();
    Placed<Float3> plain{exec, extents, s.layout()};
    Nv12Frame encoded{exec, extents, s.layout(), s.layout()};
    transform(exec, chain, to_all(write(plain.view()), through(multiply(1.5f), encoded.sink(encoding))));
    EXPECT_TRUE(same_bits(plain.take(), expected));
    for (Float3& pixel : expected) pixel = multiply(1.5f)(pixel);
    EXPECT_TRUE(same_bits(encoded.take(), encode_by_definition(expected, extents, encoding)));
  });
}

TYPED_TEST(Fused, WarpsAndAMaskIntoASinkOrAReduction) {
  const auto& exec = this->exec();
  const auto draw = [](Scene& s) {
    const Size size = s.size();
    const auto other = s.image<std::uint8_t>(size);
    return std::tuple{read(s.image<std::uint8_t>({.width = s.up_to(120), .height = s.up_to(120)})),
                      quarter_turns(s.up_to(4)),
                      warp(s.list(std::vector{s.affine()}), size, s.border()),
                      threshold(s.up_to(200)),
                      median3x3(near_border(s)),
                      select(other, s.up_to(300))};
  };
  for_many_seeds(exec, draw, [&](const auto& chain, const std::vector<std::uint8_t>& expected, Scene& s) {
    EXPECT_TRUE(same_bits(run(exec, chain, s.layout()), expected));
    std::uint64_t total = 0;
    for (const std::uint8_t value : expected) total += value;
    EXPECT_EQ(reduce(exec, chain, sum).get(), total);
  });
}

}  // namespace
}  // namespace isogrid::test
