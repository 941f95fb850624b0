#pragma once

// Copies and fills. The caller of these holds the checker's lock.

#include "engine/ordering.hpp"

namespace isogrid::check {

/// At the call: whether the memory is where the call says, and long enough. False if it must not be touched.
bool check_side_of_transfer(const detail::engine::TransferSide& side);

// When the work is done.
void check_copy(detail::engine::Stream stream, const detail::Rows& from, const detail::Rows& to);
void check_fill(detail::engine::Stream stream, const detail::Rows& to);

}  // namespace isogrid::check
