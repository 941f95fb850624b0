#include "isogrid/memory/copy.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

struct Axis {
  Index length, from_stride, to_stride;
};

/// Two regions of one shape as bytes, innermost axis first, with every axis that is dense in both merged into
/// the one inside it. So a dense tensor is one run, and a pitched batch is one set of rows.
std::vector<Axis> merged_axes(const Region& from, const Region& to) {
  std::vector<Axis> axes{{to.element_bytes(), 1, 1}};
  for (int axis = to.rank - 1; axis >= 0; --axis) {
    Axis& inner = axes.back();
    const Axis outer{to.extents[axis], from.strides[axis], to.strides[axis]};
    if (outer.length == 1) continue;
    if (outer.from_stride == inner.length * inner.from_stride &&
        outer.to_stride == inner.length * inner.to_stride)
      inner.length *= outer.length;
    else
      axes.push_back(outer);
  }
  if (axes.size() == 1) axes.push_back({1, axes[0].length, axes[0].length});
  return axes;
}

/// Calls `visit(from_rows, to_rows)` for as few pairs as cover the regions.
template <class Visit>
void each_rows(const Region& from, const Region& to, const Visit& visit) {
  if (to.count() == 0) return;
  const std::vector<Axis> axes = merged_axes(from, to);
  const Index bytes = axes[0].length, rows = axes[1].length;
  const Index planes = to.count() * to.element_bytes() / (bytes * rows);
  for (Index plane = 0; plane < planes; ++plane) {
    Rows from_rows{from.data, from.space, rows, bytes, axes[1].from_stride};
    Rows to_rows{to.data, to.space, rows, bytes, axes[1].to_stride};
    Index rest = plane;
    for (const Axis& axis : std::span{axes}.subspan(2)) {
      from_rows.data += rest % axis.length * axis.from_stride;
      to_rows.data += rest % axis.length * axis.to_stride;
      rest /= axis.length;
    }
    visit(from_rows, to_rows);
  }
}

/// Unlike a kernel, a copy reaches host memory on every executor.
void require_copyable(const Executor& exec, const Region& region, std::string_view role) {
  if (region.space != Space::host) require_reachable(exec, region, "copy", role);
}

}  // namespace

void copy(const Executor& exec, const Region& from, const Region& to) {
  if (!std::ranges::equal(from.shape(), to.shape()))
    throw ShapeError{text("copy: the source is ", shape_text(from.shape()), " but the destination is ",
                          shape_text(to.shape()), "; slice one to the extents of the other")};
  require_copyable(exec, from, "source");
  require_copyable(exec, to, "destination");
  if (from == to) return;
  if (overlap(from, to))
    throw SpaceError{"copy: the source and the destination overlap; go through a third buffer"};
  each_rows(from, to,
            [&](const Rows& source, const Rows& destination) { backend_of(exec).copy(source, destination); });
  backend_of(exec).tally.count_copy(from.space, to.space, to.count() * to.element_bytes());
}

void fill(const Executor& exec, const Region& to, std::span<const std::byte> element) {
  require_reachable(exec, to, "fill", "destination");
  each_rows(to, to, [&](const Rows&, const Rows& rows) { backend_of(exec).fill(rows, element); });
  finish_launch(exec, "fill");
}

}  // namespace isogrid::detail
