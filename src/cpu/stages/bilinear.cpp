// Bilinear is separable. Input rows are resampled along their length once and kept, and two of them are
// blended.
#include "cpu/stages/bilinear.hpp"

#include <algorithm>

#include "cpu/simd/bilinear.hpp"
#include "isogrid/steps/geometry/resize.hpp"

namespace isogrid::detail {

namespace {

/// Fills in the taps of `count` output columns from `col` on. Returns the input column of the first tap.
int find_taps(InstructionSet set, const AxisScale& scale, int col, int count, LinearTaps& taps) {
  const int origin = scale.linear(col).first;
  vectorized(set, [=, &taps] {
    for (int i = 0; i < count; ++i) {
      const LinearTap tap = scale.linear(col + i);
      taps.column[i] = tap.first - origin;
      taps.weight[i] = tap.weight;
    }
  });
  taps.count = count;
  taps.span = scale.linear(col + count - 1).second + 1 - origin;
  // Repeating the last tap lets whole vectors run past the end.
  const int padded = round_up(count, LinearTaps::group);
  std::fill(taps.column + count, taps.column + padded, taps.column[count - 1]);
  std::fill(taps.weight + count, taps.weight + padded, 0.0f);
  return origin;
}

/// Fills in the taps on a plane of half the width. The first of `taps` is at column `col`.
void halve_taps(const LinearTaps& taps, Index col, LinearTaps& halved) {
  const auto odd = static_cast<int>(col & 1);
  std::transform(taps.column, taps.column + round_up(taps.count, LinearTaps::group), halved.column,
                 [&](int column) { return (column + odd) / 2; });
  halved.count = taps.count;
  halved.span = (taps.span - 1 + odd) / 2 + 1;
}

/// Resamples a YUV frame, and converts only the pixels that are tapped.
class YuvTaps {
 public:
  void prepare(const BilinearRoutines& simd, const YuvWindow& window, LinearTaps& taps, Index col) {
    chroma_row_ = -1;
    halve_taps(taps, window.left + col, chroma_taps_);
    simd.prepare_bytes(taps, window.frame.luma_step);
    simd.prepare_bytes(chroma_taps_, window.frame.chroma_step);
  }

  /// The rows and the column count from the frame's corner. The planes are `stride` floats apart.
  void resample(InstructionSet set, const YuvPlanes& frame, const LinearTaps& taps, Index row,
                Index later_row, Index col, float* planes, Index stride) {
    const bool interleaved = frame.chroma_step > frame.sample_bytes;
    // Interleaved samples are read a whole pair at a time, and Yuyv's pair starts with luma.
    const Index apart = frame.v.first - frame.u.first;
    const Index u_offset = interleaved ? frame.chroma_step - frame.sample_bytes - max(apart, Index{0}) : 0;
    const auto luma = [&](Index y) {
      return frame.luma.first + y * frame.luma.pitch + col * frame.luma_step;
    };
    const auto chroma = [&](const MemoryRows& plane, Index y) {
      return plane.first - u_offset + (y >> frame.row_shift) * plane.pitch + (col >> 1) * frame.chroma_step;
    };
    const BilinearRoutines& simd = bilinear_routines(set);
    const YuvRow spans{luma(row),
                       luma(later_row),
                       chroma(frame.u, row),
                       chroma(frame.u, later_row),
                       static_cast<int>(col),
                       static_cast<int>(u_offset),
                       frame.to_rgb};
    if (frame.chroma_step == 2 && simd.resample_yuv(taps, chroma_taps_, spans, planes, stride)) return;

    simd.gather_taps(taps, frame.luma_step, spans.luma, spans.later_luma, luma_);
    if (std::exchange(chroma_row_, row >> frame.row_shift) != row >> frame.row_shift) {
      simd.gather_taps(chroma_taps_, frame.chroma_step, spans.chroma, spans.later_chroma, u_);
      if (!interleaved)
        simd.gather_taps(chroma_taps_, 1, chroma(frame.v, row), chroma(frame.v, later_row), v_);
    }
    const auto blend = [&]<int Bits, int U, int V>(const std::uint32_t* v) {
      blend_taps<Bits, U, V>(set, taps, static_cast<int>(col), frame.to_rgb, v, planes, stride);
    };
    if (!interleaved)
      blend.operator()<8, 0, 0>(v_);
    else if (frame.sample_bytes == 2)
      blend.operator()<16, 0, 1>(u_);
    else if (frame.chroma_step == 4)
      blend.operator()<8, 1, 3>(u_);
    else if (apart > 0)
      blend.operator()<8, 0, 1>(u_);
    else
      blend.operator()<8, 1, 0>(u_);
  }

 private:
  /// The samples have so many bits, and lie at those places of their words. `v` is `u_` unless the two differ
  /// in plane.
  template <int Bits, int U, int V>
  void blend_taps(InstructionSet set, const LinearTaps& taps, int first, const YuvToRgb& to_rgb,
                  const std::uint32_t* v, float* planes, Index stride) const {
    vectorized(set, [=, &taps, luma = +luma_, u = +u_] {
      const auto sample = [](std::uint32_t word, int place) {
        return static_cast<float>(static_cast<int>(word >> Bits * place & ((1U << Bits) - 1)));
      };
      const std::uint32_t* const other = U == V ? v : u;
      const int count = taps.count;
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        // The right tap has a chroma sample of its own only if the left one is at an odd column.
        const bool odd = ((first + taps.column[i]) & 1) != 0;
        const Vec<float, 3> left = to_rgb(sample(luma[i], 0), sample(u[i], U), sample(other[i], V));
        const Vec<float, 3> right =
            to_rgb(sample(luma[plane_stride + i], 0), sample(select(odd, u[plane_stride + i], u[i]), U),
                   sample(select(odd, other[plane_stride + i], other[i]), V));
        const float weight = taps.weight[i];
        unrolled<3>([&](int c) { planes[c * stride + i] = lerp(left[c], right[c], weight); });
      }
    });
  }

  Index chroma_row_ = -1;
  LinearTaps chroma_taps_;
  alignas(64) std::uint32_t luma_[2 * plane_stride], u_[2 * plane_stride], v_[2 * plane_stride];
};

class BilinearStage : public BlendingStage {
 public:
  BilinearStage(const StageSite& site, std::function<Size(Index, Size)> size)
      : BlendingStage{site.format()},
        size_{std::move(size)},
        set_{site.set},
        simd_{bilinear_routines(site.set)},
        input_{input_of(site)} {
    // The values of bytes are finite, as that routine needs.
    if (site.leeway.channel_bytes == 1 && site.wanted != Layout::planar && takes_bytes() && channels() <= 4 &&
        simd_.blend_to_bytes != nullptr)
      format = site.rounded_format(/*packed=*/true);
  }

  RowPair rows_to_blend(Index row, Index col, int count) override {
    if (col != col_ || count != count_) move_to(static_cast<int>(col), count);
    const LinearTap down = y_.linear(static_cast<int>(row));
    // A row of no weight is not read. At odd whole ratios that is every second one.
    return {resampled(down.first), resampled(down.weight > 0 ? down.second : down.first), down.weight};
  }

  void read(Index row, Index col, int count, Room room) override {
    const RowPair pair = rows_to_blend(row, col, count);
    if (format.packed) {
      simd_.blend_to_bytes(pair.upper, pair.lower, pair.weight, channels(), count, room[0]);
      return;
    }
    for (int c = 0; c < channels(); ++c)
      compute_plane(set_, room[c], count,
                    [upper = pair.upper[c], lower = pair.lower[c], weight = pair.weight](int i) {
                      return lerp(value_at<float>(upper, i), value_at<float>(lower, i), weight);
                    });
  }

 private:
  /// Up to `strip_length` columns of a strip.
  struct Piece {
    Scratch<LinearTaps> taps;
    std::optional<Scratch<YuvTaps>> yuv;
    int input_col = 0;
  };

  /// Up to this many input columns for each output column, it pays to compute all of them.
  static constexpr int close_enough = 32;
  /// The routines count its bytes in ints.
  static constexpr int longest_span = 1 << 28;

  /// Bytes are blended as they are, and all else as planes of floats.
  static StagePtr input_of(const StageSite& site) {
    if (site.before().format().channel_bytes() == 1) return site.before().stage(site.packed_if_few());
    return as_floats(site.before().stage(Layout::planar), site.set);
  }

  int channels() const { return format.type.channels; }
  bool takes_bytes() const { return input_->format.type.channel_bytes == 1; }

  void start(Index item) override {
    input_->open(item);
    const Size before{.width = input_->cols, .height = input_->rows};
    const ResizeTarget target{size_(item, before)};
    rows = target.size.height;
    cols = target.size.width;
    x_ = {before.width, target.x};
    y_ = {before.height, target.y};
    rows_ahead_ = 2 + 3 * input_->rows / max(rows, Index{1});
    memory_ = input_->in_memory();
    yuv_ = input_->in_yuv();
    count_ = 0;
  }

  void move_to(int col, int count) {
    col_ = col;
    count_ = count;
    kept_row_[0] = kept_row_[1] = -1;
    for (int done = 0; done < count; done += strip_length) {
      if (done / strip_length == std::ssize(pieces_)) pieces_.push_back(std::make_unique<Piece>());
      Piece& piece = *pieces_[done / strip_length];
      piece.input_col = find_taps(set_, x_, col + done, min(count - done, strip_length), *piece.taps);
      span_ = piece.input_col + piece.taps->span - pieces_[0]->input_col;
      if (span_ > longest_span) continue;
      if (yuv_) {
        if (!piece.yuv) piece.yuv.emplace();
        (*piece.yuv)->prepare(simd_, *yuv_, *piece.taps, piece.input_col);
      } else {
        simd_.prepare_bytes(*piece.taps, static_cast<int>(input_->format.step()));
      }
    }
  }

  /// The two rows of a blend are neighbors, so they never want the same slot.
  Planes resampled(int row) {
    Strip& kept = kept_[row & 1];
    if (std::exchange(kept_row_[row & 1], row) != row) resample(row, kept.room(count_));
    return kept.planes();
  }

  void resample(Index row, Planes to) {
    const int origin = pieces_[0]->input_col;
    const bool is_read_in_place = (yuv_ || (memory_ && takes_bytes())) && span_ <= longest_span;
    if (!is_read_in_place && span_ > Index{count_} * close_enough) {
      resample_far_taps(row, to);
      return;
    }
    if (!is_read_in_place) read_span(row, origin);
    const Index later_row = min(row + rows_ahead_, input_->rows - 1), step = input_->format.step();
    const Index stride = channels() > 1 ? (to[1] - to[0]) / Index{sizeof(float)} : 0;
    for (int done = 0; done < count_; done += strip_length) {
      Piece& piece = *pieces_[done / strip_length];
      const auto output = [&](int plane) { return reinterpret_cast<float*>(to[plane]) + done; };
      if (yuv_ && piece.yuv) {
        (*piece.yuv)
            ->resample(set_, yuv_->frame, *piece.taps, yuv_->top + row, yuv_->top + later_row,
                       yuv_->left + piece.input_col, output(0), stride);
        continue;
      }
      for (int plane = 0; plane < input_->format.planes(); ++plane) {
        const std::byte* const span = is_read_in_place && memory_
                                          ? memory_->first + row * memory_->pitch + piece.input_col * step
                                          : strip_.planes()[plane] + (piece.input_col - origin) * step;
        if (takes_bytes())
          simd_.resample_bytes(*piece.taps, input_->format.channels_in_plane(), span,
                               memory_ ? span + (later_row - row) * memory_->pitch : span, output(plane),
                               stride);
        else
          simd_.resample_floats(*piece.taps, reinterpret_cast<const float*>(span), output(plane));
      }
    }
  }

  /// Floats get a value after the last, for the right tap of the last pixel.
  void read_span(Index row, Index col) {
    if (takes_bytes()) {
      strip_.read(*input_, row, col, span_);
      return;
    }
    const Planes planes = strip_.fill(*input_, row, col, span_);
    for (int c = 0; c < channels(); ++c)
      store(planes[c] + span_ * Index{sizeof(float)}, value_at<float>(planes[c], span_ - 1));
  }

  /// Taps that lie far apart are fetched alone, so that the pixels between them are never computed.
  void resample_far_taps(Index row, Planes to) {
    const int together = input_->format.channels_in_plane();
    for (int i = 0; i < count_; ++i) {
      const LinearTap tap = x_.linear(static_cast<int>(col_) + i);
      const Planes pair = strip_.read(*input_, row, tap.first, tap.second - tap.first + 1);
      for (int c = 0; c < channels(); ++c) {
        const auto tapped = [&](int place) -> float {
          const int index = place * together + c % together;
          if (takes_bytes()) return value_at<std::uint8_t>(pair[c / together], index);
          return value_at<float>(pair[c], index);
        };
        store(to[c] + i * Index{sizeof(float)}, lerp(tapped(0), tapped(tap.second - tap.first), tap.weight));
      }
    }
  }

  std::function<Size(Index, Size)> size_;
  InstructionSet set_;
  const BilinearRoutines& simd_;
  StagePtr input_;
  std::optional<MemoryRows> memory_;
  std::optional<YuvWindow> yuv_;
  AxisScale x_{0, AxisScale::Output{0}}, y_ = x_;
  /// The input rows that a few output rows advance by. The processor does not foresee such jumps.
  Index rows_ahead_ = 0;
  Index col_ = 0;
  int count_ = 0, span_ = 0;
  std::vector<std::unique_ptr<Piece>> pieces_;
  int kept_row_[2] = {-1, -1};
  Strip kept_[2] = {Strip{format}, Strip{format}}, strip_{input_->format};
};

}  // namespace

StagePtr make_bilinear(const StageSite& site, std::function<Size(Index, Size)> size) {
  return std::make_unique<BilinearStage>(site, std::move(size));
}

}  // namespace isogrid::detail
