#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/patterns/grid/look_back.hpp"
#include "isogrid/patterns/reduction_definition.hpp"

namespace isogrid::detail {

/// The order of a scan's sums along lines, which the CPU keeps to as well. A *run* is summed from left to
/// right; the runs of a *stripe* by `sum_through_lane`; and a warp's stripes, a tile's warps and the tiles
/// each from left to right. A result is (tiles + warps) + ((stripes + runs) + its own run's values).
struct ScanTile {
  static constexpr int run = 4, stripe = run * warp_size, warps = 8;

  int stripes;  ///< Of a warp.

  ISOGRID_HD constexpr explicit ScanTile(int value_bytes) : stripes{max(64 / value_bytes, 1)} {}

  ISOGRID_HD constexpr int length() const { return warps * stripes * stripe; }
};

/// Each result of `lines` is scanned by itself.
template <class T, class Sink>
struct ScanAlongLines {
  static constexpr int max_threads = ScanTile::warps * warp_size, run = ScanTile::run,
                       stripes = ScanTile{sizeof(T)}.stripes;

  struct Shared {
    Index ticket;
    T totals[ScanTile::warps], carry;
  };

  Reduction lines;
  Index length, tiles;    ///< Of one result.
  std::uint64_t* states;  ///< A ticket, and then the LookBacks. Null if a result is one tile.
  bool inclusive;
  Sink sink;

  template <class Fusion>
  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t, const Fusion& fusion) const {
    Shared& shared = *t.dynamic_shared<Shared>();
    const Warp warp = t.warp();
    const int own_warp = t.thread_idx().x / warp_size;
    const Index block = tiles > 1 ? take_ticket(t, states[0], shared.ticket) : t.block_idx().x;
    const Index result = block < tiles ? 0 : block / tiles, tile = block - result * tiles;
    const Index first = (tile * ScanTile::warps + own_warp) * stripes * ScanTile::stripe + warp.lane() * run;

    // Most threads have all their runs in one row, and find that only once.
    const Place start = place_of(result, min(first, length - 1));
    const bool in_one_row =
        first < length && start.col + (stripes - 1) * ScanTile::stripe + run <= lines.cols;
    Run<Run<T, run>, stripes> values;
    if (decltype(fusion.image(0))::lineage.in_memory && in_one_row)
      values = make_run<stripes>([&, image = fusion.image(start.line.item)](int i) {
        return run_of<run>(image, start.line.row, start.col + i * ScanTile::stripe);
      });
    else
      values =
          make_run<stripes>([&](int i) { return load_run(fusion, result, first + i * ScanTile::stripe); });
    T total{};
    unrolled<stripes>([&](int i) {
      Run<T, run>& own = values[i];
      unrolled<run - 1>([&](int k) { own[k + 1] = scan_sum(own[k], own[k + 1]); });
      const T through = sum_through_lane(warp, own[run - 1]), before = warp.shuffle_up(through, 1);
      const T offset = scan_sum(total, warp.lane() > 0 ? before : T{});
      total = scan_sum(total, warp.shuffle(through, warp_size - 1));
      if (!inclusive) own = {T{}, own[0], own[1], own[2]};
      unrolled<run>([&](int k) { own[k] = scan_sum(offset, own[k]); });
    });
    if (warp.lane() == 0) shared.totals[own_warp] = total;
    t.block().sync();

    const T of_warps = sum_of_warps(shared, own_warp);
    T carry{};
    if (tiles > 1) {
      if (own_warp == 0) {
        const LookBack<T> earlier{states + 1 + result * tiles * (sizeof(T) / 4)};
        carry = earlier.sum_before(warp, tile, sum_of_warps(shared, ScanTile::warps));
        if (warp.lane() == 0) shared.carry = carry;
      }
      t.block().sync();
      carry = shared.carry;
    }
    carry = scan_sum(carry, of_warps);
    const auto sums = [&](int i) {
      return make_run<run>([&](int k) { return scan_sum(carry, values[i][k]); });
    };
    if (in_one_row)
      unrolled<stripes>([&, output = sink.image(start.line.item)](int i) {
        output.put_run(start.line.row, start.col + i * ScanTile::stripe, sums(i));
      });
    else
      unrolled<stripes>([&](int i) { store_run(result, first + i * ScanTile::stripe, sums(i)); });
  }

  struct Place {
    ItemRow line;
    Index col;
  };

  ISOGRID_HD ISOGRID_INLINE Place place_of(Index result, Index position) const {
    const Index line = position < lines.cols ? 0 : position / lines.cols;
    return {lines.line_of(result, line), position - line * lines.cols};
  }

  ISOGRID_HD ISOGRID_INLINE static T sum_of_warps(const Shared& shared, int count) {
    T sum{};
    for (int i = 0; i < count; ++i) sum = scan_sum(sum, shared.totals[i]);
    return sum;
  }

  /// Values past the end are zeros.
  template <class Fusion>
  ISOGRID_HD ISOGRID_INLINE Run<T, run> load_run(const Fusion& fusion, Index result, Index first) const {
    Run<T, run> values{};
    if (first >= length) return values;
    const auto [line, col] = place_of(result, first);
    if (const auto image = fusion.image(line.item);
        col + run <= lines.cols && has_runs(image, {line.row, col, line.row, col + run - 1}))
      return run_of<run>(image, line.row, col);
    ISOGRID_NO_UNROLL
    for (Index position = first; position < first + run; ++position) {
      const Place own = place_of(result, min(position, length - 1));
      const T value = fusion.image(own.line.item).at(own.line.row, own.col);
      values = {values[1], values[2], values[3], position < length ? value : T{}};
    }
    return values;
  }

  ISOGRID_HD ISOGRID_INLINE void store_run(Index result, Index first, Run<T, run> values) const {
    if (first >= length) return;
    if (const auto [line, col] = place_of(result, first); col + run <= lines.cols) {
      sink.image(line.item).put_run(line.row, col, values);
      return;
    }
    ISOGRID_NO_UNROLL
    for (Index position = first; position < min(first + run, length); ++position) {
      const auto [line, col] = place_of(result, position);
      sink.image(line.item).put(line.row, col, values[0]);
      values = {values[1], values[2], values[3], values[3]};
    }
  }
};

/// A thread goes down each column, and sums it in order.
template <class T, class Sink>
struct ScanAcrossLines {
  static constexpr int max_threads = 64, together = 8;

  Reduction lines;
  bool inclusive;
  Sink sink;

  template <class Fusion>
  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t, const Fusion& fusion) const {
    const Index result = Index{t.block_idx().x} * max_threads + t.thread_idx().x;
    if (result >= lines.results) return;
    const ItemRow first = lines.first_line_of(result / lines.cols);
    const Index col = result % lines.cols;
    T sum{};
    for (Index done = 0; done < lines.lines; done += together) {
      const auto line = [&](int i) { return lines.line_after(first, min(done + i, lines.lines - 1)); };
      const auto values =
          make_run<together>([&](int i) { return fusion.image(line(i).item).at(line(i).row, col); });
      unrolled<together>([&](int i) {
        const T before = sum;
        sum = scan_sum(sum, values[i]);
        if (done + i < lines.lines) sink.image(line(i).item).put(line(i).row, col, inclusive ? sum : before);
      });
    }
  }
};

}  // namespace isogrid::detail
