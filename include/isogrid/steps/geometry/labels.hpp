#pragma once

#include <array>
#include <functional>
#include <vector>

#include "isogrid/chain/chain.hpp"
#include "isogrid/executors/cpu.hpp"
#include "isogrid/steps/geometry/detections_definition.hpp"
#include "isogrid/steps/geometry/orient_definition.hpp"
#include "isogrid/steps/geometry/pad_definition.hpp"
#include "isogrid/steps/geometry/resize_definition.hpp"
#include "isogrid/steps/geometry/warp_definition.hpp"
#include "isogrid/steps/points/only_for_definition.hpp"

// Where a chain moves its pixels. That is read off the steps' own definitions, given images with no pixels.
namespace isogrid {
namespace detail {

using Matrix3 = std::array<std::array<double, 3>, 3>;

/// One change of coordinates. Whole numbers are the edges of pixels.
struct Move {
  Matrix3 to_input;
  Size output;
};

/// How one item of a step, or of a chain, comes from an item of its input.
struct Moves {
  Index input_item = 0;
  Size input{};
  std::vector<Move> in_order{};

  Size output() const { return in_order.empty() ? input : in_order.back().output; }

  /// The input's x and y are `scale` times the output's, plus `shift`.
  void add(Vec<double, 2> scale, Vec<double, 2> shift, Index rows, Index cols);

  /// For a matrix between the centers of pixels.
  void add(const Affine& matrix, Size size);
  void add(const Perspective& matrix, Size size);
};

/// An image that has only a size.
struct Outline {
  using Value = std::uint8_t;
  static constexpr Lineage lineage{};
  static constexpr Offers offers = Offers::single_values;

  Index item;
  Size size;

  ISOGRID_HD Index rows() const { return size.height; }
  ISOGRID_HD Index cols() const { return size.width; }
};

struct Outlines {
  const Size* sizes;
  Index count;

  ISOGRID_HD Outline image(Index item) const { return {count == 1 ? 0 : item, sizes[count == 1 ? 0 : item]}; }
};

inline Moves moves_of(const Outline& image) { return {image.item, image.size}; }

template <class Input, class B>
Moves moves_of(const Cropped<Input, B>& image) {
  Moves moves = moves_of(image.input);
  moves.add({1, 1}, Vec{image.x, image.y}, image.rows(), image.cols());
  return moves;
}

template <class Input, class B>
Moves moves_of(const Padded<Input, B>& image) {
  return moves_of(image.input);
}

template <class Input>
Moves moves_of(const Flipped<Input>& image) {
  const auto [width, height] = Size{.width = image.cols(), .height = image.rows()};
  Moves moves = moves_of(image.input);
  moves.add(Vec{image.left_right ? -1 : 1, image.up_down ? -1 : 1},
            Vec{image.left_right ? int{width} : 0, image.up_down ? int{height} : 0}, height, width);
  return moves;
}

template <class Input>
Moves moves_of(const Transposed<Input>& image) {
  Moves moves = moves_of(image.input);
  if (image.exchanged)
    moves.add(Affine{{{0, 1, 0}, {1, 0, 0}}}, {.width = image.cols(), .height = image.rows()});
  return moves;
}

template <class Input>
Moves moves_of(const Scaled<Input>& image) {
  const auto ratio = [](Index from, Index to) { return static_cast<double>(from) / static_cast<double>(to); };
  Moves moves = moves_of(image.input);
  moves.add({ratio(image.input.cols(), image.cols()), ratio(image.input.rows(), image.rows())}, {0, 0},
            image.rows(), image.cols());
  return moves;
}

/// Throws ValueError.
[[noreturn]] void throw_no_geometry_of_remap();

template <class Image>
  requires requires(const Image& samples) { samples.positions; }
Moves moves_of(const Image& image) {
  if constexpr (std::same_as<decltype(image.positions), PositionMap>) {
    throw_no_geometry_of_remap();
  } else {
    Moves moves = moves_of(image.input);
    moves.add(image.positions.matrix, {.width = image.cols(), .height = image.rows()});
    return moves;
  }
}

template <class Applied, class Input>
Moves moves_of(const Either<Applied, Input>& image) {
  return image.applies ? moves_of(image.applied) : moves_of(image.input);
}

/// Null for a step that leaves every value in its place.
using MovesOfItem = std::function<Moves(const Outlines& input, Index item)>;

constexpr bool moves_values(const StepTraits& traits) {
  return traits.footprint > Footprint::join && (!traits.keeps_size() || traits.role == Role::flip);
}

/// It borrows the definition.
template <class Definition>
MovesOfItem moves_by(const Definition& definition) {
  return [&definition](const Outlines& input, Index item) { return moves_of(definition.image(input, item)); };
}

/// The moves of each item of a chain, which grows by a step at a time.
class ChainMoves {
 public:
  /// Throws ShapeError unless the host knows the source's sizes.
  explicit ChainMoves(const Shape& source);

  void add(const MovesOfItem& step, Index count);

  /// For the steps' lists, which have to lie in the host's memory.
  Binding& binding() { return binding_; }

  std::vector<Moves> items;

 private:
  Cpu host_;
  Binding binding_{host_, "geometry_of"};
};

template <int I = 1, class Steps>
void add_moves(const Steps& steps, ChainMoves& moves) {
  if constexpr (I < Steps::count) {
    const auto& link = get<I>(steps.links);
    if constexpr (moves_values(Steps::declarations[I].traits)) {
      const auto definition = link.step.bind(moves.binding());
      moves.add(moves_by(definition), link.shape.items());
    } else {
      moves.add({}, link.shape.items());
    }
    add_moves<I + 1>(steps, moves);
  }
}

}  // namespace detail

/// Takes labels from the images of a chain's source to one of its items, and back. An item that the chain
/// does not have is a ValueError.
class Geometry {
 public:
  explicit Geometry(std::vector<detail::Moves> items) : items_{std::move(items)} {}

  Index items() const { return std::ssize(items_); }

  /// The image of the source that the item shows.
  Index source_of(Index item) const { return of(item).input_item; }

  /// A point is x and y, of which whole numbers are the centers of pixels, as under `warp`.
  Vec<float, 2> forward(Index item, Vec<float, 2> point) const;
  Vec<float, 2> back(Index item, Vec<float, 2> point) const;

  /// Whether no step cuts that point of the source off.
  bool shows(Index item, Vec<float, 2> point) const;

  /// The box around what no step cuts off. If that is nothing, its corners are 0. Its frame is the item, or
  /// under `back` the image of the source.
  Detection forward(Index item, const Detection& box) const;
  Detection back(Index item, const Detection& box) const;

  /// What `back` does to points, for a kernel or for a `warp`.
  Perspective matrix(Index item) const;

 private:
  const detail::Moves& of(Index item) const;

  std::vector<detail::Moves> items_;
};

/// Throws ValueError for a `remap`, and SpaceError or ShapeError if lists or sizes lie where the host cannot
/// read them.
template <class Steps, int Length>
Geometry geometry_of(const detail::Chain<Steps, Length>& chain) {
  detail::ChainMoves moves{get<0>(chain.steps().links).shape};
  add_moves(chain.steps(), moves);
  return Geometry{std::move(moves.items)};
}

}  // namespace isogrid
