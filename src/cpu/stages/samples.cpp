// The samples of warps and remaps. One loop finds the cells of a strip, and SIMD code blends them.
#include <algorithm>

#include "cpu/stages/gather.hpp"

namespace isogrid::detail {

namespace {

constexpr int group = CellRun::group;

class BilinearStage : public GatherStage {
 public:
  BilinearStage(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& outside)
      : GatherStage{site, std::move(positions), outside, /*margin=*/0}, simd_{gather_routines(site.set)} {
    const Index step = input.format.step();
    loaded_cols =
        max(divide_up(has_small_pixels() ? 8 : step + round_up(channels(), 4) * input.format.channel_bytes(),
                      step),
            Index{2});
    format.packed = !has_small_pixels();
    if (has_small_pixels() && input.format.channel_bytes() == 1 && site.leeway.channel_bytes == 1 &&
        site.wanted != Layout::planar)
      format = site.rounded_format(/*packed=*/true);
    blank_ = Strip{format};
    output_.resize(format.planes());
    blend_blank();
  }

 protected:
  int channels() const { return format.type.channels; }
  bool has_small_pixels() const { return input.format.step() <= 4 && simd_.blend_to_planes != nullptr; }

  void sample(const Pixels& pixels, Index row, Index col, int count, Planes to, Index place) override {
    const Reach reach = reach_of(pixels);
    Cells& cells = *strip_cells;
    for (int done = 0; done < count; done += strip_length) {
      const int length = min(count - done, strip_length);
      sampler->find_cells(set, row, static_cast<int>(col) + done, length, reach, cells);
      const auto where = [&](int first) { return cells.where_all[first / group]; };
      for (int begin = 0, end = 0; begin < length; begin = end) {
        for (int plane = 0; plane < format.planes(); ++plane)
          output_[plane] = to[plane] + (place + done + begin) * format.step();
        end = begin + group;
        while (where(begin) != 0 && end < length && where(end) == where(begin)) end += group;
        if ((where(begin) & Cells::within_reach) != 0)
          blend({pixels.memory, cells.offset + begin, cells.right + begin, cells.down + begin, end - begin});
        else if (where(begin) == Cells::off_image)
          copy_planes(format, blank_.planes(), output_.data(), end - begin);
        else
          blend_at_border(pixels, begin);
      }
    }
  }

  /// To `output_`.
  void blend(const CellRun& run) const {
    if (!has_small_pixels())
      simd_.blend_to_floats(run, input.format.pixel(), output_[0]);
    else if (format.packed)
      simd_.blend_to_bytes(run, channels(), output_[0]);
    else
      simd_.blend_to_planes(run, input.format.pixel(), output_.data());
  }

  /// Blends a group from copies of its cells, side by side. `pixel(i, down, right)` says where each lies.
  template <class Pixel>
  void blend_copies(const float* right, const float* down, const Pixel& pixel) {
    const Index step = input.format.step(), pitch = (2 * group + loaded_cols) * step;
    std::byte* const copies = copies_.room(2 * pitch / step)[0];
    std::int32_t offsets[group];
    with_size(step, [&](auto size) {
      for (int i = 0; i < group; ++i) {
        offsets[i] = static_cast<int>(2 * i * size);
        unrolled<4>([&](int k) {
          std::memcpy(copies + k / 2 * pitch + (2 * i + k % 2) * size, pixel(i, k / 2, k % 2), size);
        });
      }
    });
    blend({{copies, pitch}, offsets, right, down, group});
  }

  /// What the border's constant blends to, whatever the weights.
  void blend_blank() {
    if (border.mode) return;
    const Index longest = min(round_up(cols, group), Index{strip_length});
    std::copy_n(blank_.room(longest), format.planes(), output_.begin());
    const float weights[group] = {};
    blend_copies(weights, weights, [&](int, int, int) { return border.constant.data(); });
    for (std::byte* const plane : output_)
      for (Index done = group; done < longest; done += group)
        std::memcpy(plane + done * format.step(), plane, group * format.step());
  }

  /// The definition, for the group of cells from `first` on.
  void blend_at_border(const Pixels& pixels, int first) {
    const Cells& cells = *strip_cells;
    const Index step = input.format.step();
    const std::byte* const constant = border.constant.data();
    blend_copies(cells.right + first, cells.down + first, [&](int i, int down, int right) {
      return cells.x[first + i] == Cells::invalid
                 ? constant
                 : pixel_at(pixels, cells.y[first + i] + down, cells.x[first + i] + right);
    });
    // A blend would change a constant that is -0 or infinite.
    for (int i = 0; i < group && input.format.channel_bytes() == sizeof(float); ++i)
      if (cells.x[first + i] == Cells::invalid) std::memcpy(output_[0] + i * step, constant, step);
  }

  const GatherRoutines& simd_;
  std::vector<std::byte*> output_;
  Strip copies_{input.format}, blank_{format};
};

/// For samples that are made one by one, from a square of pixels.
class SquareStage : public GatherStage {
 protected:
  using GatherStage::GatherStage;

  /// Cells `begin` to `end - 1` of the strip, whose offsets are from the corner of `pixels`.
  virtual void sample_within(MemoryRows pixels, int begin, int end, std::byte* to) = 0;
  virtual void sample_at_border(const Pixels& pixels, int cell, std::byte* to) = 0;

  void sample(const Pixels& pixels, Index row, Index col, int count, Planes to, Index place) final {
    const Reach reach = reach_of(pixels);
    const Cells& cells = *strip_cells;
    const auto is_within = [&](int i) {
      return ((cells.where_all[i / group] | cells.where[i]) & Cells::within_reach) != 0;
    };
    for (int done = 0; done < count; done += strip_length) {
      const int length = min(count - done, strip_length);
      sampler->find_cells(set, row, static_cast<int>(col) + done, length, reach, *strip_cells);
      std::byte* const first = to[0] + (place + done) * format.step();
      for (int begin = 0, end = 0; begin < length; begin = end) {
        while (end < length && is_within(end))
          end += (cells.where_all[end / group] & Cells::within_reach) != 0 ? group - end % group : 1;
        if (end > begin)
          sample_within(pixels.memory, begin, min(end, length), first + begin * format.step());
        else
          sample_at_border(pixels, end++, first + begin * format.step());
      }
    }
  }
};

class NearestStage : public SquareStage {
 public:
  NearestStage(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& outside)
      : SquareStage{site, std::move(positions), outside, /*margin=*/0} {
    sampler->keep_positions();
  }

 protected:
  void sample_within(MemoryRows pixels, int begin, int end, std::byte* to) override {
    Cells& cells = *strip_cells;
    const auto step = static_cast<int>(format.step()), pitch = static_cast<int>(pixels.pitch);
    vectorized(set, [=, &cells] {
      for (int i = begin; i < end; ++i)
        cells.offset[i] += (nearer_of(cells.x[i], cells.right[i]) - cells.x[i]) * step +
                           (nearer_of(cells.y[i], cells.down[i]) - cells.y[i]) * pitch;
    });
    with_size(step, [=, offsets = cells.offset + begin](auto size) {
#pragma GCC unroll 4
      for (int i = 0; i < end - begin; ++i) std::memcpy(to + i * size, pixels.first + offsets[i], size);
    });
  }

  void sample_at_border(const Pixels& pixels, int i, std::byte* to) override {
    const Cells& cells = *strip_cells;
    const std::byte* const pixel =
        cells.x[i] == Cells::invalid
            ? border.constant.data()
            : pixel_at(pixels, nearer_of(cells.y[i], cells.down[i]), nearer_of(cells.x[i], cells.right[i]));
    std::memcpy(to, pixel, format.step());
  }
};

class CubicStage : public SquareStage {
 public:
  CubicStage(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& outside)
      : SquareStage{site, std::move(positions), outside, /*margin=*/1} {
    const int channels = format.type.channels;
    loaded_cols = 2 + divide_up(round_up(channels, 4), channels);
    blank_.resize(channels);
    with_channel(input.format.type, [&]<class T>(T) {
      for (int c = 0; c < channels; ++c) blank_[c] = value_at<T>(outside.constant.data(), c);
    });
  }

 protected:
  static constexpr int taps = CubicTaps::count;

  void sample_within(MemoryRows pixels, int begin, int end, std::byte* to) override {
    const Cells& cells = *strip_cells;
    gather_routines(set).cubic_to_floats(
        {pixels, cells.offset + begin, cells.right + begin, cells.down + begin, end - begin},
        input.format.pixel(), to);
  }

  void sample_at_border(const Pixels& pixels, int i, std::byte* to) override {
    const Cells& cells = *strip_cells;
    if (cells.x[i] == Cells::invalid) {
      std::memcpy(to, blank_.data(), format.step());
      return;
    }
    const Index step = input.format.step(), pitch = taps * step;
    std::byte* const square = square_.room(Index{taps} * taps)[0];
    with_size(step, [&](auto size) {
      for (int k = 0; k < taps * taps; ++k)
        std::memcpy(square + k * size, pixel_at(pixels, cells.y[i] - 1 + k / taps, cells.x[i] - 1 + k % taps),
                    size);
    });
    const std::int32_t corner = 0;
    gather_routines(set).cubic_to_floats({{square, pitch}, &corner, cells.right + i, cells.down + i, 1},
                                         input.format.pixel(), to);
  }

  std::vector<float> blank_;
  Strip square_{input.format};
};

}  // namespace

StagePtr bilinear_samples(const StageSite& site, std::unique_ptr<Sampler> positions,
                          const CpuBorder& border) {
  return std::make_unique<BilinearStage>(site, std::move(positions), border);
}

StagePtr nearest_samples(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& border) {
  return std::make_unique<NearestStage>(site, std::move(positions), border);
}

StagePtr cubic_samples(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& border) {
  return std::make_unique<CubicStage>(site, std::move(positions), border);
}

}  // namespace isogrid::detail
