// Scans on the CPU, in the order of a grid's sums.
#include "isogrid/patterns/scan.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "cpu/simd/layout.hpp"
#include "cpu/simd/sum.hpp"
#include "cpu/stages/stage.hpp"
#include "planner/storage.hpp"

namespace isogrid::detail {

namespace {

/// What all the threads of a scan share.
struct Scan {
  const Reduction& lines;
  const CpuValues& values;
  const Region& sums;
  bool inclusive;
  PixelType type = values.chain.back().declared.gives;
  bool streams = sums.span_bytes() > cacheable_bytes&& type.channels == 1;

  std::byte* address(ItemRow line, Index col) const {
    std::byte* place = sums.data + col * type.bytes;
    Index number = line.item * lines.rows + line.row;
    for (int axis = sums.rank - 2; axis >= 0; number /= sums.extents[axis--])
      place += number % sums.extents[axis] * sums.strides[axis];
    return place;
  }
};

/// A plane for each channel, with the way from the chain into them and from them to the view.
template <class T>
class ScanPlanes {
 public:
  ScanPlanes(const Scan& scan, Index length)
      : scan_{scan},
        pitch_{round_up(length, ScanTile::stripe) + strip_slack},
        memory_{scan.type.bytes * static_cast<std::size_t>(pitch_)} {}
  ScanPlanes(const ScanPlanes&) = delete;
  ScanPlanes& operator=(const ScanPlanes&) = delete;
  ~ScanPlanes() {
    if (scan_.streams) layout_routines(scan_.values.set).finish_streaming();
  }

  T* operator[](int c) const { return static_cast<T*>(memory_.data()) + c * pitch_; }

  /// The values are in the planes from `place` on, or else where the result points.
  Planes find(ItemRow line, Index col, int count, Index place) {
    for (int c = 0; c < scan_.type.channels; ++c)
      given_[c] = reinterpret_cast<std::byte*>((*this)[c] + place);
    reader_.read(line.item, line.row, col, count, given_.data());
    return given_.data();
  }

  void read(ItemRow line, Index col, int count, Index place) {
    const Planes found = find(line, col, count, place);
    for (int c = 0; c < scan_.type.channels; ++c)
      std::memmove((*this)[c] + place, found[c], count * sizeof(T));
  }

  void write(ItemRow line, Index col, int count, Index place) const {
    std::byte* const to = scan_.address(line, col);
    const int channels = scan_.type.channels;
    if (scan_.streams)
      layout_routines(scan_.values.set)
          .stream(reinterpret_cast<const std::byte*>((*this)[0] + place), to, count * Index{sizeof(T)});
    else if (channels == 1)
      std::memcpy(to, (*this)[0] + place, count * sizeof(T));
    else
      for (int c = 0; c < channels; ++c)
        for (Index i = 0; i < count; ++i) store(to + (i * channels + c) * sizeof(T), (*this)[c][place + i]);
  }

 private:
  const Scan& scan_;
  Index pitch_;
  ScratchBlock memory_;
  StripReader reader_{scan_.values};
  std::vector<std::byte*> given_ = std::vector<std::byte*>(scan_.type.channels);
};

constexpr int run = ScanTile::run;

/// Turns a stripe's values into their sums, after `before`. Returns their total.
template <class T, bool Inclusive>
ISOGRID_INLINE T scan_stripe(T* values, T before) {
  // The zeros in front stand for the lanes that add nothing. They can change only the sign of a zero, which
  // no result keeps.
  T through[2][warp_size / 2 + warp_size]{};
  ISOGRID_KEEP_FOR_VECTORIZER
  for (int lane = 0; lane < warp_size; ++lane) {
    T* const own = values + lane * run;
    const T one = own[0], two = one + own[1], three = two + own[2], four = three + own[3];
    own[0] = Inclusive ? one : 0;
    own[1] = Inclusive ? two : one;
    own[2] = Inclusive ? three : two;
    own[3] = Inclusive ? four : three;
    through[0][warp_size / 2 + lane] = four;
  }
  unrolled<5>([&](int step) {
    ISOGRID_KEEP_FOR_VECTORIZER
    for (int i = warp_size / 2; i < warp_size / 2 + warp_size; ++i)
      through[1 - step % 2][i] = through[step % 2][i - (1 << step)] + through[step % 2][i];
  });
  ISOGRID_KEEP_FOR_VECTORIZER
  for (int lane = 0; lane < warp_size; ++lane)
    unrolled<run>([&](int k) { values[lane * run + k] += before + through[1][warp_size / 2 - 1 + lane]; });
  return through[1][warp_size / 2 + warp_size - 1];
}

/// The same for the stripes of a warp, of which there may be fewer at the end.
template <class T, bool Inclusive>
T scan_stripes(InstructionSet set, T* values, Index count) {
  T total{};
  vectorized(set, [=, &total] {
    T sum{};
    for (Index first = 0; first < count; first += ScanTile::stripe)
      sum += scan_stripe<T, Inclusive>(values + first, sum);
    total = sum;
  });
  return total;
}

/// Some tiles of a result. A scanner goes through them in two passes, `sum_tiles` and `finish`, between which
/// `pass_on` gives it the sum of all the tiles before them.
struct Chunk {
  Index result = 0, first = 0, count = 0;

  /// Calls `visit(line, col, count, place in the chunk)`.
  template <class Visit>
  void each_strip(const Reduction& lines, const Visit& visit) const {
    for (Index place = 0, line = first / lines.cols, col = first % lines.cols; place < count;) {
      const auto length = static_cast<int>(std::min({lines.cols - col, count - place, Index{strip_length}}));
      visit(lines.line_of(result, line), col, length, place);
      place += length;
      col += length;
      if (col == lines.cols) col = 0, ++line;
    }
  }
};

template <class T>
void add_to_all(InstructionSet set, T* values, Index count, T term) {
  vectorized(set, [=] {
    for (Index i = 0; i < count; ++i) values[i] += term;
  });
}

/// Integers have the same sums in any order.
template <class T>
class IntegerScanner {
 public:
  IntegerScanner(const Scan& scan, Index longest) : scan_{scan}, planes_{scan, longest} {}

  void sum_tiles(const Chunk& chunk) {
    chunk_ = chunk;
    sums_.assign(scan_.type.channels, T{});
    chunk.each_strip(scan_.lines, [&, scan = sum_routines(scan_.values.set).scan](ItemRow line, Index col,
                                                                                  int count, Index place) {
      const Planes found = planes_.find(line, col, count, place);
      for (int c = 0; c < scan_.type.channels; ++c)
        sums_[c] = scan(found[c], sizeof(T), count, sums_[c], scan_.inclusive,
                        reinterpret_cast<std::byte*>(planes_[c] + place));
    });
  }

  void pass_on(std::vector<T>& carries) {
    for (std::size_t c = 0; c < carries.size(); ++c) carries[c] += std::exchange(sums_[c], carries[c]);
  }

  void finish() {
    chunk_.each_strip(scan_.lines, [&](ItemRow line, Index col, int count, Index place) {
      for (int c = 0; c < scan_.type.channels; ++c)
        add_to_all(scan_.values.set, planes_[c] + place, count, sums_[c]);
      planes_.write(line, col, count, place);
    });
  }

 private:
  const Scan& scan_;
  ScanPlanes<T> planes_;
  Chunk chunk_;
  std::vector<T> sums_;  ///< For each channel: of the chunk, and then of all before it.
};

template <class T>
class FloatScanner {
 public:
  FloatScanner(const Scan& scan, Index longest) : scan_{scan}, planes_{scan, longest} {}

  void sum_tiles(const Chunk& chunk) {
    chunk_ = chunk;
    chunk.each_strip(scan_.lines, [&](auto... strip) { planes_.read(strip...); });
    totals_.clear();
    each_warp([&](T* values, Index length) {
      std::fill(values + length, values + round_up(length, ScanTile::stripe), T{});
      totals_.push_back((scan_.inclusive ? scan_stripes<T, true> : scan_stripes<T, false>)(scan_.values.set,
                                                                                           values, length));
    });
  }

  /// `carries` has the sum before the chunk for each channel, and gets that after it.
  void pass_on(std::vector<T>& carries) {
    const Index warps = divide_up(chunk_.count, warp_length_);
    for (auto total = totals_.begin(); T& carry : carries)
      for (Index first = 0; first < warps; first += ScanTile::warps) {
        T of_warps{};
        for (Index warp = first; warp < min(first + ScanTile::warps, warps); ++warp)
          of_warps += std::exchange(*total++, T{carry + of_warps});
        carry += of_warps;
      }
  }

  void finish() {
    auto carry = totals_.begin();
    each_warp([&](T* values, Index length) { add_to_all(scan_.values.set, values, length, *carry++); });
    chunk_.each_strip(scan_.lines, [&](auto... strip) { planes_.write(strip...); });
  }

 private:
  /// For what a warp of a grid would have, channel by channel.
  template <class Visit>
  void each_warp(const Visit& visit) const {
    for (int c = 0; c < scan_.type.channels; ++c)
      for (Index place = 0; place < chunk_.count; place += warp_length_)
        visit(planes_[c] + place, min(chunk_.count - place, warp_length_));
  }

  const Scan& scan_;
  Index warp_length_ = ScanTile{scan_.type.bytes}.length() / ScanTile::warps;
  ScanPlanes<T> planes_;
  Chunk chunk_;
  std::vector<T> totals_;
};

template <class T>
void scan_along_lines(const Cpu& exec, const Scan& scan) {
  using Scanner = std::conditional_t<std::integral<T>, IntegerScanner<T>, FloatScanner<T>>;
  // A chunk stays in the second cache between its two passes.
  const Index length = scan.lines.length(),
              longest = min(length, Index{2} * ScanTile{scan.type.bytes}.length());
  const Index chunks = divide_up(length, longest), all = scan.lines.results * chunks;
  if (chunks == 1) {
    parallel_for(exec, all, divide_up(Index{1} << 15, length), [&](Index begin, Index end) {
      Scanner scanner{scan, length};
      std::vector<T> carries;
      for (Index result = begin; result < end; ++result) {
        scanner.sum_tiles({result, 0, length});
        carries.assign(scan.type.channels, T{});
        scanner.pass_on(carries);
        scanner.finish();
      }
    });
    return;
  }
  // Chunks are taken in order, so the one that a thread waits for is in the hands of a running thread.
  std::atomic<Index> next = 0, passed_on = 0;
  std::atomic<bool> failed = false;
  std::vector<T> carries;
  parallel_for(exec, min(all, Index{exec.threads()}), 1, [&](Index, Index) {
    try {
      Scanner scanner{scan, longest};
      for (Index chunk = next++; chunk < all; chunk = next++) {
        const Index first = chunk % chunks * longest;
        scanner.sum_tiles({chunk / chunks, first, min(longest, length - first)});
        while (passed_on != chunk && !failed) std::this_thread::yield();
        if (failed) return;
        if (first == 0) carries.assign(scan.type.channels, T{});
        scanner.pass_on(carries);
        ++passed_on;
        scanner.finish();
      }
    } catch (...) {
      failed = true;
      throw;
    }
  });
}

template <class T>
void scan_across_lines(const Cpu& exec, const Scan& scan) {
  const Reduction& lines = scan.lines;
  const Index strips = divide_up(lines.cols, strip_length);
  parallel_for(exec, lines.results / lines.cols * strips, divide_up(Index{64}, lines.lines),
               [&](Index begin, Index end) {
                 ScanPlanes<T> planes{scan, strip_length};
                 std::vector<T> sums;
                 for (Index task = begin; task < end; ++task) {
                   const Index col = task % strips * strip_length;
                   const auto count = static_cast<int>(min(lines.cols - col, Index{strip_length}));
                   sums.assign(static_cast<std::size_t>(count) * scan.type.channels, T{});
                   for (Index k = 0; k < lines.lines; ++k) {
                     const ItemRow line = lines.line_after(lines.first_line_of(task / strips), k);
                     planes.read(line, col, count, 0);
                     for (int c = 0; c < scan.type.channels; ++c)
                       vectorized(scan.values.set, [count, inclusive = scan.inclusive, values = planes[c],
                                                    own = &sums[c * count]] {
                         ISOGRID_INDEPENDENT_ITERATIONS
                         for (int i = 0; i < count; ++i) {
                           const T before = own[i];
                           own[i] += values[i];
                           values[i] = inclusive ? own[i] : before;
                         }
                       });
                     planes.write(line, col, count, 0);
                   }
                 }
               });
}

template <class T>
void scan_as(const Cpu& exec, const Scan& scan) {
  (scan.lines.crosses_lines ? scan_across_lines<T> : scan_along_lines<T>)(exec, scan);
}

}  // namespace

void scan_on_cpu(const Cpu& exec, const Reduction& lines, const CpuValues& values, const Region& sums,
                 bool inclusive) {
  const Scan scan{lines, values, sums, inclusive};
  const bool is_wide = scan.type.channel_bytes == 8;
  if (scan.type.kind == ChannelType::floating)
    (is_wide ? scan_as<double> : scan_as<float>)(exec, scan);
  else
    (is_wide ? scan_as<std::uint64_t> : scan_as<std::uint32_t>)(exec, scan);
}

std::uint64_t* zeroed_states(const Executor& exec, WorkspaceLease& workspace, Index bytes) {
  auto* const states = static_cast<std::uint64_t*>(workspace.scratch(0, bytes).states);
  isogrid::fill(exec, View<std::uint64_t, 1>{states, {bytes / Index{sizeof(std::uint64_t)}}, Space::device},
                0);
  return states;
}

}  // namespace isogrid::detail
