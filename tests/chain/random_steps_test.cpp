// Chains whose steps are drawn at random give the bits of `at`, whatever their plan. A kernel needs its steps
// while it is compiled, so those are drawn then: define STEP_SEED and STEP_CHAINS for others. Sizes and
// parameters are drawn at run time, and go on to new seeds under --gtest_repeat.
#include "chain/step_kinds.hpp"

#ifndef STEP_SEED
#define STEP_SEED 1    // NOLINT(modernize-macro-to-enum)
#define STEP_CHAINS 5  // NOLINT(modernize-macro-to-enum)
#endif

namespace isogrid::test {
namespace {

ISOGRID_SUITE(RandomSteps);

constexpr int chain_length = 3;

constexpr int kind_at(int chain, int place) {
  std::uint32_t hash = (STEP_SEED + chain) * 0x9e3779b9U + place * 0x85ebca6bU;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
  return static_cast<int>((hash ^ hash >> 13) % step_kinds);
}

/// `so_far` is on the executor, and `values` are what it should give.
template <int Number, int Place, class Exec, class Chain, class Value>
void extend(const Exec& exec, Scene& there, Scene& here, const Chain& so_far,
            const std::vector<Value>& values) {
  if constexpr (Place == chain_length) {
    EXPECT_TRUE(same_bits(run(exec, so_far, there.layout()), values)) << describe(so_far);
  } else {
    constexpr int kind = kind_at(Number, Place);
    const auto stored = read(View{values.data(), extents_of<3>(so_far)});
    extend<Number, Place + 1>(exec, there, here, so_far | draw_step<kind>(there, size_of(so_far)),
                              by_definition(stored | draw_step<kind>(here, size_of(so_far))));
  }
}

template <int Number, class Exec>
void try_chain(const Exec& exec) {
  static unsigned seed = 0;
  for (int round = 0; round < 12 && !::testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE(::testing::Message() << "chain " << STEP_SEED + Number << ", seed " << ++seed);
    const ForcedPlan plan{seed};
    Scene there{exec, seed}, here{Cpu{}, seed};
    const Extents<3> extents{1 + seed % 5 / 2, 1 + seed * 7 % 23, 1 + seed * 37 % 150};
    const std::vector<Bgr> pixels = noise<Bgr>(extents.count(), seed);
    const auto frames = upload(exec, pixels);
    extend<Number, 0>(exec, there, here, read(frames.view().reshape(extents)), pixels);
  }
}

TYPED_TEST(RandomSteps, GiveTheBitsOfTheirDefinitionsUnderEveryPlan) {
  [&]<int... Number>(std::integer_sequence<int, Number...>) {
    (try_chain<Number>(this->exec()), ...);
  }(std::make_integer_sequence<int, STEP_CHAINS>{});
}

}  // namespace
}  // namespace isogrid::test
