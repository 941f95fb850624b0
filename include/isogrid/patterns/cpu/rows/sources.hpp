#pragma once

#include "isogrid/chain/sources/planes.hpp"
#include "isogrid/chain/sources/yuv.hpp"
#include "isogrid/chain/sources/zip.hpp"
#include "isogrid/patterns/cpu/rows/read.hpp"

// The sources that are put together from other images.
namespace isogrid::detail {

template <class T, int N>
class Reader<PlanarImage<T, N>> {
 public:
  static constexpr bool keeps_rows = false;

  Reader(const PlanarImage<T, N>& image, InstructionSet) : image_{image} {}

  auto pixels(Index row, Index col, int) const {
    return [starts = make_run<N>([&](int c) { return image_.planes[c].memory.address(row, col); })](int i) {
      return make_pixel<Vec<T, N>>([&](int c) { return load<T>(starts[c] + i * Index{sizeof(T)}); });
    };
  }

 private:
  const PlanarImage<T, N>& image_;
};

/// A reader for each of the images, built in place: a reader is too large to move.
template <class First, class... Rest>
struct Readers {
  Reader<First> first;
  Readers<Rest...> rest;

  Readers(InstructionSet set, const First& image, const Rest&... others)
      : first{image, set}, rest{set, others...} {}

  template <class... Earlier>
  auto pixels(Index row, Index col, int count, const Earlier&... earlier) {
    return rest.pixels(row, col, count, earlier..., first.pixels(row, col, count));
  }
};

template <class Last>
struct Readers<Last> {
  Reader<Last> last;

  Readers(InstructionSet set, const Last& image) : last{image, set} {}

  template <class... Earlier>
  auto pixels(Index row, Index col, int count, const Earlier&... earlier) {
    return [earlier..., own = last.pixels(row, col, count)](int i) { return Tuple{earlier(i)..., own(i)}; };
  }
};

template <class... Images>
class Reader<Zipped<Images...>> : public Readers<Images...> {
 public:
  static constexpr bool keeps_rows = (Reader<Images>::keeps_rows || ...);

  Reader(const Zipped<Images...>& image, InstructionSet set)
      : Reader{image, set, std::index_sequence_for<Images...>{}} {}

 private:
  template <std::size_t... I>
  Reader(const Zipped<Images...>& image, InstructionSet set, std::index_sequence<I...>)
      : Readers<Images...>{set, get<I>(image.images)...} {}
};

/// Chroma is spread to full width in a strip, which then serves all the rows that share it.
template <class Luma, class Chroma, int U, int V, int RowShift>
class Reader<YuvImage<Luma, Chroma, U, V, RowShift>> {
  using Image = YuvImage<Luma, Chroma, U, V, RowShift>;
  using Sample = ChannelOf<typename Chroma::Value>;

 public:
  static constexpr bool keeps_rows = true;

  Reader(const Image& image, InstructionSet set)
      : image_{image}, set_{set}, luma_{image.luma, set}, chroma_{image.chroma, set} {}

  auto pixels(Index row, Index col, int count) {
    const Area needed{row >> RowShift, col >> 1, row >> RowShift, (col + count - 1) >> 1};
    if (needed.top != spread_.top || needed.left != spread_.left || needed.right != spread_.right)
      spread_chroma(needed);
    return [y = luma_.pixels(row, col, count), uv = PlanarPixels<Vec<Sample, 2>>{strip_.planes + (col & 1)},
            to_rgb = image_.to_rgb](int i) {
      const auto luma = y(i);
      return to_rgb(channel(luma, 0), uv(i)[0], uv(i)[1]);
    };
  }

 private:
  [[gnu::noinline]] void spread_chroma(const Area& samples) {
    spread_ = samples;
    const auto count = static_cast<int>(samples.right - samples.left + 1);
    vectorized(set_, [this, count] {
      const auto pixels = chroma_.pixels(spread_.top, spread_.left, count);
      Sample* const planes = strip_.planes;
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        const auto sample = pixels(i);
        planes[2 * i] = planes[2 * i + 1] = sample[U];
        planes[plane_stride + 2 * i] = planes[plane_stride + 2 * i + 1] = sample[V];
      }
    });
  }

  const Image& image_;
  InstructionSet set_;
  Reader<Luma> luma_;
  Reader<Chroma> chroma_;
  Area spread_{-1, -1, -1, -1};
  Strip<Vec<Sample, 2>> strip_;
};

}  // namespace isogrid::detail
