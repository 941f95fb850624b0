// Steps that a plan stores: of any size, under any pattern, within the bound, and unseen.
#include "chain/graph.hpp"
#include "chain/step_kinds.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(StoredSteps);

TYPED_TEST(StoredSteps, BoxesOfSeveralSizesGiveTheSameBitsUnderEveryPlan) {
  const auto make = [](Scene& s) {
    std::vector<Rect> boxes(s.up_to(6));
    for (Rect& box : boxes) box = s.box();
    return read(s.image<std::uint8_t>(s.size())) | crop(boxes, 9) | sobel_x |
           resize({.width = 21, .height = 9}, area);
  };
  for (unsigned seed = 1; seed <= 18; ++seed) {
    const ForcedPlan plan{seed};
    Scene there{this->exec(), seed}, here{Cpu{}, seed};
    ASSERT_TRUE(same_bits(run(this->exec(), make(there)), by_definition(make(here)))) << "seed " << seed;
  }
}

struct Larger {
  ISOGRID_HD std::uint8_t operator()(std::uint8_t a, std::uint8_t b) const { return max(a, b); }
};

TYPED_TEST(StoredSteps, AJoinedChainIsStoredForAReduction) {
  const auto make = [](Scene& s) {
    const auto image = s.image<std::uint8_t>({.width = 70, .height = 33});
    const auto batch = read(image) | crop({Rect{0, 0, 70, 33}, Rect{3, 1, 70, 33}}) |
                       resize({.width = 70, .height = 33}, nearest);
    return zip(batch, read(image) | dilate<5>) | Larger{};
  };
  for (unsigned seed = 1; seed <= 6; ++seed) {
    const ForcedPlan plan{seed};
    Scene there{this->exec(), seed}, here{Cpu{}, seed};
    std::uint64_t total = 0;
    for (const std::uint8_t value : by_definition(make(here))) total += value;
    EXPECT_EQ(reduce(this->exec(), make(there), sum).get(), total) << "seed " << seed;
  }
}

struct IsOver100 {
  ISOGRID_HD bool operator()(float value) const { return value > 100; }
};

// The image is wider than a strip and taller than a band.
TYPED_TEST(StoredSteps, EveryWalkOverAWarpedBlurGivesItsValues) {
  const auto& exec = this->exec();
  constexpr Index rows = 131, cols = 530;
  const auto make = [](Scene& s) {
    const std::vector turns{Affine{{{1, 0.1f, 0}, {-0.1f, 1, 9}}}, Affine{{{0.1f, 0, 0}, {0, 0.2f, 0}}}};
    return read(s.image<std::uint8_t>({.width = 60, .height = 40})) | dilate<3> |
           warp(turns, {.width = cols, .height = rows}, Border::reflect);
  };
  Scene here{Cpu{}, 1}, there{exec, 1};
  const std::vector<float> values = by_definition(make(here));
  const auto plain = read(View{values.data(), {2, rows, cols}});
  const auto chain = make(there);
  std::vector<float> bright;
  std::ranges::copy_if(values, std::back_inserter(bright), IsOver100{});
  for (const unsigned seed : {0, 1, 2}) {
    const ForcedPlan plan{seed};
    EXPECT_EQ(reduce(exec, chain, sum).get(), reduce(Cpu{}, plain, sum).get());
    for (const int axis : {0, 1, 2})
      EXPECT_EQ(reduce(exec, chain, along(axis), sum).get(), reduce(Cpu{}, plain, along(axis), sum).get());
    Buffer<float, 1> kept{exec, {std::ssize(bright)}};
    Buffer<Index, 1> count{exec, {1}};
    compact(exec, chain, IsOver100{}, kept.view(), count.view());
    EXPECT_EQ(download(exec, kept.view()), bright) << "seed " << seed;
  }
}

struct Interval {
  ISOGRID_HD Interval(float from, float to) : low{from}, high{to} {}

  float low, high;
};

struct Around {
  ISOGRID_HD Interval operator()(float value) const { return {value - 1, 2 * value}; }
};

struct Width {
  ISOGRID_HD float operator()(const Interval& interval, float) const { return interval.high - interval.low; }
};

TYPED_TEST(StoredSteps, ValuesNeedNoDefaultConstructor) {
  const auto make = [](Scene& s) {
    const auto image = read(s.image<float>({.width = 9, .height = 5}));
    return zip(image | dilate<3> | Around{}, image) | Width{};
  };
  const ForcedPlan always_store{2};
  Scene there{this->exec(), 1}, here{Cpu{}, 1};
  EXPECT_TRUE(same_bits(run(this->exec(), make(there)), by_definition(make(here))));
}

auto blurred_and_turned(View<const float, 2> image) { return read(image) | box_blur<7> | quarter_turns(1); }

TYPED_TEST(StoredSteps, TheWorkspaceIsUsedAgain) {
  const auto& exec = this->exec();
  const ForcedPlan always_store{2};
  Scene scene{exec, 1};
  const auto image = scene.image<float>({.width = 50, .height = 40});
  Buffer<float, 2> turned{exec, {50, 40}};
  transform(exec, blurred_and_turned(image), write(turned.view()));
  const Index allocations = detail::backend_of(exec).tally.allocations;
  transform(exec, blurred_and_turned(image), write(turned.view()));
  EXPECT_EQ(detail::backend_of(exec).tally.allocations, allocations);
}

#ifdef __CUDACC__
TEST_F(OnGpu, AGraphHasStoredStepsOfItsOwn) {
  const ForcedPlan always_store{2};
  Scene there{exec(), 1}, here{Cpu{}, 1};
  const Size size{.width = 50, .height = 40};
  const auto image = there.image<float>(size);
  Placed<float> turned{exec(), {50, 40}};
  const Graph graph{exec(), [&] { transform(exec(), blurred_and_turned(image), write(turned.view())); }};
  EXPECT_EQ(graph.nodes(), 2U);
  const std::vector<float> expected = by_definition(blurred_and_turned(here.image<float>(size)));
  for (int replay = 0; replay < 2; ++replay) {
    run(exec(), blurred_and_turned(there.image<float>({.width = 900, .height = 300})));
    graph.replay();
    EXPECT_TRUE(same_bits(turned.take(), expected));
  }
}
#endif

}  // namespace
}  // namespace isogrid::test
