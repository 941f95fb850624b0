// The stages that decode YUV frames.
#include "cpu/simd/yuv.hpp"

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

namespace {

/// Chroma is spread to full width in a strip, which then serves all the rows that share it.
class YuvStage : public Stage {
 public:
  YuvStage(const StageSite& site, PerItem<YuvPlanes> frames)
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

/// The same pixels, rounded to packed bytes. Those that the routine does not take go through floats.
class YuvToBytesStage : public Stage {
 public:
  YuvToBytesStage(const StageSite& site, PerItem<YuvPlanes> frames)
      : Stage{site.rounded_format(/*packed=*/true)},
        frames_{frames},
        simd_{yuv_routines(site.set)},
        by_floats_{in_layout(converted(std::make_unique<YuvStage>(site, frames), 1, site.set), Layout::packed,
                             site.set)} {}

  void read(Index row, Index col, int count, Room room) override {
    const int head = static_cast<int>(col & 1), body = (count - head) / 2 * 2;
    if (frame_.sample_bytes > 1 || body < fewest_yuv_pixels) {
      by_floats_->read(row, col, count, room);
      return;
    }
    const auto chroma = [&](const MemoryRows& plane) {
      return plane.first + (row >> frame_.row_shift) * plane.pitch + (col + head) / 2 * frame_.chroma_step;
    };
    const YuvSamples samples{frame_.luma.first + row * frame_.luma.pitch + (col + head) * frame_.luma_step,
                             chroma(frame_.u), chroma(frame_.v), frame_.chroma_step};
    simd_.decode(frame_.to_rgb, samples, body, room[0] + 3 * head);
    if (head > 0) by_floats_->read(row, col, 1, room);
    if (std::byte* last = room[0] + 3 * (head + body); head + body < count)
      by_floats_->read(row, col + count - 1, 1, &last);
  }

 private:
  void start(Index item) override {
    follow(*by_floats_, item);
    frame_ = frames_(item);
  }

  PerItem<YuvPlanes> frames_;
  const YuvRoutines& simd_;
  StagePtr by_floats_;
  YuvPlanes frame_{};
};

}  // namespace

Recipe yuv_stage(PerItem<YuvPlanes> frames) {
  return recipe_from([frames](const StageSite& site) -> StagePtr {
    if (site.leeway.channel_bytes == 1 && site.wanted != Layout::planar &&
        yuv_routines(site.set).decode != nullptr)
      return std::make_unique<YuvToBytesStage>(site, frames);
    return std::make_unique<YuvStage>(site, frames);
  });
}

}  // namespace isogrid::detail
