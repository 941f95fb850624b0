#include <numeric>

#include "collectives/forms.hpp"

namespace isogrid::test {
namespace {

struct Composition : OfAffines {
  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto&) {
    return reduce(group, key, Compose{});
  }

  static Affine expected(std::span<Affine> keys, std::span<int>) {
    return std::accumulate(keys.begin(), keys.end(), Affine{1, 0}, Compose{});
  }
};

/// The documented order of a block's sum, to the bit.
struct FloatSum : OfKeys<float> {
  static float key(int noise) { return 1.0F / static_cast<float>(noise % 1000 + 1) - 0.007F; }

  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto&) {
    return reduce(group, key, plus);
  }

  static float expected(std::span<float> keys, std::span<int>) {
    float total = 0;
    for (std::size_t first = 0; first < keys.size(); first += 32) {
      float warp[32] = {};
      std::copy_n(&keys[first], std::min<std::size_t>(32, keys.size() - first), warp);
      for (int sums = 16; sums >= 1; sums /= 2)
        for (int i = 0; i < sums; ++i) warp[i] = warp[2 * i] + warp[2 * i + 1];
      total += warp[0];
    }
    return total;
  }
};

/// What a GPU does in one instruction. Half of the keys have their top bit set.
template <class T, class Op>
struct OfIntegers : OfKeys<T> {
  static T key(int noise) { return static_cast<T>(noise * 2654435761U); }

  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto&) {
    return reduce(group, key, Op{});
  }

  static T expected(std::span<T> keys, std::span<int>) {
    return std::accumulate(keys.begin() + 1, keys.end(), keys[0], Op{});
  }
};

struct BestThree {
  using Key = int;
  using Value = int;
  using Result = Ranking<3, int, int>;

  static int key(int noise) { return noise % 150; }
  static int value(int rank) { return rank; }

  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto& value) {
    return reduce_best<3>(group, key, value, greater);
  }

  static Result expected(std::span<int> keys, std::span<int> values) {
    std::vector<KeyValue<int, int>> all(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) all[i] = {keys[i], values[i]};
    std::ranges::stable_sort(all, std::greater{}, &KeyValue<int, int>::key);
    Result best{.entries = {}, .count = std::min(3, static_cast<int>(all.size()))};
    std::copy_n(all.begin(), best.count, best.entries);
    return best;
  }
};

ISOGRID_SUITE(GroupReduce);

TYPED_TEST(GroupReduce, KeepsTheOrderOfRanks) {
  Trial<Composition, TypeParam> trial{this->exec()};
  trial.expect_every_block_size();
  trial.expect_segments();
  trial.template expect_tiles<8>();
}

TYPED_TEST(GroupReduce, FloatSumsHaveTheSameBitsEverywhere) {
  Trial<FloatSum, TypeParam>{this->exec()}.expect_every_block_size();
}

TYPED_TEST(GroupReduce, IntegersKeepTheirSign) {
  Trial<OfIntegers<int, detail::Min>, TypeParam>{this->exec()}.expect_segments();
  Trial<OfIntegers<unsigned, detail::Max>, TypeParam>{this->exec()}.template expect_tiles<32>();
  Trial<OfIntegers<unsigned, detail::Plus>, TypeParam>{this->exec()}.expect_segments();
}

TYPED_TEST(GroupReduce, BestKIsAStableSort) {
  Trial<BestThree, TypeParam> trial{this->exec()};
  trial.expect_every_block_size();
  trial.expect_segments();
}

}  // namespace
}  // namespace isogrid::test
