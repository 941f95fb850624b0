#pragma once

#include <cstdint>

#include "isogrid/executors/instruction_set.hpp"
#include "runtime/textures.hpp"

namespace isogrid::cc {

/// The arguments or the results of a fetch, with a column for each of 16 lanes. The arguments are those
/// between the handle and the site, and the results are the words of a `Sample`. compiler/gangs/fetches.cpp
/// has the other end.
struct alignas(64) FetchRows {
  static constexpr int lanes = 16;
  std::int32_t rows[4][lanes];
};

/// Fetches for the lanes of the mask, or returns false if that must be done lane by lane. The texture must
/// span at least 4 bytes and under 2 GiB. The other lanes may hold any arguments, and get any results.
using VectorFetch = bool (*)(const runtime::Texture& texture, const FetchRows& arguments, FetchRows& results,
                             unsigned mask);

/// What `sample_at` and `sample_index` do.
struct VectorFetches {
  VectorFetch at, index;
};

const VectorFetches& vector_fetches(InstructionSet set);

}  // namespace isogrid::cc
