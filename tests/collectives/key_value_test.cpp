#include <cstdint>

#include "collectives/forms.hpp"

namespace isogrid::test {
namespace {

/// The place of the first best key.
template <class Key, class Before>
std::size_t first_best(std::span<Key> keys, Before before) {
  return std::min_element(keys.begin(), keys.end(), before) - keys.begin();
}

/// All keys are drawn from few, so that most groups have a tie for the best.
struct OneValue {
  using Key = float;
  using Value = int;
  using Result = KeyValue<float, int>;

  static float key(int noise) { return static_cast<float>(noise % 97) - 40.5F; }
  static int value(int rank) { return rank; }

  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto& value) {
    return reduce_key_value(group, key, value, less);
  }

  static Result expected(std::span<Key> keys, std::span<Value> values) {
    const std::size_t best = first_best(keys, std::less{});
    return {keys[best], values[best]};
  }
};

/// Three bytes, of which the order ignores one.
struct Version {
  std::uint8_t major, minor, build;

  bool operator==(const Version&) const = default;
};

struct Newer {
  ISOGRID_HD bool operator()(Version a, Version b) const {
    return a.major != b.major ? a.major > b.major : a.minor > b.minor;
  }
};

struct SeveralValues {
  using Key = Version;
  using Value = Tuple<double, char, int>;
  using Result = KeyValue<Key, Value>;

  static Key key(int noise) {
    return {static_cast<std::uint8_t>(noise % 7), static_cast<std::uint8_t>(noise % 11),
            static_cast<std::uint8_t>(noise)};
  }
  static Value value(int rank) { return {rank / 3.0, static_cast<char>(rank % 100), -rank}; }

  ISOGRID_HD static auto call(const auto& group, const auto& key, const auto& value) {
    return reduce_key_value(group, key, value, Newer{});
  }

  static Result expected(std::span<Key> keys, std::span<Value> values) {
    const std::size_t best = first_best(keys, Newer{});
    return {keys[best], values[best]};
  }
};

/// A comparator with state.
struct Nearest {
  double target;

  ISOGRID_HD bool operator()(double a, double b) const { return abs(a - target) < abs(b - target); }
};

struct SeveralKeys {
  using Key = Tuple<unsigned, std::int16_t, double>;
  using Value = Tuple<int, Tuple<int, float>, std::int64_t>;
  using Result = KeyValue<Key, Value>;

  static Key key(int noise) {
    return {noise % 61 * 70'000'000U, static_cast<std::int16_t>(noise % 53 - 26), noise % 89 * 0.5};
  }
  static Value value(int rank) { return {rank, {2 * rank, static_cast<float>(rank)}, Index{rank} << 33}; }

  ISOGRID_HD static auto call(const auto& group, const auto& keys, const auto& values) {
    return reduce_key_value(group, keys, values, Tuple{greater, less, Nearest{20.25}});
  }

  static Result expected(std::span<Key> keys, std::span<Value> values) {
    const auto a = first_best(keys, [](const Key& x, const Key& y) { return get<0>(x) > get<0>(y); });
    const auto b = first_best(keys, [](const Key& x, const Key& y) { return get<1>(x) < get<1>(y); });
    const auto c =
        first_best(keys, [](const Key& x, const Key& y) { return Nearest{20.25}(get<2>(x), get<2>(y)); });
    return {{get<0>(keys[a]), get<1>(keys[b]), get<2>(keys[c])},
            {get<0>(values[a]), get<1>(values[b]), get<2>(values[c])}};
  }
};

ISOGRID_SUITE(ReduceKeyValue);

TYPED_TEST(ReduceKeyValue, OneValueInBlocksOfEverySize) {
  Trial<OneValue, TypeParam>{this->exec()}.expect_every_block_size();
}

TYPED_TEST(ReduceKeyValue, SeveralValuesInBlocksOfEverySize) {
  Trial<SeveralValues, TypeParam>{this->exec()}.expect_every_block_size();
}

TYPED_TEST(ReduceKeyValue, SeveralKeysInBlocksOfEverySize) {
  Trial<SeveralKeys, TypeParam>{this->exec()}.expect_every_block_size();
}

TYPED_TEST(ReduceKeyValue, Segments) {
  Trial<OneValue, TypeParam>{this->exec()}.expect_segments();
  Trial<SeveralKeys, TypeParam>{this->exec()}.expect_segments();
}

TYPED_TEST(ReduceKeyValue, Tiles) {
  Trial<OneValue, TypeParam> trial{this->exec()};
  trial.template expect_tiles<2>();
  trial.template expect_tiles<4>();
  trial.template expect_tiles<16>();
  trial.template expect_tiles<32>();
  Trial<SeveralValues, TypeParam>{this->exec()}.template expect_tiles<8>();
}

}  // namespace
}  // namespace isogrid::test
