#pragma once

#include <cstdint>

#include "engine/context.hpp"
#include "isogrid/kernel/engine.hpp"

namespace isogrid::detail::engine {

/// The record of one thread of a block. The gdb script reads it.
struct Lane {
  enum class State : std::uint8_t {
    absent,   ///< Has no fiber: it has not started, has not had to wait yet, or has returned.
    active,   ///< Runs, is queued to run, or else waits at the block's barrier.
    in_warp,  ///< Waits for lanes of its warp.
    polling,  ///< Spins, and lets the others go first.
  };

  Context context;
  Lane* next = nullptr;  ///< Who runs after this one.
  Site site{};           ///< Where it waited last.
  State state = State::absent;
  int rank = 0;
};

}  // namespace isogrid::detail::engine
