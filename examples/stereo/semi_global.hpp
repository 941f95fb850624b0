#pragma once

#include "stereo/census.hpp"
#include "stereo/winner.hpp"

// Semi-global matching (Hirschmueller, 2008) over four paths. A cell of the volume has the census cost in its
// top 6 bits, and the sum of up to three paths in the other 10. So each cost is counted once, and each pass
// has one array to walk.
namespace examples::stereo {

constexpr int sum_bits = 10;
static_assert(3 * (16 * census_planes + max_penalty) < 1 << sum_bits);

/// The cheapest way to reach each slot of the current pixel, along one line.
template <class Team>
class Path {
  using Word = typename Team::Word;
  static constexpr int count = Team::own_words;
  static constexpr unsigned out_of_reach = 0x4000;

 public:
  using Words = Word[count];

  ISOGRID_HD ISOGRID_INLINE explicit Path(const Settings& settings)
      : step_(Team::all(settings.step_penalty)), jump_(Team::all(settings.jump_penalty)) {
    totals_[0] = totals_[count + 1] = Team::all(out_of_reach);
  }

  /// Moves to the pixel that has these cells.
  ISOGRID_HD ISOGRID_INLINE void advance(const ig::Thread& t, const Words& cells) {
    if constexpr (Team::threads > 1) fetch_neighbours(t);
    Words next;
    Word lowest = Team::all(out_of_reach);
    const Word by_jump = lowest_ + jump_;
    for (int w = 0; w < count; ++w) {
      const Word by_step = Team::min(totals_[w], totals_[w + 2]) + step_;
      const Word cost = ig::packed_shift_right<std::uint16_t, sum_bits>(cells[w]);
      next[w] = cost + Team::min(Team::min(totals_[w + 1], by_step), by_jump) - lowest_;
      lowest = Team::min(lowest, next[w]);
    }
    for (int w = 0; w < count; ++w) totals_[w + 1] = next[w];
    int lowest_cost = Team::lowest_half(lowest);
    if constexpr (Team::threads > 1)
      lowest_cost = ig::reduce(ig::tile<Team::threads>(t), lowest_cost, ig::min);
    lowest_ = Team::all(lowest_cost);
  }

  ISOGRID_HD ISOGRID_INLINE Word operator[](int w) const { return totals_[w + 1]; }

 private:
  /// The threads form a ring: the last one's lower halves go on in the first one's upper halves.
  ISOGRID_HD ISOGRID_INLINE void fetch_neighbours(const ig::Thread& t) {
    const int lane = Team::rank(t);
    const Word before = t.warp().shuffle(totals_[count], lane + Team::threads - 1);
    const Word after = t.warp().shuffle(totals_[1], lane + 1);
    totals_[0] = lane > 0 ? before : before << 16 | out_of_reach;
    totals_[count + 1] = lane < Team::threads - 1 ? after : after >> 16 | out_of_reach << 16;
  }

  Word step_, jump_, lowest_ = 0;
  /// The thread's own words, between those of its neighbours.
  Word totals_[count + 2] = {};
};

/// A thread's cells along a row or a column of the volume.
template <class Team>
struct Line {
  using Word = typename Team::Word;
  using Words = typename Path<Team>::Words;

  Word* first;
  ig::Index stride;
  int length;

  ISOGRID_HD ISOGRID_INLINE Word* operator[](int i) const {
    return Team::template aligned<Team::own_words>(first + i * stride);
  }

  ISOGRID_HD ISOGRID_INLINE Line reversed() const { return {(*this)[length - 1], -stride, length}; }

  /// Calls `visit(i, cells)` from first to last. Each step of a path waits for the one before, so the cells
  /// are fetched in batches: else it would wait for memory each time too.
  template <class Visit>
  ISOGRID_HD ISOGRID_INLINE void walk(const Visit& visit) const {
    constexpr int batch = 8;
    for (int start = 0; start < length; start += batch) {
      alignas(64) Words cells[batch];
      ISOGRID_UNROLL
      for (int i = 0; i < batch; ++i) {
        const Word* const stored = (*this)[ig::min(start + i, length - 1)];
        for (int w = 0; w < Team::own_words; ++w) cells[i][w] = stored[w];
      }
      ISOGRID_UNROLL
      for (int i = 0; i < batch; ++i)
        if (start + i < length) visit(start + i, cells[i]);
    }
  }

  ISOGRID_HD ISOGRID_INLINE void store(int i, const Words& cells, const Path<Team>& path) const {
    Word* const stored = (*this)[i];
    for (int w = 0; w < Team::own_words; ++w) stored[w] = cells[w] + path[w];
  }

  ISOGRID_HD ISOGRID_INLINE void add_path(const ig::Thread& t, const Settings& settings) const {
    Path<Team> path{settings};
    walk([&](int i, const Words& cells) {
      path.advance(t, cells);
      store(i, cells, path);
    });
  }
};

/// A team fills one row of the volume on its way right, and adds the path that comes back.
template <class Team>
struct SweepRows {
  static constexpr int max_threads = Team::threads;

  Censuses<Team> census;
  ig::View<typename Team::Word, 3> volume;
  Settings settings;

  ISOGRID_HD ISOGRID_INLINE void operator()(ig::Thread& t) const {
    const int row = t.block_idx().x, first_word = Team::first_word(t);
    const Line<Team> line{&volume(row, 0, first_word), Team::words, static_cast<int>(volume.extent(1))};
    Path<Team> path{settings};
    for (int col = 0; col < line.length; ++col) {
      const CensusCosts<Team> costs{census, row, col, first_word};
      alignas(64) typename Line<Team>::Words cells;
      for (int w = 0; w < Team::own_words; ++w) cells[w] = costs[w] << sum_bits;
      path.advance(t, cells);
      line.store(col, cells, path);
    }
    line.reversed().add_path(t, settings);
  }
};

/// A team adds the path down one column, and picks the winners on its way back up. A column that has
/// no census has no match.
template <class Team>
struct SweepColumns {
  using Word = typename Team::Word;

  static constexpr int max_threads = Team::threads;
  static constexpr int batch = 32;

  struct Shared {
    PixelCosts<Team> costs[batch];
  };

  ig::View<Word, 3> volume;
  ig::View<float, 2> disparity;
  Settings settings;

  ISOGRID_HD ISOGRID_INLINE void operator()(ig::Thread& t, Shared& s) const {
    const int col = t.block_idx().x, rows = static_cast<int>(volume.extent(0)),
              first_word = Team::first_word(t);
    const Line<Team> down{&volume(0, col, first_word), volume.stride(0) / ig::Index{sizeof(Word)}, rows};
    if (col < census_margin || col >= volume.extent(1) - census_margin) {
      for (int row = Team::rank(t); row < rows; row += Team::threads) disparity(row, col) = no_match;
      return;
    }
    down.add_path(t, settings);

    Path<Team> path{settings};
    for (int done = 0; done < rows; done += batch) {
      const Line<Team> up{down[rows - 1 - done], -down.stride, ig::min(int{batch}, rows - done)};
      up.walk([&](int i, const typename Line<Team>::Words& cells) {
        path.advance(t, cells);
        for (int w = 0; w < Team::own_words; ++w)
          s.costs[i].words()[first_word + w] = (cells[w] & Team::all((1 << sum_bits) - 1)) + path[w];
      });
      Team::sync(t);
      for (int i = Team::rank(t); i < up.length; i += Team::threads)
        disparity(rows - 1 - done - i, col) = s.costs[i].disparity(col, settings.uniqueness_percent);
      Team::sync(t);
    }
  }
};

/// Matches pairs of one size, in 256 bytes for each pixel. All views are in the executor's memory, and a call
/// only launches.
template <class Exec>
class SemiGlobalMatcher {
  using Team = TeamOn<Exec>;

 public:
  // With an odd number of columns, the cells of a column spread over a cache's sets.
  SemiGlobalMatcher(const Exec& exec, ig::Extents<2> size, Settings settings = {})
      : exec_(exec),
        size_(size),
        settings_(settings),
        censuses_{exec, {2, size[0] * census_planes, size[1] + slots}},
        volume_{exec, {size[0], size[1] | 1, Team::words}} {
    ig::fill(exec, censuses_.view(), Team::all(0));
  }

  void operator()(Grey left, Grey right, ig::View<float, 2> disparity) {
    check_sizes(size_, left, right, disparity);
    if (disparity.empty()) return;
    const ig::Index rows = size_[0], cols = size_[1];
    const Censuses<Team> census{censuses_.view()[0], censuses_.view()[1]};
    const auto volume = volume_.view().slice(1, 0, cols);
    each_column(exec_, rows, cols - 2 * census_margin, StoreCensus<Team>{left, right, census});
    ig::launch(exec_, {rows, Team::threads}, SweepRows<Team>{census, volume, settings_});
    ig::launch(exec_, {cols, Team::threads}, SweepColumns<Team>{volume, disparity, settings_});
  }

 private:
  Exec exec_;
  ig::Extents<2> size_;
  Settings settings_;
  ig::Buffer<typename Team::Word, 3> censuses_, volume_;
};

}  // namespace examples::stereo
