#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "reduce/reference.hpp"

namespace isogrid::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN(), inf = std::numeric_limits<float>::infinity();

ISOGRID_SUITE(Reducers);

/// One instantiation of each serves all the tests.
auto extremes_of(const auto& exec, const std::vector<float>& values) {
  const auto buffer = upload(exec, values);
  return reduce(exec, read(buffer.view()), argmin, argmax, min, max, nan_argmin, nan_max).get();
}

auto moments_of(const auto& exec, const std::vector<float>& values) {
  const auto buffer = upload(exec, values);
  return reduce(exec, read(buffer.view()), mean, variance, count, nan_sum, nan_mean).get();
}

float sum_of(const auto& exec, View<const float, 2> values) { return reduce(exec, read(values), sum).get(); }

TYPED_TEST(Reducers, TheFirstNanWinsUnlessItIsSkipped) {
  const auto [lo, hi, least, greatest, number_lo, number_hi] = extremes_of(this->exec(), {3, nan, 1, 5});
  EXPECT_EQ(lo.index, 1);
  EXPECT_EQ(hi.index, 1);
  EXPECT_TRUE(std::isnan(lo.key) && std::isnan(hi.key) && std::isnan(least) && std::isnan(greatest));
  EXPECT_EQ(number_lo, (Located<float>{1, 2}));
  EXPECT_EQ(number_hi, 5);
}

TYPED_TEST(Reducers, TheFirstOfNansThatLieFarApartWins) {
  std::vector<float> values = rough_floats(600'000);
  const Located<float> least = plain_argmin(values);
  values[300'001] = -nan;
  values[300'002] = values[599'999] = nan;
  const auto results = extremes_of(this->exec(), values);
  EXPECT_EQ(get<0>(results).index, 300'001);
  EXPECT_EQ(get<1>(results).index, 300'001);
  EXPECT_EQ(get<4>(results), least);
}

TYPED_TEST(Reducers, NothingButNansLeavesNoWinnerToTheFormsThatSkipThem) {
  const auto results = extremes_of(this->exec(), {nan, nan, nan});
  EXPECT_EQ(get<4>(results).index, -1);
  EXPECT_TRUE(std::isnan(get<5>(results)));
}

TYPED_TEST(Reducers, TheIdentityNeverLeaks) {
  EXPECT_EQ(get<0>(extremes_of(this->exec(), std::vector<float>(10, inf))), (Located<float>{inf, 0}));
  EXPECT_EQ(get<1>(extremes_of(this->exec(), std::vector<float>(5000, -inf))), (Located<float>{-inf, 0}));
  EXPECT_EQ(get<4>(extremes_of(this->exec(), {nan, inf, inf})), (Located<float>{inf, 1}));
}

TYPED_TEST(Reducers, TheTwoZerosTie) {
  const auto results = extremes_of(this->exec(), {0.0f, -0.0f});
  EXPECT_EQ(get<0>(results).index, 0);
  EXPECT_TRUE(
      same_bits<float>({get<2>(results), get<3>(extremes_of(this->exec(), {-0.0f, 0.0f}))}, {0.0f, -0.0f}));
}

TYPED_TEST(Reducers, ExtremesMatchAPlainLoopOnTiedAndOnSortedValues) {
  for (const Index length : {1, 15, 16, 17, 513, 4096, 4097, 300'007}) {
    std::vector<float> values = rough_floats(length);
    for (int round = 0; round < 2; ++round, std::ranges::sort(values)) {
      const auto results = extremes_of(this->exec(), values);
      EXPECT_EQ(get<0>(results), plain_argmin(values)) << length;
      EXPECT_EQ(get<1>(results), plain_argmax(values)) << length;
    }
  }
}

TYPED_TEST(Reducers, EmptyInputGivesIdentitiesAndLeavesNoErrorBehind) {
  const auto extremes = extremes_of(this->exec(), {});
  EXPECT_EQ(get<0>(extremes), (Located<float>{inf, -1}));
  EXPECT_EQ(get<3>(extremes), -inf);
  const auto [average, spread, number, total, number_average] = moments_of(this->exec(), {});
  EXPECT_TRUE(std::isnan(average) && std::isnan(spread) && std::isnan(number_average));
  EXPECT_EQ(number, 0);
  EXPECT_EQ(total, 0);
  EXPECT_EQ(sum_of(this->exec(), {nullptr, {0, 5}}), 0);
  EXPECT_EQ(sum_of(this->exec(), {nullptr, {Index{1} << 40, 0}}), 0);
  EXPECT_EQ(get<0>(moments_of(this->exec(), {1, 2})), 1.5f);
}

TYPED_TEST(Reducers, MomentsSkipNansOnlyWhenAsked) {
  const auto [average, spread, number, total, number_average] = moments_of(this->exec(), {3, nan, 1, 5});
  EXPECT_TRUE(std::isnan(average) && std::isnan(spread));
  EXPECT_EQ(number, 4);
  EXPECT_EQ(total, 9);
  EXPECT_EQ(number_average, 3);
}

TYPED_TEST(Reducers, VarianceLosesNothingToALargeMean) {
  std::vector<float> values(30'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1.6e7f + static_cast<float>(i % 3);
  EXPECT_FLOAT_EQ(get<1>(moments_of(this->exec(), values)), 2.0f / 3);
  EXPECT_EQ(get<1>(moments_of(this->exec(), std::vector<float>(777, 0.1f))), 0);
}

/// Half the pixels of each channel are at one end of the type's range, and half are a few levels from the
/// other.
template <class Channel>
void expect_exact_moments(const auto& exec) {
  using Limits = std::numeric_limits<Channel>;
  using Color = Vec<Channel, 3>;
  constexpr Channel low = Limits::min(), high = Limits::max();
  for (const Extents<2> shape : {Extents<2>{1, 2}, {6, 37}, {2, 9001}, {1024, 1024}}) {
    std::vector<Color> pixels(shape.count(), Color{high, high, high});
    for (std::size_t i = 0; i < pixels.size(); i += 2) pixels[i] = {low, low + 3, high - 1};
    const auto buffer = upload(exec, pixels, shape);
    const auto [average, spread] = reduce(exec, read(buffer.view()), mean, variance).get();
    for (int c = 0; c < 3; ++c) {
      const double half_gap = (high - pixels[0][c]) / 2.0;
      EXPECT_EQ(average[c], high - half_gap) << shape[0] << " x " << shape[1];
      EXPECT_EQ(spread[c], half_gap * half_gap) << shape[0] << " x " << shape[1];
    }
  }
}

TYPED_TEST(Reducers, MomentsOfSmallIntegersAreExact) {
  expect_exact_moments<std::uint8_t>(this->exec());
  expect_exact_moments<std::uint16_t>(this->exec());
  expect_exact_moments<std::int16_t>(this->exec());
}

TYPED_TEST(Reducers, MomentsHaveTheBitsOfOneThreadWithNoSimd) {
  const std::vector<float> values = rough_floats(700'001);
  EXPECT_EQ(moments_of(this->exec(), values), moments_of(Cpu{1, InstructionSet::baseline}, values));
}

TYPED_TEST(Reducers, AFloatSumHasTheBitsOfTheDocumentedTree) {
  const Extents<2> shapes[] = {{1, 1}, {1, 3},    {1, 511},   {1, 4096},   {1, 65'537}, {1, 1'300'001},
                               {3, 5}, {9001, 1}, {5003, 17}, {300, 1000}, {33, 4097},  {3, 300'000}};
  for (const Extents<2> shape : shapes) {
    const std::vector<float> values = rough_floats(shape.count());
    const auto buffer = upload(this->exec(), values, shape);
    EXPECT_TRUE(same_bits<float>({sum_of(this->exec(), buffer.view())}, {tree_sum(values, shape[1])}))
        << shape[0] << " x " << shape[1];
  }
}

TYPED_TEST(Reducers, SubtreesCanBeSummedApart) {
  const auto buffer = upload(this->exec(), rough_floats(100 * 777), Extents{100, 777});
  const auto rows = [&](int first, int count) {
    return sum_of(this->exec(), buffer.view().slice(0, first, count));
  };
  EXPECT_EQ(rows(0, 100), (rows(0, 32) + rows(32, 32)) + rows(64, 36));
}

TYPED_TEST(Reducers, TheErrorOfASumIsThatOfPairwiseSummation) {
  constexpr Index length = 3'000'000;  // A running sum of these is off by 1%.
  const auto buffer = upload(this->exec(), std::vector<float>(length, 0.1f), Extents{1, length});
  EXPECT_NEAR(sum_of(this->exec(), buffer.view()) / (length * double{0.1f}), 1, 3e-7);
}

TYPED_TEST(Reducers, BestListsEqualValuesInOrderOfIndex) {
  const auto best_of = [&](const std::vector<float>& values) {
    const auto buffer = upload(this->exec(), values);
    return reduce(this->exec(), read(buffer.view()), best<3>(greater)).get();
  };
  EXPECT_EQ(best_of({2, 7}), (Vec<Located<float>, 3>{{{7, 1}, {2, 0}, {0, -1}}}));
  for (const Index length : {40, 3000, 400'000}) {
    const std::vector<float> values = rough_floats(length);
    std::vector<Index> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](Index a, Index b) { return values[a] > values[b]; });
    const auto found = best_of(values);
    for (int place = 0; place < 3; ++place)
      EXPECT_EQ(found[place], (Located<float>{values[order[place]], order[place]})) << length;
  }
}

TYPED_TEST(Reducers, AllocatesNothingAfterWarmUp) {
  const auto buffer = upload(this->exec(), std::vector<float>(50'000, 1), Extents{1, 50'000});
  EXPECT_EQ(sum_of(this->exec(), buffer.view()), 50'000);
  const Counters before = this->exec().counters();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(sum_of(this->exec(), buffer.view()), 50'000);
  EXPECT_EQ(this->exec().counters(), before);
}

TYPED_TEST(Reducers, SeveralResultsMayBePendingAtOnce) {
  const auto buffer = upload<float>(this->exec(), {1, 2, 3, 4}, Extents{2, 2});
  const auto top = reduce(this->exec(), read(buffer.view().slice(0, 0, 1)), sum);
  const auto bottom = reduce(this->exec(), read(buffer.view().slice(0, 1, 1)), sum);
  EXPECT_EQ(bottom.get(), 7);
  EXPECT_EQ(top.get(), 3);
}

#ifdef __CUDACC__

TEST_F(OnGpu, AReductionReplaysFromAGraph) {
  Buffer<float, 2> values{exec(), {1, 100'000}};
  Buffer<float, 1> total{exec(), {1}};
  for (const bool warm : {false, true}) {
    if (warm) reduce_into(exec(), read(values.view()), total.view(), sum);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(exec().stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
    reduce_into(exec(), read(values.view()), total.view(), sum);
    EXPECT_TRUE(refuses<LaunchError>([&] { sum_of(exec(), values.view()); }, {"reduce_into"}));
    ASSERT_EQ(cudaStreamEndCapture(exec().stream(), &graph), cudaSuccess);
    std::size_t nodes = 0;
    ASSERT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
    EXPECT_EQ(nodes, 1U);
    ASSERT_EQ(cudaGraphInstantiate(&replay, graph), cudaSuccess);
    for (const float value : {1.0f, 2.0f, 3.0f}) {
      fill(exec(), values.view(), value);
      EXPECT_EQ(cudaGraphLaunch(replay, exec().stream()), cudaSuccess);
      EXPECT_EQ(download(exec(), total.view())[0], value * 100'000);
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
  }
}

TEST_F(OnGpu, ExecutorsOnOneOfTheCallersStreamsShareTheirScratch) {
  const auto buffer = upload(exec(), std::vector<float>(50'000, 1), Extents{1, 50'000});
  EXPECT_EQ(sum_of(Cuda{exec().stream()}, buffer.view()), 50'000);
  const Cuda another{exec().stream()};
  EXPECT_EQ(sum_of(another, buffer.view()), 50'000);
  EXPECT_EQ(another.counters().allocations, 0);
}

TEST_F(OnGpu, ASumInManyStepsHasTheBitsOfTheDocumentedTree) {
  const std::vector<float> values = rough_floats(7001 * 9001);
  const auto buffer = upload(exec(), values, Extents{7001, 9001});
  EXPECT_EQ(sum_of(exec(), buffer.view()), tree_sum(values, 9001));
}

#endif

}  // namespace
}  // namespace isogrid::test
