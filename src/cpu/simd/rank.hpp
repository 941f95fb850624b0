#pragma once

#include "cpu/simd/simd.hpp"

// Filters that pick one of the taps' values. Of floats they give a NaN if any tap is one.
namespace isogrid::detail {

struct RankRoutines {
  using Pick = void (*)(const Taps& taps, int count, std::byte* to);

  Pick least, largest;
  /// Of nine taps, row by row.
  Pick median;
};

const RankRoutines& rank_routines(InstructionSet set);

}  // namespace isogrid::detail
