#pragma once

#include <bit>

#include "isogrid/chain/cpu_loop.hpp"
#include "pipeline/scalar.hpp"

// The interpreter's loops that take constants as they are, and not from a plane.
namespace isogrid::detail {

/// A number that may differ from item to item.
struct Constant {
  const Scalar* first = nullptr;
  Index stride = 0;

  template <class T>
  T of(Index item) const {
    return load<T>(first[item * stride].bytes);
  }
};

/// What a loop may need beside its planes.
struct Parameters {
  static constexpr int stages = 3;

  Constant factors[stages], offsets[stages];  ///< A loop that fills a plane takes the first offset.
  const std::byte* table = nullptr;
  Index entry_bytes = 0;
};

inline const Parameters& parameters_of(const LoopCall& call) {
  return *static_cast<const Parameters*>(call.parameters);
}

/// Sums and products with constants, a few in a row. Each is exactly one fused multiply-add, and most
/// preprocessing has no other point operations.
/// Its parameters are an array, with one entry for each channel.
template <class Input>
struct Linear {
  using Value = WithChannel<typename Input::Value, float>;

  Input input;
  Run<Value, Parameters::stages> factors, offsets;

  ISOGRID_INLINE explicit Linear(const LoopCall& call) : input{call} {
    const Parameters* const each = &parameters_of(call);
    unrolled<Parameters::stages>([&](int stage) {
      factors[stage] = make_pixel<Value>([&](int c) { return each[c].factors[stage].of<float>(call.item); });
      offsets[stage] = make_pixel<Value>([&](int c) { return each[c].offsets[stage].of<float>(call.item); });
    });
  }

  ISOGRID_INLINE Value operator()(int i) const {
    const auto pixel = input(i);
    return make_pixel<Value>([&](int c) {
      auto value = static_cast<float>(channel(pixel, c));
      unrolled<Parameters::stages>([&](int stage) {
        value = isogrid::fma(value, channel(factors[stage], c), channel(offsets[stage], c));
      });
      return value;
    });
  }
};

/// A choice between two constants, by whether a value is over a third. The three are the offsets, in the
/// order of `threshold`.
template <class Stored, class Compared>
struct Thresholded {
  template <class T>
  struct To {
    using Value = T;
    PlaneReader<Stored> input;
    Compared limit;
    T above, otherwise;

    ISOGRID_INLINE explicit To(const LoopCall& call)
        : input{call},
          limit{parameters_of(call).offsets[0].of<Compared>(call.item)},
          above{parameters_of(call).offsets[1].of<T>(call.item)},
          otherwise{parameters_of(call).offsets[2].of<T>(call.item)} {}
    ISOGRID_INLINE T operator()(int i) const { return isogrid::select(limit < input(i), above, otherwise); }
  };
};

template <class T>
struct Filled {
  using Value = T;
  T value;

  ISOGRID_INLINE explicit Filled(const LoopCall& call)
      : value{parameters_of(call).offsets[0].of<T>(call.item)} {}
  ISOGRID_INLINE T operator()(int) const { return value; }
};

/// In the order of `position_names`.
template <int Which>
struct PartOfPosition {
  using Value = int;

  StripPositions positions;

  ISOGRID_INLINE explicit PartOfPosition(const LoopCall& call) : positions{call} {}

  ISOGRID_INLINE int operator()(int i) const {
    const Position own = positions[i];
    return Vec{saturate_cast<int>(own.item), own.row, own.col}[Which];
  }
};

template <class T>
struct LookedUp {
  using Value = T;
  PlaneReader<int> indexes;
  const std::byte* table;
  Index entry_bytes;

  ISOGRID_INLINE explicit LookedUp(const LoopCall& call)
      : indexes{call}, table{parameters_of(call).table}, entry_bytes{parameters_of(call).entry_bytes} {}
  ISOGRID_INLINE T operator()(int i) const { return load<T>(table + indexes(i) * entry_bytes); }
};

template <template <class> class Values>
Loop loop_by_size(DType type) {
  constexpr Loop loops[] = {run_loop_of<Values<std::uint8_t>>, run_loop_of<Values<std::uint16_t>>,
                            run_loop_of<Values<std::uint32_t>>, run_loop_of<Values<std::uint64_t>>};
  return loops[std::countr_zero(static_cast<unsigned>(bytes_of(type)))];
}

}  // namespace isogrid::detail
