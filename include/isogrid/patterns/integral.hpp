#pragma once

#include "isogrid/patterns/scan.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/sources/read.hpp"

namespace isogrid {

class PipelineChain;

/// Writes the sum of all the values above and to the left of each position, as OpenCV does: the view has one
/// more row and one more column than the images, and its first ones are zeros. It takes the types of a scan.
template <std::derived_from<Executor> Exec, Chain Values, class T, int Rank>
  requires(Rank >= 2)
void integral(const Exec& exec, const Values& chain, View<T, Rank> sums) {
  inclusive_scan(exec, chain | pad({.left = 1, .top = 1}), sums, along(-1));
  // Like any other pattern on a Pipeline, this one needs no nvcc.
  if constexpr (std::same_as<Values, PipelineChain>)
    inclusive_scan(exec, Values{isogrid::read(sums)}, sums, along(-2));
  else
    inclusive_scan(exec, isogrid::read(sums), sums, along(-2));
}

}  // namespace isogrid
