#include "check/host/downloads.hpp"

#include "check/regions.hpp"
#include "check/reports/faults.hpp"

namespace isogrid::check {
namespace {

bool touches(const Rows& rows, const Access& access) {
  const Address first = address_of(rows.data);
  if (access.address >= first + span_of(rows) || access.address + access.bytes <= first) return false;
  if (access.address < first || rows.count == 1) return true;
  const Index column = static_cast<Index>(access.address - first) % rows.pitch;
  return column < rows.bytes || column + static_cast<Index>(access.bytes) > rows.pitch;
}

}  // namespace

void Downloads::add(const Rows& to, Record write) {
  const Address begin = address_of(to.data);
  if (const auto earlier = by_address_.find(begin); earlier != by_address_.end()) erase(earlier);
  by_address_.emplace(begin, Download{to, write});
  longest_span_ = std::max(longest_span_, span_of(to));
  interest.count(begin, span_of(to), 1);
}

Downloads::ByAddress::iterator Downloads::erase(ByAddress::iterator download) {
  interest.count(download->first, span_of(download->second.to), -1);
  if (by_address_.size() == 1) longest_span_ = 0;
  return by_address_.erase(download);
}

void Downloads::check(Timelines& timelines, const Access& access, Record now, const Clock& clock) {
  auto next = by_address_.lower_bound(access.address - std::min(access.address, longest_span_));
  while (next != by_address_.end() && next->first < access.address + access.bytes) {
    const auto& [to, write] = next->second;
    const bool races = touches(to, access) && !timelines.precedes(write.serial(), clock);
    if (races) report_race(nullptr, access, now, write);
    // The memory may since have been put to another use, which must not be reported for ever.
    next = races ? erase(next) : std::next(next);
  }
}

void Downloads::drop_finished(Timelines& timelines, const Clock& host) {
  for (auto next = by_address_.begin(); next != by_address_.end();)
    next = timelines.precedes(next->second.write.serial(), host) ? erase(next) : std::next(next);
}

void Downloads::keep_operations(Timelines& timelines) const {
  for (const auto& [address, download] : by_address_) timelines.keep(download.write.serial());
}

}  // namespace isogrid::check
