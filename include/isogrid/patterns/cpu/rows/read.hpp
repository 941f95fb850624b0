#pragma once

#include "isogrid/chain/sources/read.hpp"
#include "isogrid/patterns/cpu/rows/reader.hpp"

namespace isogrid::detail {

/// Single numbers, and whatever has no SIMD routine, are read where they lie.
template <class T>
class Reader<Packed<T>> {
 public:
  static constexpr bool keeps_rows = false;

  Reader(const Packed<T>& image, InstructionSet) : memory_{image.memory} {}

  const std::byte* packed(Index row, Index col, int) const { return memory_.address(row, col); }

  auto pixels(Index row, Index col, int) const {
    return [first = memory_.address(row, col)](int i) { return load<T>(first + i * Index{sizeof(T)}); };
  }

 private:
  Pitched<const T> memory_;
};

template <Interleaved T>
class Reader<Packed<T>> {
 public:
  static constexpr bool keeps_rows = false;

  Reader(const Packed<T>& image, InstructionSet set) : memory_{image.memory}, simd_{simd_for(set)} {}

  const std::byte* packed(Index row, Index col, int) const { return memory_.address(row, col); }

  void unpack(Index row, Index col, int count, ChannelOf<T>* planes) const {
    simd_.deinterleave(format_of<T>, memory_.address(row, col), count, planes);
  }

  PlanarPixels<T> pixels(Index row, Index col, int count) {
    unpack(row, col, count, strip_.planes);
    return strip_.pixels();
  }

 private:
  Pitched<const T> memory_;
  const Simd& simd_;
  Strip<T> strip_;
};

}  // namespace isogrid::detail
