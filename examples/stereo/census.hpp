#pragma once

#include "stereo/pixels.hpp"

// A pixel's census has a bit for each other pixel of the 7 x 7 around it: whether that one is darker. The
// cost of a match is the number of bits that differ. The 48 bits lie in three planes, each a row of its own.
namespace examples::stereo {

constexpr int census_side = 7, census_margin = census_side / 2, census_planes = 3;

/// The censuses of both pictures, laid out for a team: left(row, col) and right(row, col + w) are what word w
/// of that pixel compares. What is never stored must be zero.
template <class Team>
struct Censuses {
  using Word = typename Team::Word;

  ig::View<Word, 2> left, right;

  ISOGRID_HD ISOGRID_INLINE void store(int row, int col, std::uint16_t in_left,
                                       std::uint16_t in_right) const {
    left(row, col) = Team::all(in_left);
    for (int half = 0; half < Team::halves; ++half)
      reinterpret_cast<std::uint16_t*>(&right(row, col + slots - 1 - half * Team::words))[half] = in_right;
  }
};

/// The nearest row that the picture has.
ISOGRID_HD ISOGRID_INLINE const std::uint8_t* row_of(const Grey& image, int row) {
  return &image(ig::min(ig::max(row, 0), static_cast<int>(image.extent(0)) - 1), 0);
}

/// Runs over the columns whose neighbourhood is inside the picture; the others have a census of zeros. The
/// top and bottom rows repeat outwards.
template <class Team>
struct StoreCensus {
  Grey left, right;
  Censuses<Team> census;

  template <int plane, int bits = 16>
  ISOGRID_HD ISOGRID_INLINE static std::uint16_t darker(const Grey& image, int row, ig::Index first_col) {
    if constexpr (bits == 0) {
      return 0;
    } else {
      constexpr int other = plane * 16 + bits - 1, place = other + (other >= census_side * census_side / 2);
      const bool bit =
          row_of(image, row + place / census_side - census_margin)[first_col + place % census_side] <
          image(row, first_col + census_margin);
      return darker<plane, bits - 1>(image, row, first_col) * 2 + bit;
    }
  }

  template <int plane>
  ISOGRID_HD ISOGRID_INLINE void store(int row, int first_col) const {
    census.store(row * census_planes + plane, first_col + census_margin, darker<plane>(left, row, first_col),
                 darker<plane>(right, row, first_col));
  }

  ISOGRID_HD ISOGRID_INLINE void operator()(int row, int first_col) const {
    store<0>(row, first_col);
    store<1>(row, first_col);
    store<2>(row, first_col);
  }
};

/// The costs of one pixel. Bits are counted by adding ever wider fields, since ig::popcount neither takes two
/// halves at once nor vectorises.
template <class Team>
struct CensusCosts {
  using Word = typename Team::Word;

  Word left[census_planes];
  const Word* right[census_planes];

  ISOGRID_HD ISOGRID_INLINE CensusCosts(const Censuses<Team>& census, int row, int col, int first_word) {
    for (int plane = 0; plane < census_planes; ++plane) {
      left[plane] = census.left(row * census_planes + plane, col);
      right[plane] = &census.right(row * census_planes + plane, col + first_word);
    }
  }

  ISOGRID_HD ISOGRID_INLINE static Word add_fields(Word fields, int width, unsigned mask) {
    return (fields & Team::all(mask)) + (static_cast<Word>(fields >> width) & Team::all(mask));
  }

  ISOGRID_HD ISOGRID_INLINE Word operator[](int w) const {
    const auto nibbles = [&](int plane) {
      return add_fields(add_fields(left[plane] ^ right[plane][w], 1, 0x5555), 2, 0x3333);
    };
    return add_fields(add_fields(nibbles(0) + nibbles(1) + nibbles(2), 4, 0x0F0F), 8, 0x00FF);
  }
};

}  // namespace examples::stereo
