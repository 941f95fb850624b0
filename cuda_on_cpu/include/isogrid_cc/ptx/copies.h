#pragma once

// Asynchronous copies, and the barriers in shared memory that tell of their end.

#include "isogrid_cc/device/async_copies.h"
#include "isogrid_cc/device/barriers.h"
#include "isogrid_cc/ptx/memory.h"

namespace isogrid::cc::ptx {

// --- Barriers

template <class Form>
void mbarrier_init(Bits barrier, Bits count) {
  start_barrier(pointer<Form::space>(barrier), as<dot::u32>(count));
}

template <class Form>
ISOGRID_INLINE Bits arrive(Bits barrier, Bits operand, bool drops, Site site) {
  const Arrival arrival = Form::has(dot::expect_tx) ? Arrival{1, as<dot::s32>(operand), drops}
                                                    : Arrival{as<dot::u32>(operand), 0, drops};
  return arrive_at(pointer<Form::space>(barrier), arrival, site);
}

template <class Form>
Bits mbarrier_arrive(Bits barrier, Bits operand = 1, ISOGRID_CC_SITE) {
  return arrive<Form>(barrier, operand, false, site);
}

template <class Form>
Bits mbarrier_arrive_drop(Bits barrier, Bits operand = 1, ISOGRID_CC_SITE) {
  return arrive<Form>(barrier, operand, true, site);
}

template <class Form>
void mbarrier_expect_tx(Bits barrier, Bits bytes, ISOGRID_CC_SITE) {
  arrive_at(pointer<Form::space>(barrier), {0, as<dot::s32>(bytes)}, site);
}

template <class Form>
void mbarrier_complete_tx(Bits barrier, Bits bytes, ISOGRID_CC_SITE) {
  arrive_at(pointer<Form::space>(barrier), {0, -as<dot::s32>(bytes)}, site);
}

template <class Form>
bool mbarrier_wait(Bits barrier, Bits phase, Bits /*nanoseconds*/ = 0, ISOGRID_CC_SITE) {
  const unsigned parity = Form::has(dot::parity) ? as<dot::u32>(phase) : state_in(phase).parity;
  return has_passed(pointer<Form::space>(barrier), parity, site);
}

template <class Form>
Bits mbarrier_pending_count(Bits token) {
  return state_in(token).pending;
}

// --- A thread's copies

/// The last operand is the count of bytes that are read, or a predicate that says that none are.
template <class Form, class Extent = bool>
void cp_async(Bits to, Bits from, Bits bytes, Extent extent = false) {
  const Bits zeros = std::is_same<Extent, bool>::value ? (extent ? bytes : 0) : bytes - as<dot::u32>(extent);
  char* const source = pointer<dot::global>(from);
  copy_async(aligned(pointer<dot::shared>(to), bytes), zeros < bytes ? aligned(source, bytes) : source, bytes,
             zeros);
}

template <class Form>
void cp_async_commit_group() {
  commit_copies();
}

template <class Form>
void cp_async_wait_group(Bits batches) {
  wait_for_copies(batches);
}

template <class Form>
void cp_async_wait_all() {
  commit_copies();
  wait_for_copies(0);
}

template <class Form>
void cp_async_mbarrier_arrive(Bits barrier, ISOGRID_CC_SITE) {
  tie_copies(pointer<Form::space>(barrier), nullptr);
  if (Form::has(dot::noinc)) arrive_at(pointer<Form::space>(barrier), {1}, site);
}

// --- Bulk copies, and stores into other blocks

constexpr Bits bulk_alignment = 16;

// Only the checker follows the groups of stores into global memory.
#ifdef ISOGRID_CC_CHECK
constexpr bool follows_bulk_groups = true;
#else
constexpr bool follows_bulk_groups = false;
#endif

template <class Form>
void cp_async_bulk_commit_group() {
  if constexpr (follows_bulk_groups) isogrid_check_commit_bulk_stores();
}

template <class Form>
void cp_async_bulk_wait_group(Bits batches) {
  if constexpr (follows_bulk_groups) isogrid_check_wait_for_bulk_stores(batches, Form::has(dot::read));
}

ISOGRID_INLINE void copy_and_signal(char* to, char* from, unsigned bytes, char* barrier, Site site) {
  copy_async(aligned(to, bulk_alignment), aligned(from, bulk_alignment), bytes, 0);
  tie_copies(barrier, to);
  arrive_at(barrier, {0, -static_cast<int>(bytes)}, site);
}

/// With `.multicast`, `blocks` has a bit for each block of the cluster that gets a copy.
template <class Form>
void cp_async_bulk(Bits to, Bits from, Bits size, Bits barrier = 0, Bits blocks = 0, ISOGRID_CC_SITE) {
  char *const target = pointer<Form::space>(to), *const source = pointer<Form::nth_space(1)>(from);
  const unsigned bytes = as<dot::u32>(size);
  if (Form::has(dot::bulk_group)) {
    copy_async(aligned(target, bulk_alignment), aligned(source, bulk_alignment), bytes, 0);
    if constexpr (follows_bulk_groups) isogrid_check_bulk_store(target, source, bytes);
  } else if (!Form::has(dot::multicast_cluster)) {
    copy_and_signal(target, source, bytes, pointer<dot::shared>(barrier), site);
  } else {
    for (unsigned left = as<dot::b16>(blocks); left != 0; left &= left - 1) {
      const auto in_block = [&](char* place) {
        return static_cast<char*>(__cluster_map_shared_rank(place, __builtin_ctz(left), site));
      };
      copy_and_signal(in_block(target), source, bytes, in_block(pointer<dot::shared>(barrier)), site);
    }
  }
}

template <class Form>
void cp_reduce_async_bulk(Bits to, Bits from, Bits size, Bits barrier = 0, ISOGRID_CC_SITE) {
  using Element = Integer<Form::type>;
  auto* const targets = pointer<Form::space, Element>(to);
  const auto* const sources = pointer<Form::nth_space(1), Element>(from);
  for (unsigned at = 0; at < as<dot::u32>(size) / sizeof(Element); ++at)
    update<Form>(targets + at, Scope::device, sources[at]);
  if constexpr (!Form::has(dot::bulk_group))
    mbarrier_complete_tx<Form>(barrier, size, site);
  else if constexpr (follows_bulk_groups)
    isogrid_check_bulk_store(nullptr, sources, as<dot::u32>(size));
}

template <class Form, class Source>
void st_async(Bits to, Source source, Bits barrier, ISOGRID_CC_SITE) {
  st<Form>(to, source);
  mbarrier_complete_tx<Form>(barrier, sizeof(Packet<Form>), site);
}

template <class Form>
void red_async(Bits to, Bits value, Bits barrier, ISOGRID_CC_SITE) {
  red<Form>(to, value);
  mbarrier_complete_tx<Form>(barrier, sizeof(Packet<Form>), site);
}

}  // namespace isogrid::cc::ptx
