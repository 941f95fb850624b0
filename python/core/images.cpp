#include "images.hpp"

#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "core/text.hpp"
#include "isogrid/pipeline/transform.hpp"
#include "isogrid/steps/sources/frames.hpp"
#include "pipeline/resolved_step.hpp"
#include "pipeline/scalar.hpp"
#include "pipeline/sinks.hpp"
#include "pipeline/sources.hpp"

namespace isogrid::python {

using detail::text;

namespace {

YuvEncoding encoding_of(std::string_view matrix, std::string_view range) {
  const auto place = [](std::string_view name, std::initializer_list<std::string_view> names) {
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) throw ValueError{text("YUV: '", name, "' is none of ", detail::listed(names))};
    return static_cast<int>(found - names.begin());
  };
  return {static_cast<YuvMatrix>(place(matrix, {"bt601", "bt709", "bt2020"})),
          static_cast<YuvRange>(place(range, {"limited", "full"}))};
}

/// Throws unless a View of such pixels can be made of the plane.
void require_plane(const Array& plane, const detail::PixelType& wanted, int most_axes) {
  const detail::PixelType given = pixel_of(plane.type, saturate_cast<int>(plane.extents[plane.rank - 1]));
  if (given != wanted)
    throw TypeError{
        text("a plane of this YUV format has ", pixel_text(wanted), ", but one has ", pixel_text(given))};
  if (plane.rank > most_axes || !plane.fits_view(1))
    throw ShapeError{text("a plane of YUV is one image with dense rows, but one of ",
                          detail::shape_text(plane.shape()), " is not")};
}

/// Turns the planes of frames into Views, and keeps them.
class PlaneReader {
 public:
  template <class T>
  View<const T, 2> operator()(nb::handle array) {
    const Borrowed& plane = planes.emplace_back(borrow_images(array, "a plane", false));
    require_plane(plane, detail::pixel_type_of<T>, 3);
    require_same_device(planes[0].device, plane.device, "a plane");
    return View<const T, 2>{plane.region(1)};
  }

  std::vector<Borrowed> planes;
};

template <class Frame, class... Planes>
Images read_frames(const nb::list& given, bool is_batch) {
  PlaneReader reader;
  std::vector<Frame> frames;
  for (const nb::handle frame : given) {
    const YuvEncoding encoding =
        encoding_of(nb::cast<std::string_view>(frame[0]), nb::cast<std::string_view>(frame[1]));
    int place = 2;
    const auto next_plane = [&] { return frame[place++]; };
    frames.push_back(Frame{reader.operator()<Planes>(next_plane())..., encoding});
  }
  const int device = reader.planes.at(0).device;
  return {is_batch ? PipelineChain{isogrid::read(frames)} : PipelineChain{isogrid::read(frames[0])}, device,
          true, std::move(reader.planes)};
}

void run(const Images& images, const detail::SinkPtr& sink, std::uintptr_t stream) {
  const nb::gil_scoped_release others_may_run;
  transform_pipeline(executor_on(images.device, stream), images.chain, *sink);
}

}  // namespace

Images&& Images::then(const Steps& steps) && {
  require_same_device(device, steps.device.value_or(device), "an array among the steps' parameters");
  chain |= steps.pipeline;
  return std::move(*this);
}

Images read_images(nb::handle array, bool channels_first, const Steps& steps) {
  const Borrowed images = borrow_images(array, "the image", channels_first);
  return Images{read_array(images), images.device, images.has_channel_axis}.then(steps);
}

Images read_list(const nb::list& arrays, bool channels_first, const Steps& steps) {
  std::vector<Array> images;
  int device = on_host;
  bool has_channel_axis = false;
  for (const nb::handle array : arrays) {
    const Borrowed image = borrow_images(array, "an image of the list", channels_first);
    if (image.rank > 3)
      throw ShapeError{text("image ", images.size(), " of the list has 4 axes; give single images")};
    if (images.empty()) device = image.device;
    require_same_device(device, image.device, "an image of the list");
    has_channel_axis = has_channel_axis || image.has_channel_axis;
    images.push_back(image);
  }
  return Images{read_arrays(images), device, has_channel_axis}.then(steps);
}

Images read_yuv(std::string_view format, const nb::list& frames, bool is_batch, const Steps& steps) {
  using Byte = std::uint8_t;
  using Word = std::uint16_t;
  if (format == "Nv12") return read_frames<Nv12, Byte, Vec<Byte, 2>>(frames, is_batch).then(steps);
  if (format == "Nv21") return read_frames<Nv21, Byte, Vec<Byte, 2>>(frames, is_batch).then(steps);
  if (format == "P010") return read_frames<P010, Word, Vec<Word, 2>>(frames, is_batch).then(steps);
  if (format == "I420") return read_frames<I420, Byte, Byte, Byte>(frames, is_batch).then(steps);
  return read_frames<Yuyv, Vec<Byte, 2>>(frames, is_batch).then(steps);
}

bool tells_items_apart(const Images& images) {
  return std::ranges::any_of(images.chain.links(), [](const PipelineChain::Link& link) {
    const detail::StepTraits& traits = link.step->declared.traits;
    return traits.broadcasts || traits.uses_position || (traits.has_list && traits.needs_statistics);
  });
}

Images one_item(const Images& images, Index item) {
  constexpr Index longest_exact_side = 1 << 24;
  const Extents<2> size = images.chain.shape().extents_of_item(item).value_or(Extents{0, 0});
  if (size.count() == 0 || max(size[0], size[1]) > longest_exact_side) images.chain.shape().require_uniform();
  Images own = images;
  own.chain.add_unnumbered(crop(std::vector{
      Detection{0, 0, static_cast<float>(size[1]), static_cast<float>(size[0]), static_cast<int>(item)}}));
  return own;
}

void write_images(const Images& images, nb::handle out, bool channels_first, std::uintptr_t stream) {
  Borrowed pixels = borrow(out, "out", Use::write);
  require_same_device(images.device, pixels.device, "out");
  const auto axes = static_cast<int>(images.chain.shape().extents().size());
  if (pixels.rank != axes && pixels.rank != axes + 1)
    throw ShapeError{text("out has ", pixels.rank, " axes")};
  if (pixels.rank == axes)
    pixels.add_axis(1, bytes_of(pixels.type));
  else if (channels_first)
    static_cast<Array&>(pixels) = pixels.with_axis_moved(axes - 2, axes);
  const Array planes = pixels.with_axis_moved(axes, axes - 2);
  if (!pixels.fits_view(1) && !planes.fits_view(0))
    throw ShapeError{
        "out has neither packed pixels nor planes whose rows are dense and run forwards; give a contiguous "
        "array"};
  run(images, pixels.fits_view(1) ? packed_sink(pixels, "out") : planar_sink(planes), stream);
}

void write_nv12_planes(const Images& images, nb::handle luma, nb::handle chroma, std::string_view matrix,
                       std::string_view range, std::uintptr_t stream) {
  Borrowed y = borrow(luma, "the luma of out", Use::write);
  const Borrowed uv = borrow_images(chroma, "the chroma of out", false, Use::write);
  y.add_axis(1, bytes_of(y.type));
  if (y.rank != uv.rank) throw ShapeError{"the chroma of out has one more axis than its luma"};
  require_plane(y, detail::pixel_type_of<std::uint8_t>, 4);
  require_plane(uv, detail::pixel_type_of<detail::ChromaPair>, 4);
  for (const int device : {y.device, uv.device}) require_same_device(images.device, device, "out");
  detail::require_nv12_planes(y.region(1).shape(), uv.region(1).shape());
  run(images, nv12_planes_sink(y, uv, detail::RgbToYuv{encoding_of(matrix, range)}), stream);
}

}  // namespace isogrid::python
