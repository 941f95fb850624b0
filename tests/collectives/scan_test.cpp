#include "collectives/forms.hpp"

namespace isogrid::test {
namespace {

struct Inclusive : OfAffines {
  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto&) {
    return inclusive_scan(group, key, Compose{});
  }

  static std::vector<Affine> expected(std::span<Affine> keys, std::span<int>) {
    std::vector<Affine> running{keys[0]};
    for (const Affine key : keys.subspan(1)) running.push_back(Compose{}(running.back(), key));
    return running;
  }
};

struct Exclusive : OfAffines {
  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto&) {
    return exclusive_scan(group, key, {3, 5}, Compose{});
  }

  static std::vector<Affine> expected(std::span<Affine> keys, std::span<int>) {
    std::vector<Affine> running{{3, 5}};
    for (const Affine key : keys) running.push_back(Compose{}(running.back(), key));
    return running;
  }
};

/// The documented order of a block's scan, to the bit.
struct FloatScan : OfKeys<float> {
  static float key(int noise) { return 1.0F / static_cast<float>(noise % 1000 + 1) - 0.007F; }

  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto&) {
    return inclusive_scan(group, key, plus);
  }

  static std::vector<float> expected(std::span<float> keys, std::span<int>) {
    std::vector<float> sums(keys.begin(), keys.end());
    const int count = static_cast<int>(sums.size());
    for (int step = 1; step < 32; step *= 2)
      for (int rank = count - 1; rank >= 0; --rank)
        if (rank % 32 >= step) sums[rank] += sums[rank - step];
    for (int rank = 32; rank < count; ++rank) sums[rank] += sums[rank / 32 * 32 - 1];
    return sums;
  }
};

ISOGRID_SUITE(GroupScan);

TYPED_TEST(GroupScan, Inclusive) {
  Trial<Inclusive, TypeParam> trial{this->exec()};
  trial.expect_every_block_size();
  trial.expect_segments();
}

TYPED_TEST(GroupScan, Exclusive) {
  Trial<Exclusive, TypeParam> trial{this->exec()};
  trial.expect_every_block_size();
  trial.expect_segments();
  trial.template expect_tiles<4>();
}

TYPED_TEST(GroupScan, FloatsHaveTheSameBitsEverywhere) {
  Trial<FloatScan, TypeParam>{this->exec()}.expect_every_block_size();
}

}  // namespace
}  // namespace isogrid::test
