#pragma once

// What the threads of a warp, a block or a cluster do together, and how a thread ends.

#include "isogrid_cc/device/barriers.h"
#include "isogrid_cc/device/clusters.h"
#include "isogrid_cc/device/machine.h"
#include "isogrid_cc/ptx/registers.h"

namespace isogrid::cc::ptx {

/// `limits` has the last lane of a segment, and above that the bits that tell segments apart. The second
/// result says whether the source lies within those limits.
template <class Form>
Vector<2> shfl(Bits word, Bits operand, Bits limits, Bits mask, ISOGRID_CC_SITE) {
  const int lane = static_cast<int>(lane_id()), by = operand & 31, segment_bits = limits >> 8 & 31;
  const int first = lane & segment_bits, last = first | (as<dot::s32>(limits) & 31 & ~segment_bits);
  int source = first | (by & ~segment_bits);
  if (Form::has(dot::up)) source = lane - by;
  if (Form::has(dot::down)) source = lane + by;
  if (Form::has(dot::bfly)) source = lane ^ by;
  const bool is_within = Form::has(dot::up) ? source >= last : source <= last;
  return vector_of(shuffle(as<dot::b32>(mask), as<dot::b32>(word), is_within ? source : lane, site),
                   is_within);
}

template <class Form>
Bits vote(Bits yes, Bits mask, ISOGRID_CC_SITE) {
  const unsigned lanes = as<dot::b32>(mask);
  if (Form::has(dot::all)) return __all_sync(lanes, yes != 0, site);
  if (Form::has(dot::any)) return __any_sync(lanes, yes != 0, site);
  return Form::has(dot::uni) ? __uni_sync(lanes, yes != 0, site) : __ballot_sync(lanes, yes != 0, site);
}

template <class Form>
Vector<2> match_sync(Bits value, Bits mask, ISOGRID_CC_SITE) {
  int all = 0;
  const unsigned lanes = Form::has(dot::any)
                             ? __match_any_sync(as<dot::b32>(mask), as<Form::type>(value), site)
                             : __match_all_sync(as<dot::b32>(mask), as<Form::type>(value), &all, site);
  return vector_of(lanes, all);
}

template <class Form>
constexpr Fold fold_of() {
  if (Form::has(dot::min)) return is_signed(Form::type) ? Fold::signed_min : Fold::min;
  if (Form::has(dot::max)) return is_signed(Form::type) ? Fold::signed_max : Fold::max;
  if (Form::has(dot::add)) return Fold::add;
  if (Form::has(dot::and_)) return Fold::bit_and;
  return Form::has(dot::or_) ? Fold::bit_or : Fold::bit_xor;
}

template <class Form>
Bits redux(Bits value, Bits mask, ISOGRID_CC_SITE) {
  constexpr Fold fold = fold_of<Form>();
  return fold_lanes(as<dot::b32>(mask), as<dot::b32>(value), fold, site);
}

template <class Form>
Vector<2> elect_sync(Bits mask, ISOGRID_CC_SITE) {
  const unsigned leader = __builtin_ctz(ballot(as<dot::b32>(mask), true, site));
  return vector_of(leader, lane_id() == leader);
}

template <class Form>
Bits activemask(ISOGRID_CC_SITE) {
  return active_mask(site);
}

template <class Form>
void bar_warp_sync(Bits mask, ISOGRID_CC_SITE) {
  sync_lanes(as<dot::b32>(mask), site);
}

// A barrier without a count is one of the whole block, whatever its name.

template <class Form>
ISOGRID_INLINE void bar(Bits /*name*/, ISOGRID_CC_SITE) {
  barrier(site);
}

template <class Form>
void bar(Bits name, Bits threads, ISOGRID_CC_SITE) {
  meet_at_named_barrier(as<dot::u32>(name), as<dot::u32>(threads), !Form::has(dot::arrive), false, site);
}

/// `count` is given the caller's vote, and returns how many threads have voted yes.
template <class Form, class Count>
ISOGRID_INLINE Bits tally(Bits vote, Count count) {
  if (Form::has(dot::and_)) return count(vote == 0) == 0;
  return Form::has(dot::or_) ? count(vote != 0) != 0 : count(vote != 0);
}

template <class Form>
Bits bar_red(Bits /*name*/, Bits vote, ISOGRID_CC_SITE) {
  return tally<Form>(vote, [=](bool yes) { return voting_barrier(yes, site); });
}

template <class Form>
Bits bar_red(Bits name, Bits threads, Bits vote, ISOGRID_CC_SITE) {
  return tally<Form>(vote, [=](bool yes) {
    return meet_at_named_barrier(as<dot::u32>(name), as<dot::u32>(threads), true, yes, site);
  });
}

template <class Form>
void barrier_cluster_arrive() {
  arrive_in_cluster();
}

template <class Form>
void barrier_cluster_wait(ISOGRID_CC_SITE) {
  wait_for_cluster(site);
}

template <class Form>
void griddepcontrol_wait() {
  cudaGridDependencySynchronize();
}

template <class Form>
void nanosleep(Bits nanoseconds) {
  __nanosleep(as<dot::u32>(nanoseconds));
}

template <class Form>
void exit() {
  exit_thread();
}

template <class Form>
void trap(ISOGRID_CC_SITE) {
  __trap(site);
}

template <class Form>
void brkpt(ISOGRID_CC_SITE) {
  __brkpt(site);
}

}  // namespace isogrid::cc::ptx
