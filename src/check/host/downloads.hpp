#pragma once

#include <map>

#include "check/access.hpp"
#include "check/timelines.hpp"

namespace isogrid::check {

using detail::Rows;

inline std::size_t span_of(const Rows& rows) {
  return static_cast<std::size_t>((rows.count - 1) * rows.pitch + rows.bytes);
}

/// The copies into ordinary host memory that the host has not waited for yet. That memory has no shadow.
class Downloads {
 public:
  void add(const Rows& to, Record write);

  /// Reports each that the access touches and the clock does not cover.
  void check(Timelines& timelines, const Access& access, Record now, const Clock& clock);

  void drop_finished(Timelines& timelines, const Clock& host);
  void keep_operations(Timelines& timelines) const;

 private:
  struct Download {
    Rows to;
    Record write;
  };
  using ByAddress = std::map<Address, Download>;

  ByAddress::iterator erase(ByAddress::iterator download);

  ByAddress by_address_;
  std::size_t longest_span_ = 0;
};

}  // namespace isogrid::check
