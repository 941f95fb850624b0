#include <cmath>
#include <numeric>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(ReduceByKey);

template <class Key, class Value, class Exec, class Op>
std::pair<std::vector<Key>, std::vector<Value>> runs_of(const Exec& exec, const std::vector<Key>& keys,
                                                        const std::vector<Value>& values, Op op, Index room,
                                                        Overflow overflow = Overflow::fail) {
  const auto given_keys = upload(exec, keys);
  const auto given_values = upload(exec, values);
  Buffer<Key, 1> run_keys{exec, {room}};
  Buffer<Value, 1> run_values{exec, {room}};
  Buffer<int, 1> count{exec, {1}};
  reduce_by_key(exec, given_keys.view(), given_values.view(), op, run_keys.view(), run_values.view(),
                count.view(), overflow);
  const int found = download(exec, count.view())[0];
  return {download(exec, run_keys.view().slice(0, 0, found)),
          download(exec, run_values.view().slice(0, 0, found))};
}

/// Maps x to x * [0] + [1]. Composing them is associative, and does not commute.
using Line = Vec<std::uint32_t, 2>;

struct Compose {
  ISOGRID_HD Line operator()(const Line& a, const Line& b) const { return {a[0] * b[0], a[1] * b[0] + b[1]}; }
};

TYPED_TEST(ReduceByKey, RunsOfEveryLengthKeepTheirOrder) {
  for (const Index length : {0, 1, 16, 17, 256, 9001}) {
    std::vector<Line> values = noise<Line>(length), expected;
    std::vector<std::int16_t> keys, heads;
    for (Index i = 0, run = 0; i < length; ++i) {
      values[i][0] |= 1;
      run += i < 40 || i % 1111 == 0 || (i > 5000 && values[i][1] < 60) ? 1 : 0;
      keys.push_back(static_cast<std::int16_t>(run % 3 - 1));
      if (i > 0 && keys[i] == keys[i - 1]) {
        expected.back() = Compose{}(expected.back(), values[i]);
      } else {
        heads.push_back(keys[i]);
        expected.push_back(values[i]);
      }
    }
    EXPECT_EQ(runs_of(this->exec(), keys, values, Compose{}, std::ssize(heads)), std::pair(heads, expected));
  }
}

TYPED_TEST(ReduceByKey, FloatsHaveTheSameBitsEverywhere) {
  const std::vector<float> values = noise<float>(20'000);
  std::vector<double> keys(values.size());
  std::fill(keys.begin() + 7001, keys.end(), NAN);
  keys[5] = -0.0;
  const auto sums = runs_of(this->exec(), keys, values, plus, 2).second;
  EXPECT_TRUE(same_bits(sums, runs_of(Cpu{3}, keys, values, plus, 2).second));
  EXPECT_NEAR(sums.at(0), std::accumulate(values.begin(), values.begin() + 7001, 0.0), 1);
}

TYPED_TEST(ReduceByKey, MoreRunsThanRoom) {
  const std::vector keys{1, 1, 2, 3};
  const std::vector<float> values{1, 2, 3, 4};
  EXPECT_EQ(runs_of(this->exec(), keys, values, plus, 2, Overflow::keep_first).second,
            (std::vector{3.0f, 3.0f}));
  EXPECT_TRUE(
      refuses<ShapeError>([&] { runs_of(this->exec(), keys, values, plus, 2); }, {"3 values", "holds 2"}));
  EXPECT_THROW(runs_of(this->exec(), keys, std::vector<float>(3), plus, 4), ShapeError);
}

}  // namespace
}  // namespace isogrid::test
