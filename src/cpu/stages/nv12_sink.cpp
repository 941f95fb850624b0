#include "cpu/simd/layout.hpp"
#include "cpu/simd/yuv.hpp"
#include "cpu/stages/sink.hpp"
#include "isogrid/steps/sinks/nv12.hpp"

namespace isogrid::detail {

namespace {

/// Keeps the strip of an even row until the one under it comes.
class Nv12Sink : public SinkStage {
 public:
  Nv12Sink(const StageSite& last, const WriteMode&, PerItem<Nv12Output> outputs)
      : SinkStage{input_of(last)}, outputs_{outputs}, set_{last.set} {}

  void start(Index item) override { output_.emplace(outputs_(item)); }

  void put(Index row, Index col, int count) override {
    if (!output_) return;
    if (input->format.packed)
      put_packed(*output_, row, col, count);
    else
      put_planes(*output_, row, col, count, strip_.read(*input, row, col, count));
  }

 private:
  using Pixels = PlaneAccess<RgbToYuv::Rgb>;

  /// Only bytes may be packed.
  static StagePtr input_of(const StageSite& last) {
    const bool may_be_packed = last.format().channel_bytes() == 1 && yuv_routines(last.set).encode != nullptr;
    return last.stage(may_be_packed ? Layout::any : Layout::planar);
  }

  void put_packed(const Nv12Output& output, Index row, Index col, int count) {
    const bool is_upper = row % 2 == 0;
    pixels_[row & 1] = (is_upper && !input->in_memory() ? upper_.fill(*input, row, col, count)
                                                        : strip_.read(*input, row, col, count))[0];
    const int body = count >= fewest_yuv_pixels && (!is_upper || row + 1 < output.rows) ? count / 2 * 2 : 0;
    if (body > 0 && !is_upper) {
      std::byte* const luma[] = {output.luma.memory.address(row - 1, col),
                                 output.luma.memory.address(row, col)};
      yuv_routines(set_).encode(output.to_yuv, pixels_, body, luma,
                                output.chroma.memory.address(row / 2, col / 2));
    }
    if (body == count) return;
    layout_routines(set_).deinterleave({3, 1}, pixels_[row & 1] + 3 * body, count - body,
                                       planes_.room(count - body));
    put_planes(output, row, col + body, count - body, planes_.planes());
  }

  void put_planes(const Nv12Output& output, Index row, Index col, int count, Planes values) {
    const Planes latest = levels_[row & 1].room(count);
    for (int c = 0; c < 3; ++c) {
      if (input->format.channel_bytes() == 1)
        keep_levels<std::uint8_t>(values[c], count, latest[c]);
      else
        keep_levels<float>(values[c], count, latest[c]);
    }
    compute_plane(set_, output.luma.memory.address(row, col), count,
                  [to_yuv = output.to_yuv, pixels = Pixels{latest}](int i) {
                    return saturate_cast<std::uint8_t>(to_yuv.luma(pixels(i)));
                  });
    if (row % 2 == 0 && row + 1 < output.rows) return;
    compute_plane(
        set_, output.chroma.memory.address(row / 2, col / 2), divide_up(count, 2),
        [to_yuv = output.to_yuv, above = Pixels{levels_[0].planes()}, below = Pixels{latest}](int i) {
          const ChromaPair pair = saturate_cast<std::uint8_t>(
              to_yuv.chroma(above(2 * i), above(2 * i + 1), below(2 * i), below(2 * i + 1)));
          return static_cast<std::uint16_t>(pair[0] | pair[1] << 8);
        });
  }

  /// The last value is repeated, for the chroma of an odd width.
  template <class T>
  void keep_levels(const std::byte* from, int count, std::byte* to) const {
    compute_plane(set_, to, count, [from](int i) { return RgbToYuv::level(value_at<T>(from, i)); });
    store(to + count * sizeof(float), value_at<float>(to, count - 1));
  }

  PerItem<Nv12Output> outputs_;
  InstructionSet set_;
  std::optional<Nv12Output> output_;
  std::byte* pixels_[2] = {};
  Format planar_{input->format.type};
  Strip strip_{input->format}, upper_{input->format}, planes_{planar_},
      levels_[2] = {Strip{of_floats(planar_)}, Strip{of_floats(planar_)}};
};

}  // namespace

CpuSink nv12_sink(PerItem<Nv12Output> output) { return sink_recipe<Nv12Sink>(true, output); }

}  // namespace isogrid::detail
