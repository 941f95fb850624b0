#include "isogrid/patterns/reduction.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>

#include "core/text.hpp"
#include "isogrid/patterns/compact.hpp"
#include "isogrid/patterns/reduce.hpp"

namespace isogrid::detail {

namespace {

Index product(std::span<const Index> extents) {
  return std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies{});
}

void require_uniform(const Shape& shape, std::string_view call) {
  if (!shape.uniform() && shape.items() > 0)
    throw ShapeError{text(call, ": the images are not known to be of one size; resize them to one size",
                          call.starts_with("reduce") ? ", or reduce with ig::each_item" : "")};
}

std::size_t axis_of(const Shape& shape, Along along) {
  return static_cast<std::size_t>(along.axis < 0 ? along.axis + std::ssize(shape.extents()) : along.axis);
}

std::vector<Index> without_ones(std::span<const Index> extents) {
  std::vector<Index> rest;
  std::ranges::remove_copy(extents, std::back_inserter(rest), 1);
  return rest;
}

/// No result may take the place of an input, which another thread may yet have to read.
void bind_output(Binding& binding, const Region& view) {
  binding.moves_pixels();
  binding.writes(view);
}

}  // namespace

Reduction::Reduction(const Shape& shape, Everything, std::string_view call)
    : lines{shape.empty() ? 0 : shape.items() * shape.rows()}, rows{shape.rows()}, cols{shape.cols()} {
  require_uniform(shape, call);
}

Reduction::Reduction(const Shape& shape, EachItem, std::string_view)
    : results{shape.items()},
      lines{shape.empty() ? 0 : shape.rows()},
      rows{shape.rows()},
      cols{shape.cols()},
      irregular{!shape.uniform()} {}

Reduction::Reduction(const Shape& shape, Along along, std::string_view call)
    : rows{shape.rows()}, cols{shape.cols()} {
  require_uniform(shape, call);
  const std::span<const Index> extents = shape.extents();
  const std::size_t axis = axis_of(shape, along), rank = extents.size();
  if (axis >= rank)
    throw ShapeError{text(call, ": a chain of ", shape_text(extents), " has no axis ", along.axis,
                          "; give one from -", rank, " to ", rank - 1)};
  results = product(result_extents(shape, along));
  crosses_lines = axis < rank - 1;
  lines = crosses_lines ? extents[axis] : 1;
  if (crosses_lines) line_step = product(extents.subspan(axis + 1, rank - axis - 2));
  if (axis + 2 < rank) item_step_ = product(extents.subspan(axis + 1, rank - axis - 3));
}

Walk Reduction::walk() const {
  if (crosses_lines) return item_step_ == 0 ? Walk::columns : Walk::items;
  return lines == 1 ? Walk::rows : Walk::bands;
}

std::vector<Index> result_extents(const Shape&, Everything) { return {}; }

std::vector<Index> result_extents(const Shape& shape, EachItem) {
  const std::span<const Index> extents = shape.extents();
  return {extents.begin(), extents.end() - std::min<Index>(std::ssize(extents), 2)};
}

std::vector<Index> result_extents(const Shape& shape, Along along) {
  std::vector<Index> extents{shape.extents().begin(), shape.extents().end()};
  extents.erase(extents.begin() + static_cast<Index>(axis_of(shape, along)));
  return extents;
}

void bind_result_view(Binding& binding, const Region& view, std::span<const Index> extents,
                      std::string_view call) {
  const bool both_empty = view.count() == 0 && product(extents) == 0;
  if (!both_empty && without_ones(view.shape()) != without_ones(extents))
    throw ShapeError{text(call, ": the reduction gives ", extents.empty() ? "1" : shape_text(extents),
                          " but the view of its results is ", shape_text(view.shape()),
                          "; make the two equal")};
  bind_output(binding, view);
}

void bind_kept(Binding& binding, const Region& kept, const Region& count, std::uint64_t largest_count,
               std::string_view call) {
  if (count.count() != 1)
    throw ShapeError{text(call, ": the view of the count has ", count.count(), " elements; give one of 1")};
  require_room_for(kept.count(), largest_count, call, "a count");
  bind_output(binding, kept);
  bind_output(binding, count);
}

void require_room_for(Index number, std::uint64_t most, std::string_view call, std::string_view role) {
  if (std::cmp_greater(number, most))
    throw ValueError{text(call, ": ", role, " may reach ", number, ", but its view holds at most ", most,
                          "; give a view of wider integers")};
}

/// Axes with no padding between them become one, so that most views need no division.
Elements::Elements(const Region& view) : view_{view} {
  view_.rank = 1;
  for (int axis = 1; axis < view.rank; ++axis) {
    if (view.extents[axis] == 1) continue;
    const int outer = view_.rank - 1;
    const bool joins =
        view_.extents[outer] == 1 || view_.strides[outer] == view.extents[axis] * view.strides[axis];
    const int place = joins ? outer : view_.rank++;
    view_.extents[place] = (joins ? view_.extents[outer] : 1) * view.extents[axis];
    view_.strides[place] = view.strides[axis];
  }
}

}  // namespace isogrid::detail
