#include "check/host/copied_gaps.hpp"

#include <algorithm>
#include <utility>

#include "check/regions.hpp"

namespace isogrid::check {
namespace {

// The host's accesses near a gap are slow. A loop that runs into one meets its start.
constexpr std::size_t most_gaps = 256;
constexpr std::size_t longest_gap = 4096;

constexpr std::size_t smallest_page = 4096;

}  // namespace

void CopiedGaps::add(Address begin, Gap gap) {
  gap.bytes = std::min(gap.bytes, longest_gap);
  forget(begin, gap.bytes);
  if (gaps_.size() == most_gaps) erase(gaps_.begin());
  interest.count(begin, gap.bytes, 1);
  gaps_.emplace(begin, std::move(gap));
  any_ = true;
}

CopiedGaps::Gaps::iterator CopiedGaps::erase(Gaps::iterator gap) {
  interest.count(gap->first, gap->second.bytes, -1);
  any_ = gaps_.size() > 1;
  return gaps_.erase(gap);
}

void CopiedGaps::forget(Address begin, std::size_t bytes) {
  auto gap = gaps_.upper_bound(begin);
  if (gap != gaps_.begin() && begin - std::prev(gap)->first < std::prev(gap)->second.bytes) --gap;
  while (gap != gaps_.end() && gap->first < begin + bytes) gap = erase(gap);
}

std::optional<CopiedGaps::Gap> CopiedGaps::take(const Access& read) {
  const auto next = gaps_.upper_bound(read.address);
  if (next == gaps_.begin()) return {};
  const auto found = std::prev(next);
  const Address end = found->first + found->second.bytes;
  if (read.address + read.bytes > end) return {};

  // The memory may since have been put to another use, unseen. Only the read's own page is sure to exist.
  const Address page = read.address & ~(smallest_page - 1);
  const bool is_intact = holds_only_poison(std::max(found->first, page), std::min(end, page + smallest_page));
  std::optional<Gap> gap = is_intact ? std::optional{found->second} : std::nullopt;
  erase(found);
  return gap;
}

std::optional<CopiedGaps::Gap> CopiedGaps::take_within(const Access& read) {
  const auto first = gaps_.lower_bound(read.address);
  if (first == gaps_.end() || first->first + word_bytes > read.address + read.bytes) return {};
  return take({first->first, word_bytes, read.use});
}

}  // namespace isogrid::check
