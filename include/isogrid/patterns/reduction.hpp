#pragma once

#include <string_view>
#include <vector>

#include "isogrid/chain/binding.hpp"
#include "isogrid/patterns/reduction_definition.hpp"
#include "isogrid/planner/plan.hpp"

// What the host checks of a reduction's results.
namespace isogrid::detail {

// The extents of the results.
std::vector<Index> result_extents(const Shape& shape, Everything);
std::vector<Index> result_extents(const Shape& shape, EachItem);
std::vector<Index> result_extents(const Shape& shape, Along along);

/// Throws ShapeError unless the view has those extents, of which axes of length 1 do not count; and
/// SpaceError if it is out of reach, or overlaps the chain's input or a view bound before it.
void bind_result_view(Binding& binding, const Region& view, std::span<const Index> extents,
                      std::string_view call);

/// Checks a view for any number of results and one for that number, against all that is bound and each other.
void bind_kept(Binding& binding, const Region& kept, const Region& count, std::uint64_t largest_count,
               std::string_view call);

/// Throws ValueError if `number` is over `most`, the largest that the view of some `role` can hold.
void require_room_for(Index number, std::uint64_t most, std::string_view call, std::string_view role);

}  // namespace isogrid::detail
