// Highway includes this file again for each instruction set.
#include "cpu/simd/sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/sum.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

/// Of the lanes of `low`, followed by those of `high`.
template <bool Odd, class D>
HWY_INLINE hn::Vec<D> every_second([[maybe_unused]] D d, hn::Vec<D> low, hn::Vec<D> high) {
#if HWY_TARGET == HWY_SCALAR
  return Odd ? high : low;
#else
  return Odd ? hn::ConcatOdd(d, high, low) : hn::ConcatEven(d, high, low);
#endif
}

HWY_INLINE hn::Vec<Floats> add_neighbors(hn::Vec<Floats> low, hn::Vec<Floats> high) {
  return every_second<false>(Floats{}, low, high) + every_second<true>(Floats{}, low, high);
}

/// Each lane is the pairwise sum of `Vectors` adjacent floats.
template <int Vectors>
HWY_INLINE hn::Vec<Floats> sums_of(const std::byte* floats, int lead) {
  if constexpr (Vectors * lanes * sizeof(float) == cache_line) __builtin_prefetch(floats + lead);
  if constexpr (Vectors == 1) {
    return load_as<float>(Floats{}, floats, 0);
  } else {
    const auto low = sums_of<Vectors / 2>(floats, lead);
    return add_neighbors(low, sums_of<Vectors / 2>(floats + Vectors / 2 * lanes * sizeof(float), lead));
  }
}

template <int Count = strip_length>
float sum(const std::byte* floats, int count, int lead) {
  if constexpr (Count > shortest_subtree)
    if (count < Count) return sum<Count / 2>(floats, count, lead);
  auto sums = sums_of<Count / lanes>(floats, lead);
  for (int left = lanes; left > 1; left /= 2) sums = add_neighbors(sums, sums);
  return hn::GetLane(sums);
}

using Doubles = hn::ScalableTag<double>;

/// The state of `Spread` in each lane.
struct Spreads {
  hn::Vec<Doubles> mean, squares;
};

/// `Spread::combine` for neighbors of `count` values each, of which the later has half the say.
HWY_INLINE Spreads merge_neighbors(const Spreads& low, const Spreads& high, int count) {
  const Doubles d;
  const auto earlier = every_second<false>(d, low.mean, high.mean);
  const auto gap = every_second<true>(d, low.mean, high.mean) - earlier;
  auto squares = hn::Zero(d);
  if (count > 1)
    squares =
        every_second<false>(d, low.squares, high.squares) + every_second<true>(d, low.squares, high.squares);
  return {fused(d, gap, hn::Set(d, 0.5), earlier), fused(d, gap * hn::Set(d, count * 0.5), gap, squares)};
}

template <int Vectors>
HWY_INLINE Spreads spreads_of(const std::byte* floats) {
  if constexpr (Vectors == 1) {
    return {load_as<float>(Doubles{}, floats, 0), hn::Zero(Doubles{})};
  } else {
    const Spreads low = spreads_of<Vectors / 2>(floats);
    return merge_neighbors(
        low, spreads_of<Vectors / 2>(floats + Vectors / 2 * width_of<Doubles> * sizeof(float)), Vectors / 2);
  }
}

MeanAndSquares spread(const std::byte* floats, int count) {
  constexpr int width = width_of<Doubles>;
  Spreads parts[strip_length / shortest_subtree]{};
  int left = 0, each = shortest_subtree / width;
  do {
    parts[left] = spreads_of<shortest_subtree / width>(floats + left * shortest_subtree * sizeof(float));
  } while (++left * shortest_subtree < count);
  for (; left > 1; left /= 2, each *= 2)
    for (int i = 0; i < left / 2; ++i) parts[i] = merge_neighbors(parts[2 * i], parts[2 * i + 1], each);
  Spreads whole = parts[0];
  for (; each < count; each *= 2) whole = merge_neighbors(whole, whole, each);
  // The mean is not finite just if some value is not.
  const double mean = hn::GetLane(whole.mean);
  return {mean, hn::GetLane(whole.squares) + mean * 0};
}

template <class T>
void add_moments_of(const std::byte* values, int count, LaneSums& to) {
#if ISOGRID_FUSED_VECTORS
  const Words d;
  const hn::Repartition<std::uint16_t, Words> halves;
  // Three vectors are a multiple of any number of channels too.
  hn::Vec<Words> sums[3], low[3], high[3];
  HWY_UNROLL(3)
  for (int k = 0; k < 3; ++k) sums[k] = low[k] = high[k] = hn::Zero(d);
  // Zeros fill out the last vectors, and add nothing.
  const int whole = count - count % (3 * lanes);
  std::byte last[3 * lanes * sizeof(T)]{};
  std::memcpy(last, values + whole * sizeof(T), (count - whole) * sizeof(T));
  for (int i = 0; i < count; i += 3 * lanes) {
    const std::byte* const from = i < whole ? values + i * sizeof(T) : last;
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
      const auto wide = load_as<T>(d, from, k * lanes);
      const auto narrow = hn::BitCast(halves, wide);
      sums[k] += wide;
      low[k] += hn::BitCast(d, narrow * narrow);
      if constexpr (sizeof(T) == 2) high[k] += hn::BitCast(d, hn::MulHigh(narrow, narrow));
    }
  }
  const auto add = [&](hn::Vec<Words> more, std::uint32_t* kept)
                       HWY_ATTR { hn::Store(hn::Load(d, kept) + more, d, kept); };
  HWY_UNROLL(3)
  for (int k = 0; k < 3; ++k) {
    add(sums[k], to.sums + k * lanes);
    add(low[k], to.low_squares + k * lanes);
    add(high[k], to.high_squares + k * lanes);
  }
#else
  for (int i = 0, place = 0; i < count; ++i, place = place + 1 < LaneSums::period ? place + 1 : 0) {
    const std::uint32_t value = load<T>(values + i * sizeof(T));
    to.sums[place] += value;
    to.low_squares[place] += value * value & 0xffff;
    to.high_squares[place] += value * value >> 16;
  }
#endif
}

void add_moments(const std::byte* values, int channel_bytes, int count, LaneSums& sums) {
  (channel_bytes == 1 ? add_moments_of<std::uint8_t> : add_moments_of<std::uint16_t>)(values, count, sums);
}

template <class T>
std::uint64_t scan_of(const std::byte* values, int count, T before, bool inclusive, std::byte* sums) {
  constexpr hn::ScalableTag<T> d;
  constexpr hn::RebindToSigned<decltype(d)> di;
  constexpr int lanes = hn::MaxLanes(d);
  const auto last = hn::IndicesFromVec(d, hn::Set(di, lanes - 1));
  auto carry = hn::Set(d, before);
  Index i = 0;
  for (; i + lanes <= count; i += lanes) {
    __builtin_prefetch(values + i * sizeof(T) + 4096);
    const auto own = hn::LoadU(d, reinterpret_cast<const T*>(values) + i);
    auto through = own;
#pragma GCC unroll 4
    for (int distance = 1; distance < lanes; distance *= 2) {
      const auto earlier =
          hn::IndicesFromVec(d, hn::And(hn::Iota(di, lanes - distance), hn::Set(di, lanes - 1)));
      through += hn::IfThenZeroElse(hn::FirstN(d, distance), hn::TableLookupLanes(through, earlier));
    }
    hn::StoreU(carry + (inclusive ? through : through - own), d, reinterpret_cast<T*>(sums) + i);
    carry += hn::TableLookupLanes(through, last);
  }
  for (before = hn::GetLane(carry); i < count; ++i) {
    const T own = load<T>(values + i * sizeof(T));
    store(sums + i * sizeof(T), T{before + (inclusive ? own : 0)});
    before += own;
  }
  return before;
}

std::uint64_t scan(const std::byte* values, int channel_bytes, int count, std::uint64_t before,
                   bool inclusive, std::byte* sums) {
  return channel_bytes == 4 ? scan_of(values, count, static_cast<std::uint32_t>(before), inclusive, sums)
                            : scan_of(values, count, before, inclusive, sums);
}

constexpr SumRoutines routines{
    .sum = sum<>,
    .spread = spread,
    .add_moments = add_moments,
    .scan = scan,
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::SumRoutines& isogrid::detail::sum_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
