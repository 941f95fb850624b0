// The texture unit for all the lanes of a gang at once. It gives the bits of sampling.cpp, and leaves to it
// the widest textures, and blends that are not finite: the bits of a NaN depend on the order of operands.
// Highway includes this file again for each instruction set.

#include "runtime/vector_sampling.hpp"

#include <array>
#include <cstdint>

#include "cpu/simd/simd.hpp"
#include "runtime/texel_format.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/vector_sampling.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

using cc::FetchRows;
using cc::runtime::TexelFormat;
using cc::runtime::Texture;
using cc::runtime::unit_weight;

using Int = hn::Vec<Ints>;
using Float = hn::Vec<Floats>;
using Flags = hn::Mask<Ints>;
using Doubles = hn::ScalableTag<double>;
using Double = hn::Vec<Doubles>;

/// With a longer side, a normalized coordinate times the size would overflow a lane.
constexpr std::size_t longest_side = 1 << 16;

constexpr int prefetch_lead = 128;  ///< In bytes.

HWY_INLINE Int ints(int value) { return hn::Set(Ints{}, value); }
HWY_INLINE Float floats(float value) { return hn::Set(Floats{}, value); }
HWY_INLINE Double doubles(double value) { return hn::Set(Doubles{}, value); }
HWY_INLINE Int bits_of(Float value) { return hn::BitCast(Ints{}, value); }
HWY_INLINE Float float_of(Int bits) { return hn::BitCast(Floats{}, bits); }
HWY_INLINE Int floor_of(Float value) { return hn::ConvertTo(Ints{}, hn::Floor(value)); }
HWY_INLINE bool none(Flags flags) { return hn::AllFalse(Ints{}, flags); }
HWY_INLINE Flags is_nan(Int bits) { return hn::Gt(hn::And(bits, ints(0x7fffffff)), ints(0x7f800000)); }

/// One weight's share of another.
HWY_INLINE Int part_of(Int one, Int other) { return hn::ShiftRight<8>(one * other + ints(unit_weight / 2)); }

/// Where each lane's texel lies. The offset is inside the texture, even if the border stands for the texel.
struct Tap {
  Int offset;
  Flags is_border;
};

HWY_INLINE Tap texel_at(Int offset) { return {offset, hn::FirstN(Ints{}, 0)}; }

HWY_INLINE Tap operator+(const Tap& one, const Tap& other) {
  return {one.offset + other.offset, hn::Or(one.is_border, other.is_border)};
}

/// The two texels around a coordinate, and the weight of the second.
struct Pair {
  Tap first, second;
  Int weight;
};

HWY_INLINE Pair only(const Tap& tap) { return {tap, tap, ints(0)}; }

class Axis {
 public:
  HWY_INLINE Axis(const cudaTextureDesc& sampling, int number, std::size_t size, std::size_t stride)
      : size_{static_cast<int>(size)},
        stride_{static_cast<int>(stride)},
        is_normalized_{sampling.normalizedCoords != 0},
        mode_{is_normalized_ || sampling.addressMode[number] == cudaAddressModeBorder
                  ? sampling.addressMode[number]
                  : cudaAddressModeClamp} {}

  template <bool Linear>
  HWY_INLINE Pair taps(Int coordinate) const {
    if (size_ == 0) return only(texel_at(ints(0)));
    const Int place = place_of(float_of(hn::IfThenZeroElse(is_nan(coordinate), coordinate)));
    if constexpr (!Linear) return only(fold(hn::ShiftRight<9>(place)));
    const Int fixed = hn::ShiftRight<1>(place + ints(1 - unit_weight));
    const Int index = hn::ShiftRight<8>(fixed);
    Int weight = hn::And(fixed, ints(unit_weight - 1));
    if (mode_ == cudaAddressModeClamp)
      weight = hn::IfThenElseZero(hn::And(hn::Gt(index, ints(-1)), hn::Lt(index, ints(size_ - 1))), weight);
    return {fold(index), fold(index + ints(1)), weight};
  }

 private:
  HWY_INLINE bool repeats() const { return mode_ != cudaAddressModeClamp && mode_ != cudaAddressModeBorder; }

  /// In 512ths of a texel, rounded down. A far coordinate moves to a near one that reads the same.
  HWY_INLINE Int place_of(Float coordinate) const {
    if (!is_normalized_)
      return floor_of(hn::Clamp(coordinate, floats(-1), floats(static_cast<float>(size_ + 1))) * floats(512));

    const int bits = cc::runtime::fraction_bits(size_);
    const Float steps = floats(static_cast<float>(1 << bits));
    Int fixed;
    if (repeats()) {
      const Float finite = hn::Clamp(coordinate, floats(-0x1p24f), floats(0x1p24f));
      const Float within = finite - hn::Trunc(finite * floats(0.5f)) * floats(2);
      fixed = hn::And(floor_of(within * steps), ints(((mode_ == cudaAddressModeWrap ? 1 : 2) << bits) - 1));
    } else {
      fixed = floor_of(hn::Clamp(coordinate, floats(-1), floats(2)) * steps);
    }
    // The product with the size needs over 32 bits, so it is made in two parts.
    const int low_bits = bits - 9;
    const Int low = hn::And(fixed, ints((1 << low_bits) - 1)), high = hn::ShiftRightSame(fixed, low_bits);
    return high * ints(size_) + hn::ShiftRightSame(low * ints(size_), low_bits);
  }

  /// Where the texture repeats, the index is at most one texel outside the first period.
  HWY_INLINE Tap fold(Int index) const {
    const Int last = ints(size_ - 1);
    Int inside;
    if (!repeats())
      inside = hn::Clamp(index, ints(0), last);
    else if (mode_ == cudaAddressModeWrap)
      inside = hn::IfThenElse(hn::Lt(index, ints(0)), last, hn::IfThenZeroElse(hn::Gt(index, last), index));
    else
      inside = hn::Max(hn::Min(index, ints(2 * size_ - 1) - index), ints(0));
    const Int offset = inside * ints(stride_);
    return mode_ == cudaAddressModeBorder ? Tap{offset, hn::Ne(inside, index)} : texel_at(offset);
  }

  int size_, stride_;
  bool is_normalized_;
  cudaTextureAddressMode mode_;
};

/// As many columns of a fetch's rows as one vector has lanes.
class Columns {
 public:
  HWY_INLINE Columns(const FetchRows& arguments, FetchRows& results, int first, unsigned mask)
      : arguments_{arguments},
        results_{results},
        first_{first},
        active_{hn::TestBit(ints(static_cast<int>(mask >> first)), hn::Shl(ints(1), hn::Iota(Ints{}, 0)))} {}

  HWY_INLINE Flags active() const { return active_; }
  HWY_INLINE Int argument(int row) const { return hn::Load(Ints{}, &arguments_.rows[row][first_]); }
  HWY_INLINE std::int32_t* result(int channel) const { return &results_.rows[channel][first_]; }
  HWY_INLINE void give(int channel, Int word) const { hn::Store(word, Ints{}, result(channel)); }

 private:
  const FetchRows& arguments_;
  FetchRows& results_;
  int first_;
  Flags active_;
};

/// Reads and converts the texels of one texture. Its fetches return false if they would compute a NaN or
/// blend an infinity, and their results are then of no use.
class Reader {
 public:
  HWY_INLINE Reader(const Texture& texture, const Columns& columns)
      : format_{texture}, texels_{texture.texels}, columns_{columns} {}

  /// `as_blend` is for floats of 32 bits, and gives what a filter makes of one texel with all the weight.
  HWY_INLINE bool point(const Tap& tap, bool as_blend = false) const {
    bool is_exact = true;
    clear_results();
    for_each_channel(tap.offset, [&](int channel, Int stored) HWY_ATTR {
      Int word = word_of(stored);
      if (!none(tap.is_border))
        word = hn::IfThenElse(tap.is_border, ints(static_cast<int>(format_.border_word(channel))), word);
      if (as_blend || (format_.is_float() && format_.bits() == 16))
        is_exact = is_exact && none(hn::And(columns_.active(), is_nan(word)));
      // A sum starts at +0, so it is never -0.
      columns_.give(channel, as_blend ? bits_of(float_of(word) + floats(0)) : word);
    });
    return is_exact;
  }

  HWY_INLINE bool linear(const Pair& x, const Pair& y, const Pair& z) const {
    if (format_.bits() == 32 && !weighs(hn::Or(hn::Or(x.weight, y.weight), z.weight)))
      return point(x.first + y.first + z.first, true);

    Sums sums;
    for (int channel = 0; channel < format_.channels(); ++channel) sums[channel].fill(0);
    add_slice(x, y, z.first, ints(unit_weight) - z.weight, sums);
    if (weighs(z.weight)) add_slice(x, y, z.second, z.weight, sums);

    clear_results();
    for (int channel = 0; channel < format_.channels(); ++channel) {
      for (int first = 0; first < lanes; first += double_lanes) {
        const Double sum = hn::LoadU(Doubles{}, &sums[channel][first]);
        // Highway's portable code would narrow an infinity to the highest float.
        if (!hn::AllTrue(Doubles{}, hn::Lt(hn::Abs(sum), doubles(0x1p127 * unit_weight)))) return false;
        const hn::Rebind<std::int32_t, Doubles> words;
        const auto blend = hn::DemoteTo(Narrow{}, blend_of(sum * doubles(1.0 / unit_weight)));
        hn::Store(hn::BitCast(words, blend), words, columns_.result(channel) + first);
      }
    }
    return true;
  }

 private:
  using Sums = std::array<std::array<double, lanes>, 4>;
  using Narrow = hn::Rebind<float, Doubles>;
  static constexpr int double_lanes = hn::MaxLanes(Doubles{});

  HWY_INLINE bool weighs(Int weight) const {
    return !none(hn::And(columns_.active(), hn::Ne(weight, ints(0))));
  }

  HWY_INLINE void clear_results() const {
    for (int channel = 1; channel < 4; ++channel) columns_.give(channel, ints(0));
  }

  HWY_INLINE void add_slice(const Pair& x, const Pair& y, const Tap& slice, Int weight, Sums& sums) const {
    const Int right = part_of(weight, x.weight), left = weight - right;
    const Int first = part_of(left, ints(unit_weight) - y.weight), last = part_of(right, y.weight);
    const Tap upper = y.first + slice, lower = y.second + slice;
    add(x.first + upper, first, sums);
    add(x.second + upper, right - last, sums);
    add(x.first + lower, left - first, sums);
    add(x.second + lower, last, sums);
  }

  /// A texel without weight adds nothing, even if it is infinite.
  HWY_INLINE void add(const Tap& tap, Int weight, Sums& sums) const {
    const Flags counts = hn::And(columns_.active(), hn::Ne(weight, ints(0)));
    if (none(counts)) return;
    const bool has_border = !none(tap.is_border);
    if (has_border) weight = hn::IfThenElse(tap.is_border, weight * ints(format_.border_scale()), weight);
    HWY_ALIGN std::array<float, lanes> weights, values;
    hn::Store(hn::ConvertTo(Floats{}, weight), Floats{}, weights.data());
    for_each_channel(tap.offset, [&](int channel, Int stored) HWY_ATTR {
      Int value = bits_of(value_of(stored));
      if (has_border) value = hn::IfThenElse(tap.is_border, bits_of(floats(format_.border(channel))), value);
      hn::Store(float_of(hn::IfThenElseZero(counts, value)), Floats{}, values.data());
      for (int first = 0; first < lanes; first += double_lanes) {
        const Double term = hn::PromoteTo(Doubles{}, hn::Load(Narrow{}, &weights[first])) *
                            hn::PromoteTo(Doubles{}, hn::Load(Narrow{}, &values[first]));
        double* const sum = &sums[channel][first];
        hn::StoreU(hn::LoadU(Doubles{}, sum) + term, Doubles{}, sum);
      }
    });
  }

  /// Gives `use` each channel's number and its stored bits, which are extended as an integer's are.
  template <class Use>
  HWY_INLINE void for_each_channel(Int offset, Use use) const {
    const int bits = format_.bits();
    // A program may declare more texels than it has allocated, so an idle lane reads the first.
    offset = hn::IfThenElseZero(columns_.active(), offset);
    Int word = ints(0);
    for (int channel = 0; channel < format_.channels(); ++channel) {
      const int shift = channel * bits % 32;
      if (shift == 0) word = words_at(offset + ints(channel * bits / 8));
      use(channel, bits == 32 ? word : extend(hn::ShiftLeftSame(word, 32 - bits - shift)));
    }
  }

  /// Of a channel in the highest bits.
  HWY_INLINE Int extend(Int word) const {
    const int shift = 32 - format_.bits();
    if (format_.is_signed()) return hn::ShiftRightSame(word, shift);
    return hn::BitCast(Ints{}, hn::ShiftRightSame(hn::BitCast(Words{}, word), shift));
  }

  /// A texel that is shorter than a word comes in the lowest bits.
  HWY_INLINE Int words_at(Int offset) const {
    const int bytes = format_.bytes(), first = hn::GetLane(offset);
    // Neighboring threads most often read neighboring texels, and a load is much faster than a gather.
    if (bytes <= 4 && hn::AllTrue(Ints{}, hn::Eq(offset, ints(first) + hn::Iota(Ints{}, 0) * ints(bytes)))) {
      const std::byte* const run = texels_.data + first;
      // Blocks read down a few columns, which the processor does not foresee. The next ones read to the
      // right.
      __builtin_prefetch(run + prefetch_lead);
      if (bytes == 4) return hn::LoadU(Ints{}, reinterpret_cast<const std::int32_t*>(run));
      return bytes == 2 ? load_short_run<std::uint16_t>(run) : load_short_run<std::uint8_t>(run);
    }
    const auto* const data = reinterpret_cast<const std::int32_t*>(texels_.data);
    if (bytes >= 4) return hn::GatherOffset(Ints{}, data, offset);
    const Int start = hn::Min(offset, ints(static_cast<int>(texels_.span()) - 4));
    return hn::Shr(hn::GatherOffset(Ints{}, data, start), hn::ShiftLeft<3>(offset - start));
  }

  template <class T>
  static HWY_INLINE Int load_short_run(const std::byte* run) {
    return hn::PromoteTo(Ints{}, hn::LoadU(hn::Rebind<T, Ints>{}, reinterpret_cast<const T*>(run)));
  }

  static HWY_INLINE Float from_half(Int half) {
    const Int magnitude = hn::And(half, ints(0x7fff)), rebias = ints((127 - 15) << 23);
    const Int subnormal = bits_of(hn::ConvertTo(Floats{}, magnitude) * floats(0x1p-24f));
    const Int normal =
        hn::ShiftLeft<13>(magnitude) + rebias + hn::IfThenElseZero(hn::Gt(magnitude, ints(0x7bff)), rebias);
    return float_of(hn::Or(hn::IfThenElse(hn::Lt(magnitude, ints(0x400)), subnormal, normal),
                           hn::ShiftLeft<16>(half - magnitude)));
  }

  /// Not for integers of 32 bits, which are only ever copied.
  HWY_INLINE Float value_of(Int stored) const {
    if (!format_.is_float()) return hn::ConvertTo(Floats{}, stored);
    return format_.bits() == 32 ? float_of(stored) : from_half(stored);
  }

  HWY_INLINE Int word_of(Int stored) const {
    if (!format_.is_scaled()) return format_.is_float() ? bits_of(value_of(stored)) : stored;
    const Float full_scale = floats(static_cast<float>(format_.full_scale(format_.bits())));
    return bits_of(hn::Max(floats(-1), value_of(stored) / full_scale));
  }

  /// Floats keep the precision of their texels, and integers come out with 16 bits.
  HWY_INLINE Double blend_of(Double mean) const {
    if (format_.is_float()) {
      const hn::RebindToUnsigned<Doubles> longs;
      const std::uint64_t half = std::uint64_t{1} << (52 - format_.precision());
      return hn::BitCast(Doubles{}, hn::And(hn::BitCast(longs, mean) + hn::Set(longs, half),
                                            hn::Set(longs, ~(2 * half - 1))));
    }
    Double wide = format_.bits() == 16 ? mean : mean * doubles(257);
    if (format_.bits() == 8 && format_.is_signed())
      wide = mean * doubles(unit_weight) + hn::Floor(mean * doubles(16)) * doubles(257.0 / 2048);
    return hn::Max(doubles(-1), hn::Floor(wide + doubles(0.5)) / doubles(format_.full_scale(16)));
  }

  TexelFormat format_;
  const cudaArray& texels_;
  const Columns& columns_;
};

HWY_INLINE Pair layer_of(Int layer, std::size_t count, std::size_t stride) {
  const auto inside =
      hn::Min(hn::BitCast(Words{}, layer), hn::Set(Words{}, static_cast<std::uint32_t>(count - 1)));
  return only(texel_at(hn::BitCast(Ints{}, inside) * ints(static_cast<int>(stride))));
}

template <bool Linear>
HWY_INLINE bool sample_lanes(const Texture& texture, const Columns& columns) {
  const cudaArray& texels = texture.texels;
  const auto [width, height, depth] = texels.extent;
  const bool layered = (texels.flags & cudaArrayLayered) != 0;
  const std::size_t slice_bytes = texels.rows() * texels.pitch;
  const Pair x = Axis{texture.sampling, 0, width, texels.texel_bytes()}.taps<Linear>(columns.argument(0));
  const Pair y = Axis{texture.sampling, 1, layered ? height : texels.rows(), texels.pitch}.taps<Linear>(
      columns.argument(1));
  const Pair z = layered ? layer_of(columns.argument(3), depth, slice_bytes)
                         : Axis{texture.sampling, 2, depth, slice_bytes}.taps<Linear>(columns.argument(2));
  const Reader reader{texture, columns};
  return Linear ? reader.linear(x, y, z) : reader.point(x.first + y.first + z.first);
}

HWY_INLINE bool index_lanes(const Texture& texture, const Columns& columns) {
  const Int index = columns.argument(0);
  const Flags is_outside =
      hn::Or(hn::Lt(index, ints(0)), hn::Gt(index, ints(static_cast<int>(texture.texels.extent.width) - 1)));
  const Int offset =
      hn::IfThenZeroElse(is_outside, index) * ints(static_cast<int>(texture.texels.texel_bytes()));
  const bool is_exact = Reader{texture, columns}.point(texel_at(offset));
  if (none(is_outside)) return is_exact;
  for (int channel = 0; channel < 4; ++channel)
    columns.give(channel, hn::IfThenZeroElse(is_outside, hn::Load(Ints{}, columns.result(channel))));
  return is_exact;
}

template <bool (*Fetch)(const Texture&, const Columns&)>
HWY_FLATTEN HWY_NOINLINE bool for_each_vector(const Texture& texture, const FetchRows& arguments,
                                              FetchRows& results, unsigned mask) {
  for (int first = 0; first < FetchRows::lanes; first += lanes)
    if ((mask >> first & ((1U << lanes) - 1)) != 0 && !Fetch(texture, {arguments, results, first, mask}))
      return false;
  return true;
}

bool sample_at(const Texture& texture, const FetchRows& arguments, FetchRows& results, unsigned mask) {
  if (texture.texels.extent.width > longest_side) return false;
  return texture.filters() ? for_each_vector<sample_lanes<true>>(texture, arguments, results, mask)
                           : for_each_vector<sample_lanes<false>>(texture, arguments, results, mask);
}

constexpr cc::VectorFetches fetches{.at = sample_at, .index = for_each_vector<index_lanes>};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::cc::VectorFetches& isogrid::cc::vector_fetches(InstructionSet set) {
  using namespace detail;
  return ISOGRID_FOR_INSTRUCTION_SET(set, fetches);
}
#endif
