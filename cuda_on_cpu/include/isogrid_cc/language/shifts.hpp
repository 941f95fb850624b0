#pragma once

// What a shift by a constant count that is out of range becomes: `value << AnyCount{} << count`.

namespace isogrid::cc {

struct AnyCount {};

template <class Integer>
struct Shifted {
  static constexpr unsigned width = 8 * sizeof(Integer);

  Integer value;

  constexpr Integer operator<<(unsigned long long count) const {
    return count < width ? static_cast<Integer>(static_cast<unsigned long long>(value) << count) : 0;
  }
  constexpr Integer operator>>(unsigned long long count) const {
    return count < width ? value >> count : value >> (width - 1) >> 1;
  }
};

template <class T>
constexpr auto operator<<(T value, AnyCount /*tag*/) {
  return Shifted<decltype(+value)>{value};
}

template <class T>
constexpr auto operator>>(T value, AnyCount tag) {
  return value << tag;
}

}  // namespace isogrid::cc
