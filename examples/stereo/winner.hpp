#pragma once

#include "stereo/settings.hpp"
#include "stereo/team.hpp"

namespace examples::stereo {

/// The finished costs of one pixel, in shared memory. A team fills many of these; then each thread takes one,
/// so picking winners needs no talk between threads.
template <class Team>
class alignas(Team::threads == 1 ? 64 : 16) PixelCosts {
  using Word = typename Team::Word;

 public:
  ISOGRID_HD ISOGRID_INLINE Word* words() { return words_; }

  /// Winner takes all, the uniqueness test, and a parabola through the winner and its neighbours.
  ISOGRID_HD ISOGRID_INLINE float disparity(int col, int uniqueness_percent) const {
    Word group_lows[groups];
    ISOGRID_UNROLL
    for (int g = 0; g < groups; ++g) group_lows[g] = lowest<group_size>(Group{*this, g}.words);
    const int best = Team::lowest_half(lowest<groups>(group_lows));

    // The winner is unique if all that come close to it are its neighbours. Of equals, the last slot wins.
    const int close = best + static_cast<int>(best * uniqueness_percent / 100U);
    const int first = outermost<End::first>(group_lows, close),
              last = outermost<End::last>(group_lows, close);
    const int winner = at(last) == best ? last : last - 1;
    const int whole = slots - 1 - winner;
    if (at(winner) != best || first < winner - 1 || whole > col) return no_match;
    if (winner == 0 || whole == 0) return static_cast<float>(whole);

    const int below = at(winner + 1), above = at(winner - 1);
    return static_cast<float>(whole) +
           static_cast<float>(below - above) / static_cast<float>(2 * (below + above - 2 * best));
  }

 private:
  /// A GPU's thread searches the groups' lowest costs, and then one group. With SIMD one level is quicker.
  static constexpr int group_size = Team::threads == 1 ? 1 : 8, groups = Team::words / group_size;

  enum class End { first, last };

  struct Group {
    Word words[group_size];

    ISOGRID_HD ISOGRID_INLINE Group(const PixelCosts& costs, int group) {
      ISOGRID_UNROLL
      for (int w = 0; w < group_size; ++w)
        words[w] = Team::template load<4>(costs.words_ + group * group_size, w);
    }
  };

  ISOGRID_HD ISOGRID_INLINE int at(unsigned slot) const {
    return static_cast<std::uint16_t>(words_[slot % Team::words] >> (slot / Team::words * 16));
  }

  template <int count>
  ISOGRID_HD ISOGRID_INLINE static Word lowest(const Word* words) {
    Word low = Team::all(0xFFFF);
    ISOGRID_UNROLL
    for (int w = 0; w < count; ++w) low = Team::min(low, words[w]);
    return low;
  }

  /// The first or last of the costs in `count` words, lower halves before upper, that `bias` leaves below
  /// 2^15.
  template <End end, int count>
  ISOGRID_HD ISOGRID_INLINE static unsigned search(const Word* words, Word bias) {
    constexpr int flip = end == End::first ? 0 : Team::halves * count - 1;
    Word nearest = Team::all(0xFFFF);
    auto place = static_cast<Word>(count << 16);
    ISOGRID_UNROLL
    for (int w = 0; w < count; ++w, place += Team::all(1)) {
      const Word too_high = (words[w] + bias) & Team::all(0x8000);
      nearest = Team::min(nearest, too_high | (place ^ Team::all(flip)));
    }
    return Team::lowest_half(nearest) ^ flip;
  }

  /// The first or last slot whose cost is at most `limit`.
  template <End end>
  ISOGRID_HD ISOGRID_INLINE int outermost(const Word* group_lows, int limit) const {
    const Word bias = Team::all(0x7FFF - limit);
    const unsigned group = search<end, groups>(group_lows, bias);
    if constexpr (group_size == 1) return static_cast<int>(group);
    const unsigned within =
        search<end, group_size>(Group{*this, static_cast<int>(group % groups)}.words, bias);
    return static_cast<int>(group * group_size + within % group_size);
  }

  /// The padding puts the threads of a warp in different banks.
  Word words_[Team::words + (Team::threads == 1 ? 0 : 4)];
};

}  // namespace examples::stereo
