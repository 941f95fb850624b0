#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Sorts);

/// Many ties, and the ends of the type.
template <class Key>
std::vector<Key> keys_for(Index length) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN(),
                   infinity = std::numeric_limits<double>::infinity();
  const double special[] = {0, -0.0, nan, -nan, infinity, -infinity, 1e-40};
  std::vector<Key> keys;
  for (const double number : random_numbers(length, 60, 3))
    keys.push_back(saturate_cast<Key>(number < 7 ? special[static_cast<int>(number)]
                                                 : std::exp2(number - 15) * (keys.size() % 3 == 0 ? -1 : 1)));
  return keys;
}

template <class Key>
std::vector<int> stable_order(const std::vector<Key>& keys, Index length, SortOrder order) {
  std::vector<int> indexes(keys.size());
  const auto is_less = [](Key a, Key b) {
    return a < b || (!std::isnan(static_cast<double>(a)) && std::isnan(static_cast<double>(b)));
  };
  for (Index first = 0; first < std::ssize(keys); first += length) {
    const std::span row{&indexes[first], static_cast<std::size_t>(length)};
    std::iota(row.begin(), row.end(), 0);
    std::ranges::stable_sort(row, [&](int a, int b) {
      return order == SortOrder::ascending ? is_less(keys[first + a], keys[first + b])
                                           : is_less(keys[first + b], keys[first + a]);
    });
  }
  return indexes;
}

template <class Key, class Exec>
void check_sorts(const Exec& exec, Extents<2> extents, SortOrder order) {
  const Index length = extents[1];
  const std::vector<Key> keys = keys_for<Key>(extents.count());
  const std::vector<int> expected = stable_order(keys, length, order);
  std::vector<Key> sorted;
  sorted.reserve(keys.size());
  for (Index i = 0; i < extents.count(); ++i) sorted.push_back(keys[i / length * length + expected[i]]);

  Buffer<Key, 2> there = upload(exec, keys, extents), best{exec, {extents[0], length / 40}};
  Buffer<int, 2> indexes{exec, extents}, places{exec, best.extents()};
  argsort(exec, there.view(), indexes.view(), order);
  EXPECT_EQ(download(exec, indexes.view()), expected);
  top_k(exec, there.view(), best.view(), places.view(), order);
  EXPECT_EQ(download(exec, places.view()), download(exec, indexes.view().slice(1, 0, length / 40)));

  std::vector<int> columns(keys.size());
  for (Index i = 0; i < extents.count(); ++i) columns[i] = static_cast<int>(i % length);
  indexes = upload(exec, columns, extents);
  isogrid::sort(exec, there.view(), indexes.view(), there.view(), indexes.view(), order);
  EXPECT_EQ(download(exec, indexes.view()), expected);
  EXPECT_TRUE(same_bits(download(exec, there.view()), sorted));
  EXPECT_TRUE(same_bits(download(exec, best.view()), download(exec, there.view().slice(1, 0, length / 40))));
}

TYPED_TEST(Sorts, FloatsInBothDirections) {
  check_sorts<float>(this->exec(), {1, 70'001}, SortOrder::ascending);
  check_sorts<float>(this->exec(), {2, 6658}, SortOrder::descending);
  check_sorts<float>(this->exec(), {5, 83}, SortOrder::descending);
  check_sorts<float>(this->exec(), {3, 0}, SortOrder::descending);
}

TYPED_TEST(Sorts, BytesAndWideIntegers) {
  check_sorts<std::uint8_t>(this->exec(), {2, 9000}, SortOrder::descending);
  check_sorts<std::int64_t>(this->exec(), {2, 4097}, SortOrder::ascending);
}

TYPED_TEST(Sorts, KeysAloneAndRefusals) {
  Buffer<int, 1> keys = upload(this->exec(), std::vector{3, -1, 2, -7}), sorted{this->exec(), {4}};
  isogrid::sort(this->exec(), keys.view(), sorted.view());
  EXPECT_EQ(download(this->exec(), sorted.view()), (std::vector{-7, -1, 2, 3}));
  EXPECT_THROW(isogrid::sort(this->exec(), keys.view(), sorted.view().slice(0, 0, 3)), ShapeError);
  EXPECT_THROW(isogrid::sort(this->exec(), keys.view().slice(0, 0, 3), keys.view().slice(0, 1, 3)),
               SpaceError);
  EXPECT_THROW(isogrid::sort(this->exec(), keys.view(), keys.view(), sorted.view(), sorted.view()),
               SpaceError);
}

/// The definition, for boxes of whole numbers, whose overlap is then exact.
std::vector<int> greedily_kept(const std::vector<Detection>& boxes, const std::vector<float>& scores,
                               const std::vector<int>& classes) {
  std::vector<int> kept;
  for (const int next : stable_order(scores, std::ssize(scores), SortOrder::descending)) {
    const auto overlaps = [&](int other) {
      const Detection &a = boxes[next], &b = boxes[other];
      const float shared = std::max(std::min(a.right, b.right) - std::max(a.left, b.left), 0.0f) *
                           std::max(std::min(a.bottom, b.bottom) - std::max(a.top, b.top), 0.0f);
      const float all =
          (a.right - a.left) * (a.bottom - a.top) + (b.right - b.left) * (b.bottom - b.top) - shared;
      return a.frame == b.frame && classes[next] == classes[other] && 4 * shared > all;
    };
    if (std::ranges::none_of(kept, overlaps)) kept.push_back(next);
  }
  return kept;
}

TYPED_TEST(Sorts, SuppressionByClassAndFrame) {
  for (const Index length : {0, 1, 333}) {
    std::vector<Detection> boxes;
    std::vector<int> classes;
    for (const auto& random : noise<Vec<int, 6>>(length)) {
      const auto part = [&](int i) { return static_cast<float>(random[i] % 24); };
      boxes.push_back({part(0), part(1), part(0) + part(2), part(1) + part(3), random[4] % 2});
      classes.push_back(random[5] % 3);
    }
    const std::vector<float> scores = keys_for<float>(length);
    const auto& exec = this->exec();
    for (const Index room : {length, length / 8}) {
      std::vector<int> expected = greedily_kept(boxes, scores, classes);
      expected.resize(std::min(std::ssize(expected), room));
      Buffer<int, 1> kept{exec, {room}}, found{exec, {1}};
      const auto there = std::tuple{upload(exec, boxes), upload(exec, scores), upload(exec, classes)};
      nms(exec, std::get<0>(there).view(), std::get<1>(there).view(), std::get<2>(there).view(), 0.25,
          kept.view(), found.view());
      EXPECT_EQ(download(exec, kept.view().slice(0, 0, download(exec, found.view())[0])), expected);
    }
  }
}

}  // namespace
}  // namespace isogrid::test
