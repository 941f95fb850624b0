#pragma once

// How a thread on the engine waits for others. isogrid-cc puts this into users' files, so it keeps to C++14.

#ifndef __CUDACC_RTC__
#include <cstddef>
#include <cstdint>

#include "isogrid/kernel/context.hpp"
#endif
#include "isogrid/core/qualifiers.hpp"

namespace isogrid::detail {

/// Where in the source a thread waits. As a default argument, it names the caller.
struct Site {
  const char* file;
  int line;

  ISOGRID_HD static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

#ifndef __CUDACC_RTC__
namespace engine {

class Block;

/// The record of one thread of a block. The gdb script reads it.
struct alignas(64) Lane {
  enum class State : std::uint8_t {
    absent,      ///< Has no fiber: it has not started, has not had to wait yet, or has returned.
    active,      ///< Runs, is queued to run, or else waits at the block's barrier.
    in_warp,     ///< Waits for lanes of its warp.
    polling,     ///< Spins, and lets the others go first.
    converging,  ///< Waits for the lanes of its warp that are behind it.
  };

  Context context;
  Lane* next = nullptr;  ///< Who runs after this one.
  Site site{};           ///< Where it waited last.
  State state = State::absent;
  std::uint8_t z = 0;  ///< With x and y, its index in the block.
  std::uint16_t x = 0, y = 0;
  std::int16_t rank = 0;
};

/// A type of its own, so that no store of a kernel can alias it: the loop over threads then vectorises.
enum class Turn : int {};

struct Running {
  Block* block;   ///< Null outside a kernel.
  Lane* lane;     ///< Null until the running thread first waits.
  Turn turn;      ///< Which thread of the present loop runs, while `lane` is null.
  bool may_jump;  ///< False if each switch has to go through Boost.Context or be told to a sanitizer.
};

// Unlike thread_local, __thread promises that no constructor needs a check at each access. The initial-exec
// model would stop dlopen of a library that also holds the CUDA runtime; the linker gives it to programs.
extern __thread Running running;

/// Waits for every thread of the block that has not returned.
void barrier(Site site) noexcept;

struct Switch {
  Context* from;
  const Context* to;
};

/// Does all of `barrier` but the switch, which it returns. If `jump` may not make that, it is made here, and
/// the one returned goes from the thread to itself.
Switch arrive_at_barrier(Site site) noexcept;

/// The common case of a barrier: the next thread is ready to run.
ISOGRID_INLINE Switch pass_on(Lane& lane, Site site) {
  Lane& next = *lane.next;
  lane.site = site;
  running.lane = &next;
  return {&lane.context, &next.context};
}

#ifdef ISOGRID_HAS_JUMP
ISOGRID_INLINE void inline_barrier(Site site) {
  Lane* const lane = running.lane;
  Switch wanted{};
  if (lane != nullptr && lane->next != nullptr && running.may_jump) [[likely]]
    wanted = pass_on(*lane, site);
  else
    wanted = arrive_at_barrier(site);
  jump(wanted.from, wanted.to);
}
#endif

/// Tells the engine that the running thread may be spinning on another. Does nothing outside a kernel.
void poll() noexcept;

struct Votes {
  int yes;
  int voters;
};

/// How far a thread has come in one call or loop, within those around it.
struct Path {
  const Path* outer;
  int depth;      ///< From 1.
  int statement;  ///< Rises in the order of the source.
  std::uint64_t iteration;
};

enum class WarpOp : std::uint8_t {
  sync,
  shuffle,
  ballot,
  match,
  reduce,  ///< Of one word from each lane.
  tile,    ///< A barrier of an aligned run of whole warps. Its result is an array of one value from each.
};

/// One lane's part in an operation of its warp.
struct WarpCall {
  WarpOp op;
  std::uint32_t mask;
  const void* value = nullptr;  ///< A `bool` for a ballot.
  std::size_t bytes = 0;
  void* result = nullptr;  ///< Like `value` for a shuffle; a mask of lanes for a ballot or a match.
  int source = 0;          ///< The lane that a shuffle reads, or how many warps a tile has.
  std::uint32_t (*combine)(std::uint32_t, std::uint32_t) = nullptr;  ///< For a reduction.
  bool drops_absent = false;  ///< The caller of a shuffle uses no value from a lane that takes no part.
};

/// Waits until every lane of the mask has made the same call or has returned, then fills in the result.
void warp_call(const WarpCall& call, Site site) noexcept;

}  // namespace engine
#endif
}  // namespace isogrid::detail
