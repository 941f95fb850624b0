// Stages that start a chain, or a pass after the first.
#include "cpu/stages/stage.hpp"
#include "isogrid/steps/sources/generate.hpp"
#include "isogrid/steps/sources/read.hpp"

namespace isogrid::detail {

namespace {

class MemoryStage : public Stage {
 public:
  MemoryStage(const Site& site, PlaneFinder find, bool packed)
      : Stage{site.format(packed)}, find_{find}, planes_(format.planes()) {}

  void read(Index row, Index col, int count, Room room) override {
    // The processor does not foresee a walk up or down a column of strips.
    const Index later_row = row + strips_ahead * (row - std::exchange(latest_row_, row));
    const bool prefetches = std::exchange(latest_col_, col) == col && later_row >= 0 && later_row < rows;
    for (const MemoryRows& plane : planes_) {
      *room++ = plane.first + row * plane.pitch + col * step_;
      if (prefetches) prefetch_bytes(plane.first + later_row * plane.pitch + col * step_, count * step_);
    }
  }

  std::optional<MemoryRows> in_memory() const override {
    return planes_.size() == 1 ? std::optional{planes_[0]} : std::nullopt;
  }

 private:
  static constexpr Index strips_ahead = 3;

  void start(Index item) override {
    const Extents<2> extents = find_(item, planes_.data());
    rows = extents[0];
    cols = extents[1];
  }

  PlaneFinder find_;
  std::vector<MemoryRows> planes_;
  Index step_ = format.step();
  Index latest_row_ = 0, latest_col_ = -1;
};

class GeneratedStage : public Stage {
 public:
  GeneratedStage(const Site& site, const void* parameters, Loop loop)
      : Stage{site.format()}, parameters_{parameters}, loop_{loop}, set_{site.set} {
    rows = site.node().shape.rows();
    cols = site.node().shape.cols();
  }

  void read(Index row, Index col, int count, Room room) override {
    loop_(set_, {parameters_, item_, row, col, count, nullptr, room});
  }

 private:
  void start(Index item) override { item_ = item; }

  const void* parameters_;
  Loop loop_;
  InstructionSet set_;
  Index item_ = 0;
};

/// Chroma is spread to full width in a strip, which then serves all the rows that share it.
class YuvStage : public Stage {
 public:
  YuvStage(const Site& site, PerItem<YuvPlanes> frames)
      : Stage{site.format()}, frames_{frames}, set_{site.set} {}

  void read(Index row, Index col, int count, Room room) override {
    if (frame_.sample_bytes == 2)
      convert<std::uint16_t, 1, 2>(row, col, count, room);
    else if (frame_.luma_step == 2)
      convert<std::uint8_t, 2, 4>(row, col, count, room);
    else if (frame_.chroma_step == 2)
      convert<std::uint8_t, 1, 2>(row, col, count, room);
    else
      convert<std::uint8_t, 1, 1>(row, col, count, room);
  }

  std::optional<YuvWindow> in_yuv() const override { return YuvWindow{frame_}; }

 private:
  void start(Index item) override {
    frame_ = frames_(item);
    rows = frame_.rows;
    cols = frame_.cols;
    spread_.top = -1;
  }

  /// The steps count in samples.
  template <class Sample, int LumaStep, int ChromaStep>
  void convert(Index row, Index col, int count, Planes to) {
    const Area samples{row >> frame_.row_shift, col >> 1, 0, (col + count - 1) >> 1};
    if (samples.top != spread_.top || samples.left != spread_.left || samples.right != spread_.right)
      spread<Sample, ChromaStep>(samples);
    const Index odd = (col & 1) * Index{sizeof(Sample)};
    vectorized(set_, [count, to_rgb = frame_.to_rgb, red = to[0], green = to[1], blue = to[2],
                      luma = frame_.luma.first + row * frame_.luma.pitch + col * frame_.luma_step,
                      u = chroma_.planes()[0] + odd, v = chroma_.planes()[1] + odd] {
      ISOGRID_INDEPENDENT_ITERATIONS
      for (Index i = 0; i < count; ++i) {
        const Vec<float, 3> rgb =
            to_rgb(value_at<Sample>(luma, i * LumaStep), value_at<Sample>(u, i), value_at<Sample>(v, i));
        store(red + i * Index{sizeof(float)}, rgb[0]);
        store(green + i * Index{sizeof(float)}, rgb[1]);
        store(blue + i * Index{sizeof(float)}, rgb[2]);
      }
    });
  }

  template <class Sample, int Step>
  void spread(const Area& samples) {
    using Twice = std::conditional_t<sizeof(Sample) == 1, std::uint16_t, std::uint32_t>;
    spread_ = samples;
    const auto count = static_cast<int>(samples.right - samples.left + 1);
    Room room = chroma_.room(2 * count);
    for (const MemoryRows& plane : {frame_.u, frame_.v})
      compute_plane(
          set_, *room++, count,
          [from = plane.first + samples.top * plane.pitch + samples.left * frame_.chroma_step](Index i) {
            const Twice sample = value_at<Sample>(from, i * Step);
            return static_cast<Twice>(sample | sample << 8 * sizeof(Sample));
          });
  }

  PerItem<YuvPlanes> frames_;
  InstructionSet set_;
  YuvPlanes frame_{};
  Area spread_{};
  Strip chroma_{{pixel_type_of<Vec<std::uint16_t, 2>>}};
};

}  // namespace

Recipe memory_stage(PlaneFinder find, bool packed) { return recipe_for<MemoryStage>(find, packed); }

Recipe generated_stage(const void* parameters, Loop loop) {
  return recipe_for<GeneratedStage>(parameters, loop);
}

Recipe yuv_stage(PerItem<YuvPlanes> frame) { return recipe_for<YuvStage>(frame); }

StagePtr stored_stage(const Site& site) {
  const auto find = [](const StoredImages& images, Index item, MemoryRows* planes) {
    planes[0] = {images.start_of(item), images.pitch};
    return Extents<2>{Index{images.size_of(item).height}, Index{images.size_of(item).width}};
  };
  return std::make_unique<MemoryStage>(site, PlaneFinder{site.node().stored, find}, /*packed=*/true);
}

}  // namespace isogrid::detail
