#include "isogrid/planner/shape.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

std::span<const Index> without_leading_ones(std::span<const Index> extents) {
  while (extents.size() > 1 && extents.front() == 1) extents = extents.subspan(1);
  return extents;
}

bool alike(const Shape& a, const Shape& b) {
  return a.uniform() && b.uniform() &&
         std::ranges::equal(without_leading_ones(a.extents()), without_leading_ones(b.extents()));
}

/// Both are among `shapes`.
void require_alike(std::span<const Shape> shapes, const Shape& model, const Shape& shape,
                   std::string_view call) {
  if (!model.uniform() || !shape.uniform())
    throw ShapeError{text(call, ": the images of an input differ in size; resize them to one size first")};
  if (!alike(model, shape))
    throw ShapeError{text(call, ": input ", &model - shapes.data(), " is ", shape_text(model.extents()),
                          " but input ", &shape - shapes.data(), " is ", shape_text(shape.extents()),
                          "; make them equal")};
}

}  // namespace

struct Shape::Irregularity {
  std::vector<Size> sizes;  ///< Empty if they are not known.
  const char* words;        ///< What an item is called, or why the sizes are not known.
  Size largest{};

  std::string reason() const {
    if (sizes.empty()) return words;
    const auto other = std::ranges::find_if(sizes, [&](Size size) { return size != sizes[0]; });
    const auto described = [&](Index item) {
      return text(words, ' ', item, " is ", sizes[item].width, " wide and ", sizes[item].height, " high");
    };
    return text(described(0), " but ", described(other - sizes.begin()));
  }
};

Shape::Shape(std::span<const Index> extents) : rank_{static_cast<int>(extents.size())} {
  std::ranges::copy(extents, extents_);
}

Shape::Shape(const Shape&) = default;
Shape::Shape(Shape&&) noexcept = default;
Shape& Shape::operator=(const Shape&) = default;
Shape& Shape::operator=(Shape&&) noexcept = default;
Shape::~Shape() = default;

Index Shape::items() const {
  return std::accumulate(extents_, extents_ + std::max(rank_ - 2, 0), Index{1}, std::multiplies{});
}

Shape Shape::with_size(Size size) const {
  Shape sized{extents()};
  sized.rank_ = std::max(rank_, 2);
  sized.extents_[sized.rank_ - 2] = size.height;
  sized.extents_[sized.rank_ - 1] = size.width;
  return sized;
}

Shape Shape::with_irregularity(Irregularity irregularity) const {
  Shape irregular = with_size({});
  irregular.irregularity_ = std::make_shared<const Irregularity>(std::move(irregularity));
  return irregular;
}

Shape Shape::with_sizes(std::vector<Size> sizes, const char* noun) const {
  Size largest;
  for (const Size size : sizes)
    largest = {std::max(largest.width, size.width), std::max(largest.height, size.height)};
  if (std::ranges::all_of(sizes, [&](Size size) { return size == largest; })) return with_size(largest);
  return with_irregularity({std::move(sizes), noun, largest});
}

Shape Shape::with_unknown_sizes(const char* why) const { return with_irregularity({{}, why}); }

Shape Shape::with_each_size(FunctionRef<Size(Size)> change) const {
  if (uniform()) return with_size(change({.width = cols(), .height = rows()}));
  if (irregularity_->sizes.empty()) return *this;
  std::vector<Size> sizes = irregularity_->sizes;
  for (Size& size : sizes) size = change(size);
  return with_sizes(std::move(sizes));
}

std::optional<Size> Shape::largest() const {
  if (!uniform()) return irregularity_->sizes.empty() ? std::nullopt : std::optional{irregularity_->largest};
  if (std::max(rows(), cols()) > std::numeric_limits<int>::max()) return std::nullopt;
  return Size{.width = cols(), .height = rows()};
}

std::optional<Extents<2>> Shape::extents_of_item(Index item) const {
  if (uniform()) return Extents{rows(), cols()};
  if (irregularity_->sizes.empty()) return std::nullopt;
  const Size size = irregularity_->sizes.at(item);
  return Extents{size.height, size.width};
}

Shape Shape::with_list(Index entries, std::string_view call, std::string_view entry_name) const {
  if (rank_ > 2 && items() == entries) return *this;
  if (items() != 1)
    throw ShapeError{text(call, ": ", entries, " ", entry_name, " for a batch of ", items(),
                          " images; give one for each image, or one for all that is not in a list")};
  Shape batch{Extents{entries, rows(), cols()}};
  batch.irregularity_ = irregularity_;
  return batch;
}

void Shape::require_uniform() const {
  if (!uniform() && items() > 0)
    throw ShapeError{
        text("transform: ", irregularity_->reason(), "; resize them to one size before the sink")};
}

void Shape::require_int_sides(std::string_view call) const {
  constexpr Index longest = std::numeric_limits<int>::max();
  if (std::max(rows(), cols()) > longest)
    throw ShapeError{text(call, ": an image of ", rows(), " x ", cols(), " has a side over the limit of ",
                          longest, "; slice the view first")};
}

void Shape::require_fit(std::span<const Index> sink, int planes, std::string_view sink_name) const {
  // A batch of no items has no size to get wrong.
  if (items() == 0 && std::ranges::count(sink, 0) > 0) return;
  require_uniform();

  std::vector<Index> needed{extents_, extents_ + std::max(rank_ - 2, 0)};
  if (planes > 0) needed.push_back(planes);
  if (planes > 0 || rank_ > 1) needed.push_back(rows());
  needed.push_back(cols());
  if (!std::ranges::equal(without_leading_ones(needed), without_leading_ones(sink)))
    throw ShapeError{text("transform: the chain gives ", shape_text(needed), " but the view given to ",
                          sink_name, " is ", shape_text(sink), "; make the two equal")};
}

void Shape::copy_extents(std::span<Index> axes) const {
  if (!uniform() && items() > 0)
    throw ShapeError{text("extents_of: ", irregularity_->reason(), "; resize them to one size first")};
  const std::span<const Index> needed = without_leading_ones(extents());
  if (needed.size() > axes.size())
    throw ShapeError{text("extents_of: the chain gives ", shape_text(needed),
                          ", which does not fit a rank of ", axes.size(), "; ask for ", needed.size(),
                          " or more")};
  std::ranges::fill(axes, 1);
  std::ranges::copy(needed, axes.last(needed.size()).begin());
}

bool is_half_of(const Shape& half, const Shape& whole) {
  return whole.uniform() && whole.rows() == 2 * half.rows() && whole.cols() == 2 * half.cols();
}

Shape common_shape(std::span<const Shape> shapes, std::string_view call) {
  for (const Shape& shape : shapes) require_alike(shapes, shapes[0], shape, call);
  return shapes[0];
}

bool goes_with(const Shape& batch, const Shape& other) {
  const bool is_broadcast =
      other.items() == 1 && other.uniform() && other.rows() == batch.rows() && other.cols() == batch.cols();
  return is_broadcast || alike(batch, other);
}

Shape common_batch(std::span<const Shape> shapes, std::string_view call) {
  const auto batch = std::ranges::find_if(shapes, [](const Shape& shape) { return shape.items() != 1; });
  if (batch == shapes.end()) return common_shape(shapes, call);
  for (const Shape& shape : shapes)
    if (!goes_with(*batch, shape)) require_alike(shapes, *batch, shape, call);
  return *batch;
}

}  // namespace isogrid::detail
