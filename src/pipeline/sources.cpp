#include "pipeline/sources.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "isogrid/pipeline/erased_steps.hpp"
#include "isogrid/pipeline/strided_definition.hpp"
#include "isogrid/steps/sources/frames.hpp"
#include "isogrid/steps/sources/planes.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/pipeline_steps.hpp"

namespace isogrid::detail {

namespace {

/// A source of one node.
class ArraySource : public Source {
 public:
  ArraySource(const StepTraits& traits, const PixelType& pixel, const Shape& images,
              std::shared_ptr<void> owner)
      : Source{pixel, images, 0}, traits_{traits}, owner_{std::move(owner)} {}

  Nodes nodes(Binding* binding) const final {
    Nodes made;
    made.reserve(4);
    Node& node = append_node(made, {traits_, type}, 0, shape);
    if (binding == nullptr) return made;
    note_reads(*binding);
    if (binding->on_host())
      node.stage = stage();
    else
      node.definition = &binding->keep<DeviceValue>(definition(*binding));
    return made;
  }

 private:
  virtual void note_reads(Binding& binding) const = 0;
  virtual Recipe stage() const = 0;
  virtual DeviceValue definition(Binding& binding) const = 0;

  StepTraits traits_;
  std::shared_ptr<void> owner_;
};

Extents<2> image_extents(const Region& view) {
  return {view.extents[view.rank - 2], view.extents[view.rank - 1]};
}

PixelType pixel_in(const Array& pixels) {
  return pixel_of(pixels.type, static_cast<int>(pixels.extents[pixels.rank - 1]));
}

Shape shape_in(const Array& pixels) { return Shape{pixels.shape().first(pixels.rank - 1)}; }

/// Packed pixels, or with `is_planar` a view of `{items, channels, rows, cols}`.
class ViewSource final : public ArraySource {
 public:
  ViewSource(const Array& pixels, const Region& view, bool is_planar)
      : ArraySource{is_planar ? PlanarSource<float, 3>::traits : traits_of_read, pixel_in(pixels),
                    shape_in(pixels), pixels.owner},
        view_{view},
        is_planar_{is_planar} {}

 private:
  void note_reads(Binding& binding) const override { binding.reads(view_, "source"); }

  Recipe stage() const override {
    const auto find = [](const ViewSource& of, Index item, MemoryRows* planes) {
      if (of.is_planar_)
        find_planes(of.view_, item, planes);
      else
        *planes = rows_of(of.view_, 2, item);
      return image_extents(of.view_);
    };
    return memory_stage({*this, find}, !is_planar_);
  }

  DeviceValue definition(Binding&) const override {
    if (!is_planar_) return struct_of(instance("Reading", {spelling_of(type), "3"}), {view_of(view_, 3)});
    return struct_of(instance("ReadingPlanar",
                              {spelling_of(pixel_of(dtype_of(type))), "4", std::to_string(type.channels)}),
                     {view_of(view_, 4)});
  }

  Region view_;
  bool is_planar_;
};

class ListSource final : public ArraySource {
 public:
  ListSource(const PixelType& pixel, const Shape& images, std::vector<Region> frames,
             std::shared_ptr<void> owner)
      : ArraySource{ReadFrameList<View<float, 2>>::traits, pixel, images, std::move(owner)},
        frames_{std::move(frames)} {}

 private:
  void note_reads(Binding& binding) const override {
    binding.moves_pixels();
    for (const Region& frame : frames_) binding.reads(frame, "source");
  }

  Recipe stage() const override {
    const auto find = [](const std::vector<Region>& frames, Index item, MemoryRows* planes) {
      *planes = rows_of(frames[item], 2, 0);
      return image_extents(frames[item]);
    };
    return memory_stage({frames_, find}, /*packed=*/true);
  }

  DeviceValue definition(Binding& binding) const override {
    // The layout of a View does not depend on its element.
    using Frame = View<const std::byte, 2>;
    const std::vector<Frame> views{frames_.begin(), frames_.end()};
    const ListEntries entries{reinterpret_cast<const std::byte*>(views.data()), std::ssize(views),
                              sizeof(Frame), alignof(Frame)};
    return struct_of(instance("ReadingFrameList", {instance("View", {"const " + spelling_of(type), "2"})}),
                     {bound_list(entries, binding, "frames")});
  }

  std::vector<Region> frames_;
};

/// All the bytes from an array's lowest to its highest.
Region span_of(const Array& array) {
  Region span{array.data, array.space, 1, {array.count() > 0 ? bytes_of(array.type) : 0}, {1}};
  for (int axis = 0; axis < array.rank && array.count() > 0; ++axis) {
    const Index reach = (array.extents[axis] - 1) * array.strides[axis];
    span.data += min(reach, Index{0});
    span.extents[0] += abs(reach);
  }
  return span;
}

class StridedSource final : public ArraySource {
 public:
  /// One array, which may be a batch; or a list of images.
  StridedSource(std::span<const Array> arrays, const Shape& images, bool is_list, std::shared_ptr<void> owner)
      : ArraySource{{.name = "read strided",
                     .footprint = Footprint::source,
                     .cost = 8,
                     .sizing = is_list ? Sizing::ragged : Sizing::as_before},
                    pixel_in(arrays[0]),
                    images,
                    std::move(owner)},
        item_stride_{arrays[0].rank > 3 ? arrays[0].strides[0] : 0},
        is_list_{is_list} {
    for (const Array& array : arrays) {
      const Index *const extents = array.extents + array.rank - 3, *const strides =
                                                                       array.strides + array.rank - 3;
      layouts_.push_back({array.data, extents[0], extents[1], strides[0], strides[1], strides[2]});
      spans_.push_back(span_of(array));
    }
  }

 private:
  void note_reads(Binding& binding) const override {
    binding.moves_pixels();
    for (const Region& span : spans_) binding.reads(span, "source");
  }

  Recipe stage() const override {
    return strided_stage({*this, [](const StridedSource& of, Index item) {
                            StridedLayout layout = of.layouts_[of.is_list_ ? item : 0];
                            layout.first += item * of.item_stride_;
                            return layout;
                          }});
  }

  DeviceValue definition(Binding& binding) const override {
    const StridedBatch batch{ItemList{layouts_}.bind(binding, "frames"), item_stride_, is_list_};
    return struct_of(instance("ReadingStrided", {spelling_of(type)}), {device_value(batch)});
  }

  std::vector<StridedLayout> layouts_;
  std::vector<Region> spans_;
  Index item_stride_;
  bool is_list_;
};

void require_pixels(const Array& pixels) {
  if (pixels.type == DType::uint64)
    throw TypeError{"read: a Pipeline has no pixels of uint64; convert them to int64"};
  if (const Index channels = pixels.extents[pixels.rank - 1]; channels < 1 || channels > max_channels)
    throw ShapeError{text("read: an image of ", shape_text(pixels.shape()), " has ", channels,
                          " channels, but a pixel has 1 to ", max_channels,
                          "; say so if the channels come first")};
  double numbers = 1;
  for (const Index extent : pixels.shape()) numbers *= static_cast<double>(max(extent, Index{1}));
  if (numbers > static_cast<double>(max_elements)) throw_too_many_elements(pixels.shape());
}

/// A View's strides are positive. So an axis that runs backwards is read forwards, and a step turns it round.
bool turn_forwards(Array& pixels, int from_last) {
  const int axis = pixels.rank - from_last;
  if (pixels.strides[axis] >= 0 || pixels.extents[axis] < 2 || pixels.count() == 0) return false;
  pixels.data += (pixels.extents[axis] - 1) * pixels.strides[axis];
  pixels.strides[axis] = -pixels.strides[axis];
  return true;
}

const Pipeline& reversal_of_three() {
  static const auto* const swap = new Pipeline{swap_rb};
  return *swap;
}

/// The source of the pixels as they lie, if they are packed or planar.
std::shared_ptr<const Source> view_source(const Array& pixels) {
  if (pixels.fits_view(1)) return std::make_shared<ViewSource>(pixels, pixels.region(1), false);
  const Array planes = pixels.with_axis_moved(pixels.rank - 1, pixels.rank - 3);
  if (pixel_in(pixels).channels > 1 && planes.fits_view(0))
    return std::make_shared<ViewSource>(pixels, planes.region(0), true);
  return nullptr;
}

}  // namespace

MemoryRows rows_of(const Region& view, int item_rank, Index item) {
  MemoryRows rows{view.data, view.rank > 1 ? view.strides[view.rank - 2] : 0};
  for (int axis = view.rank - item_rank - 1; axis >= 0; item /= view.extents[axis--])
    rows.first += item % view.extents[axis] * view.strides[axis];
  return rows;
}

void find_planes(const Region& view, Index item, MemoryRows* planes) {
  const MemoryRows first = rows_of(view, 3, item);
  for (Index c = 0; c < view.extents[view.rank - 3]; ++c)
    planes[c] = {first.first + c * view.strides[view.rank - 3], first.pitch};
}

PipelineChain read_array(Array pixels) {
  require_pixels(pixels);
  const Array given = pixels;
  const bool swaps = pixel_in(pixels).channels == 3 && turn_forwards(pixels, 1);
  const bool mirrors = turn_forwards(pixels, 2), inverts = turn_forwards(pixels, 3);
  std::shared_ptr<const Source> source = view_source(pixels);
  const bool transposes = source == nullptr;
  if (transposes) {
    pixels = pixels.with_axis_moved(pixels.rank - 2, pixels.rank - 3);
    source = view_source(pixels);
  }
  if (source == nullptr)
    return PipelineChain{
        std::make_shared<StridedSource>(std::span{&given, 1}, shape_in(given), false, given.owner)};
  PipelineChain chain{source};
  if (transposes) chain.add_unnumbered(transpose);
  if (mirrors) chain.add_unnumbered(flip_left_right);
  if (inverts) chain.add_unnumbered(flip_up_down);
  if (swaps) chain.add_unnumbered(reversal_of_three());
  return chain;
}

PipelineChain read_arrays(std::span<const Array> images) {
  if (images.empty())
    throw ShapeError{"read: the list of images is empty, and so has no type; give an empty batch"};
  const auto owners = std::make_shared<std::vector<std::shared_ptr<void>>>();
  std::vector<Extents<2>> sizes;
  std::vector<Region> frames;
  for (const Array& image : images) {
    require_pixels(image);
    if (pixel_in(image) != pixel_in(images[0]))
      throw TypeError{text("read: image 0 has ", pixel_text(pixel_in(images[0])), ", but image ",
                           sizes.size(), " has ", pixel_text(pixel_in(image)),
                           "; convert them to one kind of pixel")};
    owners->push_back(image.owner);
    sizes.emplace_back(image.extents[0], image.extents[1]);
    if (image.fits_view(1)) frames.push_back(image.region(1));
  }
  if (frames.size() < images.size())
    return PipelineChain{std::make_shared<StridedSource>(images, shape_of_frames(sizes), true, owners)};
  return PipelineChain{
      std::make_shared<ListSource>(pixel_in(images[0]), shape_of_frames(sizes), std::move(frames), owners)};
}

}  // namespace isogrid::detail
