#include "match/matcher.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstdint>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using examples::match::Hamming;
using examples::match::L2;
using examples::match::Match;
using examples::match::Neighbour;

constexpr Neighbour nobody{-1, INFINITY};

float distance(const float* a, const float* b, int length) {
  float sum = 0;
  for (int i = 0; i < length; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

float distance(const std::uint8_t* a, const std::uint8_t* b, int length) {
  std::size_t bits = 0;
  for (int i = 0; i < length; ++i) bits += std::bitset<8>(a[i] ^ b[i]).count();
  return static_cast<float>(bits);
}

template <class T>
std::vector<Match> by_sorting(const std::vector<T>& queries, const std::vector<T>& candidates, int length) {
  std::vector<Match> matches;
  for (std::size_t query = 0; query < queries.size(); query += length) {
    std::vector<Neighbour> all(2, nobody);
    for (int i = 0; i < std::ssize(candidates) / length; ++i)
      all.push_back({i, distance(&queries[query], &candidates[i * length], length)});
    std::ranges::stable_sort(all, {}, &Neighbour::distance);
    matches.push_back({all[0], all[1], all[1].index >= 0 && all[0].distance < 0.9F * all[1].distance});
  }
  return matches;
}

template <class Metric, class Exec, class T>
std::vector<Match> matches_on(const Exec& exec, const std::vector<T>& queries,
                              const std::vector<T>& candidates, int length) {
  const auto first = upload(exec, queries, Extents{queries.size() / length, length});
  const auto second = upload(exec, candidates, Extents{candidates.size() / length, length});
  Buffer<Match, 1> matches{exec, {queries.size() / length}};
  examples::match::match<Metric>(exec, first.view(), second.view(), 0.9F, matches.view());
  return download(exec, matches.view());
}

/// Small whole numbers: their sums are exact, and many distances tie.
template <class T>
std::vector<T> descriptors(int count, int length, unsigned seed) {
  std::vector<T> values;
  std::ranges::transform(random_numbers(count * length, 4, seed), std::back_inserter(values),
                         [](double number) { return static_cast<T>(static_cast<int>(number) * 65); });
  return values;
}

template <class Metric, class Exec>
void expect_like_a_sort(const Exec& exec) {
  struct Sizes {
    int queries, candidates, length;
  };
  for (const auto [count, others, length] : {Sizes{0, 5, 4}, Sizes{3, 0, 4}, Sizes{1, 1, 1}, Sizes{9, 2, 61},
                                             Sizes{70, 129, 3}, Sizes{131, 700, 32}, Sizes{20, 300, 130}}) {
    const auto queries = descriptors<typename Metric::Element>(count, length, 1);
    const auto candidates = descriptors<typename Metric::Element>(others, length, 2);
    EXPECT_TRUE(matches_on<Metric>(exec, queries, candidates, length) ==
                by_sorting(queries, candidates, length))
        << count << " queries, " << others << " candidates, length " << length;
  }
}

ISOGRID_SUITE(Matcher);

TYPED_TEST(Matcher, L2) { expect_like_a_sort<L2>(this->exec()); }

TYPED_TEST(Matcher, Hamming) { expect_like_a_sort<Hamming>(this->exec()); }

TYPED_TEST(Matcher, NanMatchesNothing) {
  EXPECT_TRUE(matches_on<L2>(this->exec(), std::vector{1.0F, NAN}, std::vector{NAN, 5.0F, 2.0F}, 1) ==
              (std::vector<Match>{{{2, 1}, {1, 4}, true}, {nobody, nobody, false}}));
}

TEST(Match, RefusesViewsThatDoNotFit) {
  const Cpu exec;
  const Buffer<float, 2> wide{exec, {3, 128}}, narrow{exec, {3, 64}};
  Buffer<Match, 1> matches{exec, {2}};
  const auto match_with = [&](const auto& executor, const Buffer<float, 2>& candidates, int queries) {
    examples::match::match<L2>(executor, wide.view().slice(0, 0, queries), candidates.view(), 1,
                               matches.view());
  };
  EXPECT_TRUE(refuses<ShapeError>([&] { match_with(exec, narrow, 2); }, {"match", "128", "64"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { match_with(exec, wide, 3); }, {"3 queries", "2 matches"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { match_with(Emulator{}, wide, 2); }, {"host", "device"}));
}

}  // namespace
}  // namespace isogrid::test
