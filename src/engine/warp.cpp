#include "engine/warp.hpp"

#include <algorithm>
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

bool Warp::all_wait_in(const WarpCall& call, std::uint32_t members) const {
  const auto agrees = [&](int lane) {
    const WarpCall& other = *calls_[lane];
    return other.op == call.op && other.mask == call.mask && other.bytes == call.bytes;
  };
  return (members & ~waiting_) == 0 && lanes_where(members, agrees) == members;
}

Lane* Warp::complete(const WarpCall& call, std::uint32_t alive, Lane* queue) {
  const std::uint32_t members = call.mask & alive;
  if (call.op == WarpOp::tile || !all_wait_in(call, members)) return queue;
  write_results(call.op, members);
  return release(members, queue);
}

Lane* Warp::release(std::uint32_t members, Lane* queue) {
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
  alive_ = alive;
  for (int lane = warp_size - 1; lane >= 0; --lane) {
    if ((waiting_ >> lane & 1U) != 0) queue = complete(*calls_[lane], alive, queue);
  }
  return queue;
}

/// Null unless all lanes that have not returned wait at the barrier of a tile.
const WarpCall* Warp::tile_call() const {
  if (waiting_ == 0) return nullptr;
  const WarpCall* const call = calls_[std::countr_zero(waiting_)];
  return call->op == WarpOp::tile && all_wait_in(*call, alive_) ? call : nullptr;
}

Lane* Warp::complete_tiles(std::span<Warp> warps, Lane* queue) {
  for (std::size_t first = warps.size(); first-- > 0;) {
    const WarpCall* const call = warps[first].tile_call();
    if (call == nullptr || first % call->source != 0 || first + call->source > warps.size()) continue;
    const std::span tile = warps.subspan(first, call->source);
    const auto agrees = [&](const Warp& warp) {
      const WarpCall* const other = warp.tile_call();
      return other != nullptr && other->source == call->source && other->bytes == call->bytes;
    };
    if (!std::ranges::all_of(tile, agrees)) continue;

    for (std::size_t from = 0; from < tile.size() && call->bytes > 0; ++from) {
      const void* const value = tile[from].tile_call()->value;
      for (const Warp& to : tile) to.give_all(value, from);
    }
    for (std::size_t warp = tile.size(); warp-- > 0;) queue = tile[warp].release(tile[warp].waiting_, queue);
  }
  return queue;
}

/// Writes this element of each waiting lane's result.
void Warp::give_all(const void* value, std::size_t element) const {
  for (std::uint32_t left = waiting_; left != 0; left &= left - 1) {
    const WarpCall& call = *calls_[std::countr_zero(left)];
    std::memcpy(static_cast<std::byte*>(call.result) + element * call.bytes, value, call.bytes);
  }
}

std::uint32_t Warp::reduction(std::uint32_t members) const {
  const auto word = [](const WarpCall* call) { return *static_cast<const std::uint32_t*>(call->value); };
  const WarpCall* const first = calls_[std::countr_zero(members)];
  std::uint32_t result = word(first);
  while ((members &= members - 1) != 0)
    result = first->combine(result, word(calls_[std::countr_zero(members)]));
  return result;
}

void Warp::write_results(WarpOp op, std::uint32_t members) const {
  if (op == WarpOp::sync) return;
  const auto votes_yes = [&](int lane) { return *static_cast<const bool*>(calls_[lane]->value); };
  std::uint32_t for_all = 0;
  if (op == WarpOp::ballot) for_all = lanes_where(members, votes_yes);
  if (op == WarpOp::reduce) for_all = reduction(members);

  for (std::uint32_t left = members; left != 0; left &= left - 1) {
    const WarpCall& call = *calls_[std::countr_zero(left)];
    if (op == WarpOp::shuffle) {
      // CUDA leaves undefined what comes from a lane that takes no part, but programs count on a GPU's zeros.
      if ((members >> call.source & 1U) != 0)
        std::memcpy(call.result, calls_[call.source]->value, call.bytes);
      else
        std::memset(call.result, 0, call.bytes);
    } else {
      const auto matches = [&](int lane) {
        return std::memcmp(calls_[lane]->value, call.value, call.bytes) == 0;
      };
      *static_cast<std::uint32_t*>(call.result) =
          op == WarpOp::match ? lanes_where(members, matches) : for_all;
    }
  }
}

}  // namespace isogrid::detail::engine
