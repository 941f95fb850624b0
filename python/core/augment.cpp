#include "augment.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "isogrid/steps/draws.hpp"
#include "isogrid/steps/geometry/labels.hpp"

namespace isogrid::python {
namespace {

namespace nb = nanobind;

template <int N>
using Floats = std::array<float, N>;

using Sizes = std::vector<std::pair<int, int>>;

struct BatchDraws {
  std::vector<Draws> items;

  /// `draw(draws, item)` gives a struct of numbers. Nothing is drawn if it throws.
  template <class Number, class Draw>
  auto each(const Draw& draw) {
    using Drawn = std::invoke_result_t<Draw, Draws&, std::size_t>;
    std::vector<Draws> after = items;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a draw may be a single number.
    std::vector<std::array<Number, sizeof(Drawn) / sizeof(Number)>> all(items.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = detail::bit_cast<typename decltype(all)::value_type>(draw(after[i], i));
    items = std::move(after);
    return all;
  }

  template <class Number, class Result, class... Arguments>
  static auto alike(Result (Draws::*draw)(Arguments...)) {
    return [draw](BatchDraws& batch, Arguments... arguments) {
      return batch.each<Number>([&](Draws& own, std::size_t) { return (own.*draw)(arguments...); });
    };
  }

  /// The ranges come as their floats in a row.
  template <class Number, class Result, class Ranges>
  static auto by_size(Result (Draws::*draw)(Size, const Ranges&)) {
    return
        [draw](BatchDraws& batch, const Sizes& sizes, const Floats<sizeof(Ranges) / sizeof(float)>& ranges) {
          return batch.each<Number>([&](Draws& own, std::size_t i) {
            return (own.*draw)({.width = sizes.at(i).first, .height = sizes.at(i).second},
                               std::bit_cast<Ranges>(ranges));
          });
        };
  }
};

/// A row of 4 is a box, and one of 2 a point.
template <int N>
std::vector<Floats<N>> moved(const Geometry& geometry, std::vector<Floats<N>> rows,
                             const std::vector<Index>& items, bool is_forward) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto move = [&](const auto& label) {
      return is_forward ? geometry.forward(items.at(i), label) : geometry.back(items.at(i), label);
    };
    if constexpr (N == 2) {
      rows[i] = std::bit_cast<Floats<2>>(move(std::bit_cast<Vec<float, 2>>(rows[i])));
    } else {
      const Detection box = move(Detection{rows[i][0], rows[i][1], rows[i][2], rows[i][3]});
      rows[i] = {box.left, box.top, box.right, box.bottom};
    }
  }
  return rows;
}

}  // namespace

void define_augmentation(nb::module_& module) {
  nb::class_<BatchDraws>(module, "Draws")
      .def("__init__",
           [](BatchDraws* made, std::uint64_t seed, const std::vector<Index>& numbers) {
             new (made) BatchDraws;
             for (const Index number : numbers) made->items.emplace_back(seed, number);
           })
      .def("uniform", BatchDraws::alike<float>(&Draws::uniform))
      .def("integer", BatchDraws::alike<int>(&Draws::integer))
      .def("chance", BatchDraws::alike<bool>(&Draws::chance))
      .def("normal", BatchDraws::alike<float>(&Draws::normal))
      .def("resized_crop", BatchDraws::by_size<int>(&Draws::resized_crop))
      .def("erasing", BatchDraws::by_size<int>(&Draws::erasing))
      .def("affine", BatchDraws::by_size<float>(&Draws::affine))
      .def("color_jitter", [](BatchDraws& batch, const Floats<4>& ranges) {
        return batch.each<float>(
            [&](Draws& own, std::size_t) { return own.color_jitter(std::bit_cast<ColorJitter>(ranges)); });
      });

  nb::class_<Geometry>(module, "Geometry")
      .def("items", &Geometry::items)
      .def("source_of", &Geometry::source_of)
      .def("matrix", [](const Geometry& geometry,
                        Index item) { return std::bit_cast<Floats<9>>(geometry.matrix(item)); })
      .def("shows", [](const Geometry& geometry, Index item, float x,
                       float y) { return geometry.shows(item, {x, y}); })
      .def("move_points", moved<2>)
      .def("move_boxes", moved<4>);
}

}  // namespace isogrid::python
