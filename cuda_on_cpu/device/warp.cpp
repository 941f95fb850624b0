#include "isogrid_cc/device/warp.h"

#include <algorithm>
#include <array>

#include "launch/own_index.hpp"

namespace isogrid::cc {
namespace {

using detail::engine::WarpCall;
using detail::engine::WarpOp;

void warp_call(const WarpCall& call, Site site) {
  const OwnIndex own;
  detail::engine::warp_call(call, site);
}

}  // namespace

std::uint32_t shuffle(unsigned mask, std::uint32_t word, unsigned lane, Site site) noexcept {
  std::uint32_t result = word;
  warp_call({WarpOp::shuffle, mask, &word, sizeof word, &result, static_cast<int>(lane)}, site);
  return result;
}

void sync_lanes(unsigned mask, Site site) noexcept { warp_call({WarpOp::sync, mask}, site); }

unsigned ballot(unsigned mask, bool vote, Site site) noexcept {
  unsigned lanes = 0;
  warp_call({WarpOp::ballot, mask, &vote, sizeof(vote), &lanes}, site);
  return lanes;
}

unsigned match(unsigned mask, std::uint64_t bits, Site site) noexcept {
  unsigned lanes = 0;
  warp_call({WarpOp::match, mask, &bits, sizeof bits, &lanes}, site);
  return lanes;
}

unsigned fold_lanes(unsigned mask, unsigned value, Fold fold, Site site) noexcept {
  static constexpr std::array<decltype(WarpCall::combine), 8> folds{
      [](unsigned a, unsigned b) { return a + b; },
      [](unsigned a, unsigned b) { return std::min(a, b); },
      [](unsigned a, unsigned b) { return std::max(a, b); },
      [](unsigned a, unsigned b) { return static_cast<int>(a) < static_cast<int>(b) ? a : b; },
      [](unsigned a, unsigned b) { return static_cast<int>(a) < static_cast<int>(b) ? b : a; },
      [](unsigned a, unsigned b) { return a & b; },
      [](unsigned a, unsigned b) { return a | b; },
      [](unsigned a, unsigned b) { return a ^ b; }};
  unsigned result = 0;
  warp_call({WarpOp::reduce, mask, &value, sizeof(value), &result, 0, folds[static_cast<std::size_t>(fold)]},
            site);
  return result;
}

void meet_warps(unsigned warps, const void* value, std::size_t bytes, void* results, Site site) noexcept {
  warp_call({WarpOp::tile, ~0U, value, bytes, results, static_cast<int>(warps)}, site);
}

}  // namespace isogrid::cc
