#pragma once

// What the checker holds for a thread that has read unwritten bytes; see unwritten.hpp.

#include <array>
#include <cstdint>
#include <vector>

#include "check/access.hpp"
#include "check/kernel/known_values.hpp"
#include "check/regions.hpp"

namespace isogrid::check {

struct CarriedPoison {
  /// Counts the thread's unwritten reads, to tell which came before a store.
  using Tick = std::uint64_t;

  /// All those of one instruction.
  struct Read {
    Path path;
    Access access;
    const Region* region;
    Tick first;
    std::size_t bytes_not_stored = 0;
    bool went_to_a_local = false;  ///< To one that lies in memory, such as an array.
    bool was_held = false;         ///< It was copied on another line, and so has been in a variable.
    Path used_at = 0;
  };

  struct Store {
    Access access{};
    Region* region = nullptr;  ///< Null for the thread's own stack.
    Path path = 0;             ///< 0 if the store came before the first unwritten read.
    Tick tick = 0;
  };

  /// An instruction that has stored or compared a value which may come from an earlier read.
  struct Suspect {
    Path path;
    Tick last;
  };

  /// For one of the two bytes that poison is made of. Real data often holds them too.
  struct ByteCopies {
    std::size_t not_stored = 0;
    std::vector<std::pair<Region*, Address>> marked{};  ///< As unwritten, by stores narrower than a word.
  };

  Tick tick = 0;
  std::vector<Read> reads;  ///< The latest comes last.
  Store store;              ///< The last, until its value has been looked at.
  std::vector<Suspect> suspects;
  std::vector<Path> copiers;  ///< Instructions that have copied poison, and so copy whatever else they store.
  std::array<ByteCopies, 2> bytes;
  KnownValues known;
};

}  // namespace isogrid::check
