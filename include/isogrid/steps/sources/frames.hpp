#pragma once

#include <vector>

#include "isogrid/chain/border.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/sources/read.hpp"
#include "isogrid/steps/sources/yuv.hpp"

namespace isogrid {

namespace detail {

template <Frame F>
void bind_frame(const F& frame, Binding& binding) {
  const auto reads = [&](const auto& plane) { binding.reads(region_of(plane), "source"); };
  if constexpr (std::derived_from<F, DecodedFrame>)
    FrameAccess::each_plane(frame, reads);
  else
    reads(frame);
}

template <Frame F>
Extents<2> frame_extents(const F& frame) {
  return {image_of(frame).rows(), image_of(frame).cols()};
}

template <Frame F, Sizing Sizes>
struct FrameSource : Step {
  using Value = typename ImageOfFrame<F>::Value;
  static constexpr bool is_yuv = std::derived_from<F, DecodedFrame>;
  static constexpr StepTraits traits{.name = is_yuv ? "read YUV" : "read frames",
                                     .footprint = Footprint::source,
                                     .cost = 8,
                                     .sizing = Sizes,
                                     .in_memory = !is_yuv,
                                     .decodes_yuv = is_yuv};

  template <class Definition>
  static Recipe cpu_stage(const Definition& source) {
    if constexpr (is_yuv)
      return yuv_stage(
          {source, [](const Definition& of, Index item) { return planes_of_yuv(of.image(item)); }});
    else
      return packed_source_stage(source);
  }
};

template <Frame F>
struct ReadFrame : FrameSource<F, Sizing::uniform> {
  F frame;

  Shape shape() const { return Shape{frame_extents(frame)}; }

  ReadingFrame<F> bind(Binding& binding) const {
    binding.moves_pixels();
    bind_frame(frame, binding);
    return {frame};
  }
};

/// Throws ShapeError for a frame that is empty, or has a side over the range of int.
Shape shape_of_frames(std::span<const Extents<2>> frames);

template <Frame F>
struct ReadFrameList : FrameSource<F, Sizing::ragged> {
  ItemList<F> frames;

  Shape shape() const {
    std::vector<Extents<2>> extents;
    for (const F& frame : *frames.owned()) extents.push_back(frame_extents(frame));
    return shape_of_frames(extents);
  }

  ReadingFrameList<F> bind(Binding& binding) const {
    binding.moves_pixels();
    for (const F& frame : *frames.owned()) bind_frame(frame, binding);
    return {frames.bind(binding, "frames")};
  }
};

template <Frame F>
struct ReadFrameTable : FrameSource<F, Sizing::ragged> {
  View<const F, 1> table;

  Shape shape() const {
    return Shape{Extents{table.size(), 0, 0}}.with_unknown_sizes(
        "the frames are in a view, so their sizes are not known");
  }

  ReadingFrameTable<F> bind(Binding& binding) const {
    binding.moves_pixels();
    binding.reads(region_of(table), "table of frames");
    return {table};
  }
};

Recipe framing_stage(CpuBorder zero);

/// See Framing.
struct GuardEmptyFrames : Rearranging<> {
  static constexpr StepTraits traits{.name = "guard empty frames", .footprint = Footprint::address};

  static Shape shape(const Shape& input) { return input; }

  static Framing bind(Binding&) { return {}; }

  template <class Input>
  static Recipe cpu_stage(Framing) {
    return framing_stage(cpu_border<Input>(0));
  }
};

}  // namespace detail

/// Starts a chain from an Nv12, Nv21, P010, I420 or Yuyv.
template <std::derived_from<detail::DecodedFrame> F>
auto read(const F& frame) {
  return detail::start_chain(detail::ReadFrame<F>{{}, frame});
}

/// Starts a chain from a vector, an array or a span of frames, each with its own size and pitch. The chain
/// copies the list, and borrows the pixels.
template <detail::List Frames>
  requires detail::Frame<detail::EntryOf<Frames>> && requires(const Frames& frames) { std::begin(frames); }
auto read(const Frames& frames) {
  return detail::start_chain(detail::ReadFrameList<detail::EntryOf<Frames>>{{}, detail::list_of(frames)});
}

/// The same from a table in the executor's memory, read when the kernel runs: a replayed graph sees the
/// frames that are in it then. The host cannot check those for their memory space, or for overlap with the
/// sink.
template <detail::Frame F>
auto read_table(View<F, 1> table) {
  const auto frames = detail::start_chain(detail::ReadFrameTable<std::remove_const_t<F>>{{}, table});
  return detail::Chain{detail::append(frames.steps(), detail::GuardEmptyFrames{}, 0)};
}

}  // namespace isogrid
