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
