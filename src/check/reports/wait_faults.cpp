#include "check/reports/wait_faults.hpp"

#include <algorithm>

#include "check/checker.hpp"
#include "check/reports/describe.hpp"
#include "core/text.hpp"

namespace isogrid::check {
namespace {

using detail::text;

Record record_of(const Thread& thread) { return thread.record(thread.wait_path, Use::read); }

Party at_its_wait(const Thread& thread, const std::string& what) {
  Party waiter = party(who(record_of(thread)) + " " + what, record_of(thread));
  waiter.site = thread.site;
  return waiter;
}

std::string mask_of(const Thread& thread) { return hex(thread.warp_call->mask, 8); }

Party waiting(const Thread& thread) {
  if (thread.wait == Wait::warp)
    return at_its_wait(thread, "waits in a warp call with mask " + mask_of(thread));
  return at_its_wait(thread, thread.wait == Wait::grid ? "waits at a grid sync" : "waits at a barrier");
}

void report(Kind kind, Severity severity, const Thread& one, const Thread& other,
            detail::FunctionRef<Finding()> describe) {
  const int lines = static_cast<int>(static_cast<unsigned>(one.site.line) << 16U) ^ other.site.line;
  checker().reporter.report({kind, severity, one.wait_path, other.wait_path, lines}, [&] {
    Finding finding = describe();
    note_launch(finding, record_of(one));
    return finding;
  });
}

}  // namespace

void report_other_barrier(const Thread& thread, const Thread& first) {
  report(Kind::barrier_divergence, Severity::error, thread, first, [&] {
    return Finding{
        {waiting(thread), at_its_wait(first, "waits at another")},
        {},
        "take the barrier out of the branch, or give the loop the same number of trips in every thread"};
  });
}

void report_skipped_barrier(const Thread& waiter, const Thread& skipper) {
  report(Kind::barrier_divergence, Severity::error, waiter, waiter, [&] {
    return Finding{{waiting(waiter)},
                   {{who(record_of(skipper)) + " went past it, raced with another thread, and returned"}},
                   "take the barrier out of the branch, so that every thread that shares data comes to it"};
  });
}

void report_deadlock(const BlockState& block) {
  const auto first = std::ranges::find_if(block.threads, &Thread::is_waiting);
  const auto elsewhere = std::ranges::find_if(block.threads, [&](const Thread& thread) {
    const auto same_call = [&] {
      return thread.warp_call->mask == first->warp_call->mask && thread.warp_call->op == first->warp_call->op;
    };
    return thread.is_waiting && (thread.wait != first->wait || (thread.wait == Wait::warp && !same_call()));
  });
  const Thread& other = elsewhere != block.threads.end() ? *elsewhere : *first;
  report(Kind::barrier_divergence, Severity::error, *first, other, [&] {
    return Finding{
        {waiting(*first), waiting(other)},
        {{"and neither wait can end"}},
        "every lane of a mask must make the same call with the same mask, or return; in a branch, name "
        "only the lanes that take it"};
  });
}

void report_endless_spin(const Thread& thread, const Grid& grid) {
  report(Kind::barrier_divergence, Severity::error, thread, thread, [&] {
    Finding finding{
        {at_its_wait(thread, "spins for good: no thread has done anything else for seconds")},
        {},
        "check that the flag is raised, or the lock released, on every path, and before any barrier"};
    if (grid.blocks.count() > detail::engine::most_resident_blocks(grid.threads.count()))
      finding.notes.push_back({detail::engine::describe_residency(grid)});
    if (const Thread* const waiter = thread.block->first_at_barrier)
      finding.parties.push_back(waiting(*waiter));
    return finding;
  });
}

void report_lane_outside_mask(const Thread& thread) {
  report(Kind::warp_mask, Severity::error, thread, thread, [&] {
    return Finding{{at_its_wait(thread, text("is lane ", thread.rank % detail::warp_size,
                                             ", which its own mask ", mask_of(thread), " lacks"))},
                   {},
                   "add the lane to the mask, or keep it out of the call"};
  });
}

void report_absent_source(const Thread& reader) {
  report(Kind::warp_mask, Severity::warning, reader, reader, [&] {
    const int source = reader.warp_call->source;
    const bool named = (reader.warp_call->mask >> source & 1U) != 0;
    return Finding{
        {at_its_wait(reader,
                     text("shuffles with mask ", mask_of(reader), " from lane ", source,
                          named ? ", which has returned or does not exist" : ", which the mask lacks"))},
        {},
        "the value is undefined; keep all lanes in the call and give the idle ones a neutral value"};
  });
}

}  // namespace isogrid::check
