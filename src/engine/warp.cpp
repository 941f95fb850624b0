#include "engine/warp.hpp"

#include <bit>
#include <cstring>

namespace isogrid::detail::engine {
namespace {

/// The lanes of `mask` for which `test(lane)` holds.
template <class Test>
std::uint32_t lanes_where(std::uint32_t mask, Test test) {
  std::uint32_t found = 0;
  for (; mask != 0; mask &= mask - 1) {
    const int lane = std::countr_zero(mask);
    if (test(lane)) found |= 1U << lane;
  }
  return found;
}

}  // namespace

void Warp::arrive(Lane& lane, const WarpCall& call) {
  calls_[lane.rank % warp_size] = &call;
  waiting_ |= lane_bit(lane);
  lane.state = Lane::State::in_warp;
  lane.next = last_arrival_;
  last_arrival_ = &lane;
}

Lane* Warp::complete(const WarpCall& call, std::uint32_t alive, Lane* queue) {
  const std::uint32_t members = call.mask & alive;
  const auto agrees = [&](int lane) {
    const WarpCall& other = *calls_[lane];
    return other.op == call.op && other.mask == call.mask && other.bytes == call.bytes;
  };
  if ((members & ~waiting_) != 0 || lanes_where(members, agrees) != members) return queue;

  write_results(call.op, members);
  waiting_ &= ~members;
  for (Lane** link = &last_arrival_; *link != nullptr;) {
    Lane& lane = **link;
    if ((lane_bit(lane) & members) == 0) {
      link = &lane.next;
      continue;
    }
    *link = lane.next;
    lane.state = Lane::State::active;
    lane.next = queue;
    queue = &lane;
  }
  return queue;
}

Lane* Warp::complete_all(std::uint32_t alive, Lane* queue) {
  for (int lane = warp_size - 1; lane >= 0; --lane) {
    if ((waiting_ >> lane & 1U) != 0) queue = complete(*calls_[lane], alive, queue);
  }
  return queue;
}

void Warp::write_results(WarpOp op, std::uint32_t members) const {
  if (op == WarpOp::sync) return;
  const auto votes_yes = [&](int lane) { return *static_cast<const bool*>(calls_[lane]->value); };
  const std::uint32_t ballot = op == WarpOp::ballot ? lanes_where(members, votes_yes) : 0;

  for (std::uint32_t left = members; left != 0; left &= left - 1) {
    const WarpCall& call = *calls_[std::countr_zero(left)];
    if (op == WarpOp::shuffle) {
      // What a GPU reads from a lane that takes no part is undefined.
      const WarpCall& source = (members >> call.source & 1U) != 0 ? *calls_[call.source] : call;
      std::memcpy(call.result, source.value, call.bytes);
    } else {
      const auto matches = [&](int lane) {
        return std::memcmp(calls_[lane]->value, call.value, call.bytes) == 0;
      };
      *static_cast<std::uint32_t*>(call.result) =
          op == WarpOp::ballot ? ballot : lanes_where(members, matches);
    }
  }
}

}  // namespace isogrid::detail::engine
