#include "check/timelines.hpp"

#include <limits>
#include <unordered_set>
#include <utility>

namespace isogrid::check {

void Clock::join(const Clock& other) {
  if (other.era > era) *this = other;
  if (other.era < era) return;
  floor = std::max(floor, other.floor);
  latest.join(other.latest);
}

bool Clock::covers(const Operation& operation) const {
  if (operation.last < floor) return true;
  const Serial* const found = latest.find(operation.slot);
  return found != nullptr && *found >= operation.last;
}

Clock Operation::after() const {
  Clock clock = before;
  clock.latest.join({slot, last});
  return clock;
}

bool Timelines::has_room(Index blocks) const {
  return blocks < Index{std::numeric_limits<Serial>::max() - next_};
}

void Timelines::begin_era() {
  const int era = era_ + 1;
  *this = {};
  era_ = era;
}

Operation& Timelines::begin(Operation operation, const Clock& host) {
  Clock& clock = clock_of(operation.stream);
  clock.join(clock_of_nothing());
  clock.join(host);
  raise_floor(clock);
  operation.before = clock;
  operation.slot = slot_of(operation.stream);
  operation.first = next_;
  next_ += static_cast<Serial>(operation.grid.blocks.count());
  operation.last = next_ - 1;
  clock = operation.after();
  unawaited_[operation.stream] = operation.first;
  return operations_.emplace_back(std::move(operation));
}

std::uint32_t Timelines::slot_of(Stream stream) {
  const auto [entry, is_new] = slots_.try_emplace(stream, slots_.size());
  if (is_new && !free_slots_.empty()) {
    entry->second = free_slots_.back();
    free_slots_.pop_back();
  }
  return entry->second;
}

const Operation* Timelines::unawaited_of(Stream stream) {
  const auto found = unawaited_.find(stream);
  return found != unawaited_.end() ? find(found->second) : nullptr;
}

void Timelines::wait(Stream stream, Event event) {
  const Clock& awaited = clock_of(event);
  clock_of(stream).join(awaited);
  const Operation* const latest = unawaited_of(stream);
  if (latest != nullptr && awaited.covers(*latest)) unawaited_.erase(stream);
}

Operation* Timelines::find(Serial serial) {
  const auto found = std::ranges::lower_bound(operations_, serial, {}, &Operation::last);
  return found != operations_.end() && found->first <= serial ? &*found : nullptr;
}

void Timelines::raise_floor(Clock& clock) {
  auto next = std::ranges::lower_bound(operations_, clock.floor, {}, &Operation::last);
  while (next != operations_.end() && clock.covers(*next)) ++next;
  clock.floor = std::max(clock.floor, next != operations_.end() ? next->first : next_);
  if (clock.floor == next_) clock.latest = {};
}

void Timelines::keep(Serial serial) {
  if (Operation* const operation = find(serial)) operation->is_in_use = true;
}

void Timelines::drop_all_but_kept() {
  std::erase_if(operations_,
                [](const Operation& operation) { return !operation.is_in_use && !operation.is_running; });
  std::unordered_set<std::uint32_t> slots_in_use;
  for (Operation& operation : operations_) {
    operation.is_in_use = false;
    slots_in_use.insert(operation.slot);
  }
  std::erase_if(slots_, [&](const auto& entry) {
    if (slots_in_use.contains(entry.second)) return false;
    free_slots_.push_back(entry.second);
    return true;
  });
}

}  // namespace isogrid::check
