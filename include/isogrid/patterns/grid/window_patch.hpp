#pragma once

#include "isogrid/steps/stencils/rank_filters_definition.hpp"

// The values of a window function on a patch: one run of each of a few rows. The windows of a patch share
// their loads and what they can of their work.
namespace isogrid::detail {

/// A run as a thread loads it. Small integers stay in their words, since several can be handled at once.
template <class T>
using RawRun =
    std::conditional_t<SmallUnsigned<ChannelOf<T>>, Run<std::uint32_t, sizeof(T)>, Run<T, tile_run>>;

/// Number `i` of the channels of all its pixels: as it is, or as a float.
template <class T, bool AsFloat>
ISOGRID_HD ISOGRID_INLINE auto channel_in(const RawRun<T>& run, int i) {
  using Channel = ChannelOf<T>;
  if constexpr (!SmallUnsigned<Channel>) {
    const Channel& own = channel(run[i / channels_of<T>], i % channels_of<T>);
    return static_cast<std::conditional_t<AsFloat, float, Channel>>(own);
  } else if constexpr (AsFloat) {
    return biased_in<Channel>(run, i) - integer_bias;
  } else {
    return static_cast<Channel>(run[i * sizeof(Channel) / 4] >> i * sizeof(Channel) % 4 * 8);
  }
}

template <class T, bool AsFloat>
ISOGRID_HD ISOGRID_INLINE auto pixel_in(const RawRun<T>& run, int i) {
  if constexpr (!AsFloat && !SmallUnsigned<ChannelOf<T>>)
    return run[i];
  else
    return make_pixel<WithChannel<T, decltype(channel_in<T, AsFloat>(run, 0))>>(
        [&](int c) { return channel_in<T, AsFloat>(run, i * channels_of<T> + c); });
}

/// Two integers of 16 bits, which an H100 compares in one instruction. A byte stands in the upper half of
/// its integer, whose lower half then makes no difference.
struct Halves {
  std::uint32_t word;
};

template <class Pick>
  requires std::same_as<Pick, Min> || std::same_as<Pick, Max>
ISOGRID_HD ISOGRID_INLINE Halves combine([[maybe_unused]] const Pick& pick, const Halves& a,
                                         const Halves& b) {
#ifdef __CUDA_ARCH__
  return Halves{std::same_as<Pick, Min> ? __vminu2(a.word, b.word) : __vmaxu2(a.word, b.word)};
#else
  return Halves{pick(a.word >> 16, b.word >> 16) << 16 | pick(a.word & 0xffff, b.word & 0xffff)};
#endif
}

/// What is left without the two extremes, each of which takes an H100 a single instruction.
ISOGRID_HD ISOGRID_INLINE Halves middle_of(const Halves& a, const Halves& b, const Halves& c) {
  return Halves{a.word ^ b.word ^ c.word ^ least_of(a, b, c).word ^ largest_of(a, b, c).word};
}

/// `run_at(down, i)` gives run `i` of that row, both counted from the corner of the first window.
template <class T, class F, int Rows, int Cols, int PatchRows, class RunAt>
class WindowPatch {
  using Channel = ChannelOf<T>;
  using Value = ResultOf<F, Window<T, Rows, Cols>>;
  using Patch = Run<Run<Value, tile_run>, PatchRows>;
  static constexpr StepTraits traits = traits_of<F>;
  static constexpr int channels = channels_of<T>, words = sizeof(T),
                       runs = divide_up(tile_run + Cols - 1, tile_run);
  static constexpr bool in_floats = traits.works_in_floats;
  static constexpr bool ranks_in_halves =
      traits.role == Role::rank && SmallUnsigned<Channel> && PatchRows % 2 == 0;

 public:
  const F& function;
  Index top, left;
  const RunAt& run_at;

  ISOGRID_HD ISOGRID_INLINE Patch values() const {
    if constexpr (ranks_in_halves && Cols == 1)
      return ranks_down();
    else if constexpr (ranks_in_halves)
      return ranks_of_row_pairs();
    else if constexpr (traits.role == Role::sliding && Cols == 1 && sizeof(Channel) == 1)
      return sums_of_bytes_down();
    else if constexpr (traits.built_in && Cols == 1)
      return slid_down();
    else
      return of_rows<PatchRows>([&](int down, int i) { return run_at(down, i); },
                                [](const RawRun<T>& run, int i) { return pixel_in<T, in_floats>(run, i); });
  }

 private:
  /// `pixel_of(loaded_at(down, i), place)` gives the pixels.
  template <int Height, class LoadedAt, class PixelOf>
  ISOGRID_HD ISOGRID_INLINE auto of_rows(const LoadedAt& loaded_at, const PixelOf& pixel_of) const {
    const auto loaded =
        make_run<(Height + Rows - 1) * runs>([&](int i) { return loaded_at(i / runs, i % runs); });
    const auto at = [&](int y, int x) { return pixel_of(loaded[y * runs + x / tile_run], x % tile_run); };
    return make_run<Height>([&](int y) {
      if constexpr (traits.built_in && Rows == 1)
        return function.template slide<tile_run, Cols>([&](int x) { return at(y, x); });
      else
        return make_run<tile_run>([&](int x) {
          return call_at(function, make_window<decltype(at(0, 0)), Rows, Cols>([&](int down, int right) {
                           return at(y + down, x + right);
                         }),
                         top + y, left + x);
        });
    });
  }

  /// Down the columns, a whole run is one pixel of many channels.
  ISOGRID_HD ISOGRID_INLINE Patch slid_down() const {
    const auto rows = function.template slide<PatchRows, Rows>([&](int down) {
      const RawRun<T> run = run_at(down, 0);
      return make_pixel<Vec<decltype(channel_in<T, in_floats>(run, 0)), tile_run * channels>>(
          [&](int i) { return channel_in<T, in_floats>(run, i); });
    });
    return bit_cast<Patch>(rows);
  }

  ISOGRID_HD ISOGRID_INLINE Patch ranks_down() const {
    constexpr int per_word = 2 / sizeof(Channel);
    const auto rows = function.template slide<PatchRows, Rows>([&](int down) {
      const RawRun<T> run = run_at(down, 0);
      return make_pixel<Vec<Halves, words * per_word>>(
          [&](int i) { return Halves{run[i / per_word] << 8 * (i % per_word)}; });
    });
    return bit_cast<Patch>(make_run<PatchRows * words>([&](int i) {
      const Halves* const own = &rows[i / words][i % words * per_word];
      return per_word == 1 ? own[0].word : permute_bytes(own[per_word - 1].word, own[0].word, 0x7351);
    }));
  }

  /// The even bytes of a word are summed in one word, and the odd ones in another.
  ISOGRID_HD ISOGRID_INLINE Patch sums_of_bytes_down() const {
    using Sums = Vec<std::uint32_t, 2 * words>;
    const auto rows = sliding_fold<PatchRows, Rows>(
        [&](int down) {
          const RawRun<T> run = run_at(down, 0);
          return make_pixel<Sums>(
              [&](int i) { return permute_bytes(run[i / 2], 0, i % 2 == 0 ? 0x4240 : 0x4341); });
        },
        [](const Sums& earlier, const Sums& later) { return earlier + later; });
    return bit_cast<Patch>(make_run<PatchRows * 2 * words>([&](int i) {
      const std::uint32_t* const own = &rows[i / (2 * words)][i % (2 * words) / 2 * 2];
      return permute_bytes(own[0], own[1], i % 2 == 0 ? 0x5410 : 0x7632);
    }));
  }

  /// The upper half of the patch is in one integer of each pair, and the lower half in the other.
  ISOGRID_HD ISOGRID_INLINE Patch ranks_of_row_pairs() const {
    constexpr int half = PatchRows / 2, bytes = sizeof(Channel);
    const auto rows = of_rows<half>(
        [&](int down, int i) { return Run<RawRun<T>, 2>{run_at(down, i), run_at(down + half, i)}; },
        [](const Run<RawRun<T>, 2>& pair, int i) {
          return make_pixel<Vec<Halves, channels>>([&](int c) {
            const int byte = (i * channels + c) * bytes;
            const unsigned picks = (bytes == 1 ? 0x4400 : 0x5410) + byte % 4 * 0x1111;
            return Halves{permute_bytes(pair[0][byte / 4], pair[1][byte / 4], picks)};
          });
        });
    return bit_cast<Patch>(make_run<PatchRows * words>([&](int i) {
      const int y = i / words, first = i % words * 4 / bytes;
      const auto word = [&](int k) {
        return rows[y % half][(first + k) / channels][(first + k) % channels].word;
      };
      if constexpr (bytes == 1)
        return permute_bytes(permute_bytes(word(0), word(1), 0x7351), permute_bytes(word(2), word(3), 0x7351),
                             y < half ? 0x5410 : 0x7632);
      else
        return permute_bytes(word(0), word(1), y < half ? 0x5410 : 0x7632);
    }));
  }
};

template <class T, int Rows, int Cols, int PatchRows, class F, class RunAt>
ISOGRID_HD ISOGRID_INLINE auto window_patch(const F& function, Index top, Index left, const RunAt& run_at) {
  return WindowPatch<T, F, Rows, Cols, PatchRows, RunAt>{function, top, left, run_at}.values();
}

}  // namespace isogrid::detail
