#pragma once

#include "cpu/simd/simd.hpp"

// Filters that pick one of the taps' values. Of floats they give a NaN if any tap is one.
namespace isogrid::detail {

struct RankRoutines {
  struct Pick {
    void (*one_row)(const Taps& taps, int count, std::byte* to);
    void (*two_rows)(const Taps& taps, int count, std::byte* upper, std::byte* lower);
  };

  Pick least, largest;  ///< Their two rows are for a column.
  Pick median;          ///< Of nine taps, row by row.
};

const RankRoutines& rank_routines(InstructionSet set);

}  // namespace isogrid::detail
