#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "isogrid/core/extents.hpp"
#include "isogrid/core/function_ref.hpp"
#include "isogrid/core/rect.hpp"

namespace isogrid::detail {

/// What the host knows of the values at some step of a chain. The last two axes are the rows and columns of
/// an image; any before them count the items of a batch. A chain of rank 1 is a single row.
class Shape {
 public:
  explicit Shape(std::span<const Index> extents);

  // These are out of line, because each step of a chain copies the shapes before it.
  Shape(const Shape&);
  Shape(Shape&&) noexcept;
  Shape& operator=(const Shape&);
  Shape& operator=(Shape&&) noexcept;
  ~Shape();

  std::span<const Index> extents() const { return {extents_, static_cast<std::size_t>(rank_)}; }
  Index items() const;
  Index rows() const { return rank_ > 1 ? extents_[rank_ - 2] : 1; }
  Index cols() const { return extents_[rank_ - 1]; }
  bool empty() const { return items() == 0 || (uniform() && (rows() == 0 || cols() == 0)); }

  /// Whether all images are known to have `rows()` and `cols()`.
  bool uniform() const { return !irregularity_; }

  /// A size that no image exceeds, if the host knows one that geometry can work with.
  std::optional<Size> largest() const;

  /// The rows and columns of an item, if the host knows them. A single image stands for every item.
  std::optional<Extents<2>> extents_of_item(Index item) const;

  /// The same batch, of images of that size.
  Shape with_size(Size size) const;
  /// The same batch, with a size for each item. Errors call an item by `noun`.
  Shape with_sizes(std::vector<Size> sizes, const char* noun = "image") const;
  /// The same batch, of images whose sizes only the executor will know. `why` goes into the error of a step
  /// that needs them to be of one size.
  Shape with_unknown_sizes(const char* why) const;
  /// The same batch, after a step that changes the size of each image. Unknown sizes stay unknown.
  Shape with_each_size(FunctionRef<Size(Size)> change) const;
  /// The batch of a step that has a list with one entry for each item. A single image is used for all of
  /// them.
  Shape with_list(Index entries, std::string_view call, std::string_view entry_name) const;

  /// Throws ShapeError unless the images are known to be of one size, or there are none.
  void require_uniform() const;
  /// Geometry works in ints. Throws ShapeError if an image is too large for that.
  void require_int_sides(std::string_view call) const;
  /// Throws ShapeError unless a sink of those extents takes exactly these values. Leading axes of length 1 do
  /// not count. `planes` is the number of channels of a sink that has an axis for them, and else 0.
  void require_fit(std::span<const Index> sink, int planes, std::string_view sink_name) const;
  /// Fills `axes` as `extents_of` says.
  void copy_extents(std::span<Index> axes) const;

 private:
  struct Irregularity;

  Shape with_irregularity(Irregularity irregularity) const;

  int rank_;
  Index extents_[max_rank]{};
  std::shared_ptr<const Irregularity> irregularity_;
};

/// Whether the images of `whole` are known to have exactly twice the rows and the columns.
bool is_half_of(const Shape& half, const Shape& whole);

/// The shape that all have. Throws ShapeError if there is none.
Shape common_shape(std::span<const Shape> shapes, std::string_view call);

/// Whether `other` has the extents of `batch`, or is a single image, which is then broadcast.
bool goes_with(const Shape& batch, const Shape& other);

/// As `common_shape`, but a single image may stand beside a batch.
Shape common_batch(std::span<const Shape> shapes, std::string_view call);

}  // namespace isogrid::detail
