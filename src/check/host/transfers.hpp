#pragma once

// Copies, fills and the calls of libraries. The caller of these holds the checker's lock.

#include "engine/ordering.hpp"

namespace isogrid::check {

/// At the call: whether the memory is where the call says, and long enough. False if it must not be touched.
bool check_side_of_transfer(const detail::engine::TransferSide& side);

// When the work is done.
void check_copy(detail::engine::Stream stream, const detail::Rows& from, const detail::Rows& to);
void check_fill(detail::engine::Stream stream, const detail::Rows& to);

/// False if the memory must not be touched.
bool check_operand(detail::engine::Stream stream, const detail::engine::Operand& operand);

}  // namespace isogrid::check
