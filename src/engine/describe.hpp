#pragma once

// The engine's messages.

#include <span>
#include <string>

#include "engine/run.hpp"
#include "engine/warp.hpp"

namespace isogrid::detail::engine {

/// "block (1, 0, 0), thread (5, 0, 0)"
std::string describe(const Position& position);

std::string describe_deadlock(std::string_view call, Dim3 block, std::span<const Lane> lanes,
                              std::span<const Warp> warps);

std::string describe_lane_outside_mask(std::string_view call, const Position& position, const Lane& lane,
                                       const WarpCall& warp_call);

}  // namespace isogrid::detail::engine
