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
    mended_ = Strip{format};
    output_.resize(format.planes());
    blend_blank();
  }

 protected:
  /// Places in a strip.
  struct Places {
    int list[strip_length];
  };

  int channels() const { return format.type.channels; }
  bool has_small_pixels() const { return input.format.step() <= 4 && simd_.blend_to_planes != nullptr; }

  /// Blends whole groups as if all their cells were within reach, and then mends the few that are not.
  void sample(const Pixels& pixels, Index row, Index col, int count, Planes to, Index place) override {
    const Reach reach = reach_of(pixels);
    Cells& cells = *strip_cells;
    const auto is_blank = [&](int first) { return cells.where_all[first / group] == Cells::off_image; };
    const auto output_at = [&](Index first) {
      for (int plane = 0; plane < format.planes(); ++plane)
        output_[plane] = to[plane] + (place + first) * format.step();
      return output_.data();
    };
    for (int done = 0; done < count; done += strip_length) {
      const int length = min(count - done, strip_length);
      sampler->find_cells(set, row, static_cast<int>(col) + done, length, reach, cells);
      for (int begin = 0, end = 0; begin < length; begin = end) {
        while (end < length && is_blank(end) == is_blank(begin)) end += group;
        if (is_blank(begin))
          copy_planes(format, blank_.planes(), output_at(done + begin), end - begin);
        else if (reach.rows > 0)
          blend({pixels.memory, cells.offset + begin, cells.right + begin, cells.down + begin, end - begin},
                output_at(done + begin));
      }
      mend(pixels, length, output_at(done));
    }
  }

  void blend(const CellRun& run, Planes to) const {
    if (!has_small_pixels())
      simd_.blend_to_floats(run, input.format.pixel(), to[0]);
    else if (format.packed)
      simd_.blend_to_bytes(run, channels(), to[0]);
    else
      simd_.blend_to_planes(run, input.format.pixel(), to);
  }

  /// Blends up to a group from copies of its cells, side by side. `pixel(i, down, right)` says where each
  /// lies.
  template <class Pixel>
  void blend_copies(int count, const float* right, const float* down, Planes to, const Pixel& pixel) {
    const Index step = input.format.step(), pitch = (2 * group + loaded_cols) * step;
    std::byte* const copies = copies_.room(2 * pitch / step)[0];
    std::int32_t offsets[group] = {};
    with_size(step, [&](auto size) {
      for (int i = 0; i < count; ++i) {
        offsets[i] = static_cast<int>(2 * i * size);
        unrolled<4>([&](int k) {
          std::memcpy(copies + k / 2 * pitch + (2 * i + k % 2) * size, pixel(i, k / 2, k % 2), size);
        });
      }
    });
    blend({{copies, pitch}, offsets, right, down, group}, to);
  }

  /// What the border's constant blends to, whatever the weights.
  void blend_blank() {
    if (border.mode) return;
    const Index longest = min(round_up(cols, group), Index{strip_length});
    const Planes blank = blank_.room(longest);
    const float weights[group] = {};
    blend_copies(group, weights, weights, blank, [&](int, int, int) { return border.constant.data(); });
    for (int plane = 0; plane < format.planes(); ++plane)
      for (Index done = group; done < longest; done += group)
        std::memcpy(blank[plane] + done * format.step(), blank[plane], group * format.step());
  }

  /// Gives their values to the cells out of reach, in the groups that are not wholly off the image.
  void mend(const Pixels& pixels, int length, Planes to) {
    const Cells& cells = *strip_cells;
    int *const off_image = off_image_->list, *const at_border = at_border_->list;
    int off_count = 0, border_count = 0;
    for (int first = 0; first < length; first += group) {
      if (cells.where_all[first / group] != 0) continue;
      for (int i = first; i < first + group; ++i) {
        off_image[off_count] = at_border[border_count] = i;
        off_count += cells.where[i] == Cells::off_image ? 1 : 0;
        border_count += cells.where[i] == 0 ? 1 : 0;
      }
    }
    if (off_count > 0) scatter(blank_.planes(), off_image, off_count, to);
    for (int first = 0; first < border_count; first += group)
      blend_at_border(pixels, at_border + first, min(border_count - first, group), to);
  }

  void scatter(Planes from, const int* places, int count, Planes to) const {
    for (int plane = 0; plane < format.planes(); ++plane)
      with_size(format.step(), [=, values = from[plane], first = to[plane]](auto size) {
        for (int i = 0; i < count; ++i) std::memcpy(first + places[i] * size, values + i * size, size);
      });
  }

  /// The definition, for up to a group of cells.
  void blend_at_border(const Pixels& pixels, const int* places, int count, Planes to) {
    const Cells& cells = *strip_cells;
    const Index step = input.format.step();
    const std::byte* const constant = border.constant.data();
    float right[group] = {}, down[group] = {};
    for (int i = 0; i < count; ++i) right[i] = cells.right[places[i]], down[i] = cells.down[places[i]];
    const Planes mended = mended_.room(group);
    blend_copies(count, right, down, mended, [&](int i, int below, int beside) {
      const int x = cells.x[places[i]];
      return x == Cells::invalid ? constant : pixel_at(pixels, cells.y[places[i]] + below, x + beside);
    });
    // A blend would change a constant that is -0 or infinite.
    for (int i = 0; i < count && input.format.channel_bytes() == sizeof(float); ++i)
      if (cells.x[places[i]] == Cells::invalid) std::memcpy(mended[0] + i * step, constant, step);
    scatter(mended, places, count, to);
  }

  const GatherRoutines& simd_;
  std::vector<std::byte*> output_;
  Strip copies_{input.format}, blank_{format}, mended_{format};
  Scratch<Places> off_image_, at_border_;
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
