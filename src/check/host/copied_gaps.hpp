#pragma once

// To copy device memory that nothing wrote is no fault: programs often fetch a whole buffer and use a part.
// The fault is for the host to read those bytes, so the checker remembers where they went.

#include <atomic>
#include <map>
#include <optional>

#include "check/access.hpp"
#include "check/reports/reporter.hpp"

namespace isogrid::check {

struct CopiedGap {
  std::size_t bytes;
  Party origin;
  Path copy;
  Path unwritten_from;  ///< As in `Region`.
};

class CopiedGaps {
 public:
  using Gap = CopiedGap;

  /// Needs no lock.
  bool any() const { return any_.load(std::memory_order_relaxed); }

  /// The bytes from `begin` on are about to hold device memory's poison.
  void add(Address begin, Gap gap);
  /// Those that a write touches.
  void forget(Address begin, std::size_t bytes);
  /// The gap that holds all of the read, and still nothing but poison. It is given only once.
  std::optional<Gap> take(const Access& read);
  /// The same for the first gap within the read, which compares every byte.
  std::optional<Gap> take_within(const Access& read);

 private:
  using Gaps = std::map<Address, Gap>;

  Gaps::iterator erase(Gaps::iterator gap);

  Gaps gaps_;
  std::atomic<bool> any_ = false;
};

}  // namespace isogrid::check
