#include "isogrid/steps/geometry/labels.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace isogrid {
namespace detail {
namespace {

/// The x and the y of a position, each times its third number.
using Homogeneous = std::array<double, 3>;
using Polygon = std::vector<Homogeneous>;

constexpr Matrix3 shift_by(double offset) { return {{{1, 0, offset}, {0, 1, offset}, {0, 0, 1}}}; }

constexpr Matrix3 centers_to_edges = shift_by(0.5), edges_to_centers = shift_by(-0.5);

double dot(const Homogeneous& a, const Homogeneous& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Homogeneous operator*(const Matrix3& m, const Homogeneous& point) {
  return {dot(m[0], point), dot(m[1], point), dot(m[2], point)};
}

Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
  Matrix3 product{};
  for (int i = 0; i < 9; ++i) product[i / 3][i % 3] = dot(a[i / 3], {b[0][i % 3], b[1][i % 3], b[2][i % 3]});
  return product;
}

Matrix3 inverted(const Matrix3& m) {
  const auto cofactor = [&](int row, int col) {
    const auto at = [&](int down, int right) { return m[(row + down) % 3][(col + right) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant = dot(m[0], {cofactor(0, 0), cofactor(0, 1), cofactor(0, 2)});
  Matrix3 result{};
  for (int i = 0; i < 9; ++i) result[i / 3][i % 3] = cofactor(i % 3, i / 3) / determinant;
  return result;
}

Matrix3 back_through(const Moves& moves) {
  Matrix3 all = edges_to_centers;
  for (const Move& move : moves.in_order) all = all * move.to_input;
  return all * centers_to_edges;
}

Vec<float, 2> projected(const Homogeneous& point) {
  return {static_cast<float>(point[0] / point[2]), static_cast<float>(point[1] / point[2])};
}

/// Sutherland and Hodgman's clipping. It also drops what lies behind a perspective's horizon, and NaNs.
void clip(Polygon& polygon, Size image) {
  const double width = image.width, height = image.height;
  for (const Homogeneous& edge : {Homogeneous{1, 0, 0}, {0, 1, 0}, {-1, 0, width}, {0, -1, height}}) {
    const Polygon whole = std::exchange(polygon, {});
    for (std::size_t i = 0; i < whole.size(); ++i) {
      const Homogeneous &from = whole[i], &to = whole[(i + 1) % whole.size()];
      const double start = dot(edge, from), end = dot(edge, to), part = start / (start - end);
      if (start >= 0) polygon.push_back(from);
      if (start * end < 0)
        polygon.push_back({std::lerp(from[0], to[0], part), std::lerp(from[1], to[1], part),
                           std::lerp(from[2], to[2], part)});
    }
  }
}

void move_by(const Matrix3& matrix, Polygon& polygon) {
  for (Homogeneous& corner : polygon) corner = matrix * corner;
}

Polygon forward_through(const Moves& moves, Polygon polygon) {
  clip(polygon, moves.input);
  for (const Move& move : moves.in_order) {
    move_by(inverted(move.to_input), polygon);
    clip(polygon, move.output);
  }
  return polygon;
}

Vec<float, 2> moved_by(const Matrix3& matrix, Vec<float, 2> point) {
  return projected(matrix * Homogeneous{point[0], point[1], 1});
}

Polygon corners_of(const Detection& box) {
  if (!both(box.left <= box.right, box.top <= box.bottom)) return {};
  return {
      {box.left, box.top, 1}, {box.right, box.top, 1}, {box.right, box.bottom, 1}, {box.left, box.bottom, 1}};
}

Detection around(const Polygon& polygon, Size image, Index frame) {
  if (polygon.empty()) return {.frame = static_cast<int>(frame)};
  const auto range = [&](int axis, int side) {
    const auto place = [=](const Homogeneous& corner) {
      return clamp(projected(corner)[axis], 0, static_cast<float>(side));
    };
    const auto [low, high] = std::ranges::minmax(polygon, {}, place);
    return std::ranges::minmax_result<float>{place(low), place(high)};
  };
  const auto x = range(0, image.width), y = range(1, image.height);
  return {x.min, y.min, x.max, y.max, static_cast<int>(frame)};
}

}  // namespace

void Moves::add(Vec<double, 2> scale, Vec<double, 2> shift, Index rows, Index cols) {
  in_order.push_back(
      {{{{scale[0], 0, shift[0]}, {0, scale[1], shift[1]}, {0, 0, 1}}}, {.width = cols, .height = rows}});
}

void Moves::add(const Affine& matrix, Size size) {
  Perspective whole;
  for (int row = 0; row < 2; ++row) std::ranges::copy(matrix.m[row], whole.m[row]);
  add(whole, size);
}

void Moves::add(const Perspective& matrix, Size size) {
  // A matrix and its negative are the same map. Clipping needs the one under which the output lies in front.
  const double sign =
      dot({matrix.m[2][0], matrix.m[2][1], matrix.m[2][2]}, {size.width / 2.0, size.height / 2.0, 1}) < 0 ? -1
                                                                                                          : 1;
  Matrix3 exact{};
  for (int i = 0; i < 9; ++i) exact[i / 3][i % 3] = sign * matrix.m[i / 3][i % 3];
  in_order.push_back({centers_to_edges * exact * edges_to_centers, size});
}

void throw_no_geometry_of_remap() {
  throw ValueError{
      "geometry_of: a remap has no matrix by which to move labels; remap a mask of them instead"};
}

ChainMoves::ChainMoves(const Shape& source) {
  for (Index item = 0; item < source.items(); ++item) {
    const std::optional<Extents<2>> extents = source.extents_of_item(item);
    if (!extents)
      throw ShapeError{"geometry_of: only the executor knows the sizes of these images; read a list of them"};
    items.push_back({item, {.width = (*extents)[1], .height = (*extents)[0]}});
  }
}

void ChainMoves::add(const MovesOfItem& step, Index count) {
  std::vector<Size> sizes(items.size());
  std::ranges::transform(items, sizes.begin(), &Moves::output);
  const Outlines input{sizes.data(), std::ssize(sizes)};
  const std::vector<Moves> earlier = std::exchange(items, {});
  for (Index item = 0; item < count && !earlier.empty(); ++item) {
    const Moves own = step ? step(input, item) : moves_of(input.image(item));
    std::vector<Move>& all = items.emplace_back(earlier[own.input_item]).in_order;
    all.insert(all.end(), own.in_order.begin(), own.in_order.end());
  }
}

}  // namespace detail

const detail::Moves& Geometry::of(Index item) const {
  if (item < 0 || item >= items())
    throw ValueError{detail::text("Geometry: there is no item ", item, " among ", items())};
  return items_[item];
}

Vec<float, 2> Geometry::forward(Index item, Vec<float, 2> point) const {
  return detail::moved_by(detail::inverted(detail::back_through(of(item))), point);
}

Vec<float, 2> Geometry::back(Index item, Vec<float, 2> point) const {
  return detail::moved_by(detail::back_through(of(item)), point);
}

bool Geometry::shows(Index item, Vec<float, 2> point) const {
  return !detail::forward_through(of(item), {{point[0] + 0.5, point[1] + 0.5, 1}}).empty();
}

Detection Geometry::forward(Index item, const Detection& box) const {
  return detail::around(detail::forward_through(of(item), detail::corners_of(box)), of(item).output(), item);
}

Detection Geometry::back(Index item, const Detection& box) const {
  const detail::Moves& moves = of(item);
  detail::Polygon polygon = detail::corners_of(box);
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile views::reverse
  for (auto move = moves.in_order.rbegin(); move != moves.in_order.rend(); ++move) {
    detail::clip(polygon, move->output);
    detail::move_by(move->to_input, polygon);
  }
  detail::clip(polygon, moves.input);
  return detail::around(polygon, moves.input, moves.input_item);
}

Perspective Geometry::matrix(Index item) const {
  const detail::Matrix3 exact = detail::back_through(of(item));
  Perspective rounded;
  for (int i = 0; i < 9; ++i) rounded.m[i / 3][i % 3] = static_cast<float>(exact[i / 3][i % 3]);
  return rounded;
}

}  // namespace isogrid
