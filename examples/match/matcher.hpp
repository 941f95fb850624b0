#pragma once

#include <algorithm>
#include <functional>
#include <isogrid/isogrid.hpp>
#include <limits>
#include <string>

#include "match/metrics.hpp"

// Brute-force matching with no matrix of distances. A thread compares eight queries with eight candidates at
// a time, in registers, and keeps only each query's best two. A row of threads shares the candidates out
// among itself, and merges its rankings at the end.
namespace examples::match {

struct Neighbour {
  int index;       ///< -1 if there is none: the set is too small, or the distances are not finite.
  float distance;  ///< Infinite if there is none.

  bool operator==(const Neighbour&) const = default;
};

struct Match {
  Neighbour nearest;
  Neighbour second;
  bool distinct;  ///< Whether it passes Lowe's ratio test: the nearest is closer than `ratio` times the
                  ///< second.

  bool operator==(const Match&) const = default;
};

constexpr int bundle = 8;
constexpr int lanes = 32;
constexpr int rows_per_block = 4;
constexpr int words_per_turn = 4;
constexpr ig::Index max_extent = 1 << 30;

/// The same word of eight consecutive descriptors: one vector on a CPU, two wide loads on a GPU.
template <class Metric>
struct alignas(32) Bundle {
  using Word = typename Metric::Word;
  Word of[bundle];

  /// Without the promise, nvcc loads word by word.
  ISOGRID_HD const Word* words() const { return static_cast<const Word*>(__builtin_assume_aligned(of, 32)); }
};

/// Lays a set out by (step, word, lane), padded with zeros. Each lane gets one run of the set, so the lowest
/// lane, which wins a tie, also holds the lowest index.
template <class Metric>
struct Pack {
  ig::View<const typename Metric::Element, 2> set;
  ig::View<Bundle<Metric>, 3> packed;

  ISOGRID_HD void operator()(int step, int word, int lane) const {
    const int first = (lane * static_cast<int>(packed.extent(0)) + step) * bundle;
    const bool padding = word * Metric::elements_per_word >= set.extent(1);
    Bundle<Metric> words{};
    for (int i = 0; i < bundle; ++i)
      if (!padding && first + i < set.extent(0)) words.of[i] = Metric::word(set, first + i, word);
    packed(step, word, lane) = words;
  }
};

template <class Metric>
struct Search {
  using Cost = typename Metric::Cost;
  using BestTwo = ig::Ranking<2, Cost, int>;
  /// Holds a thread to 128 registers, so that 16 warps share a multiprocessor and hide each other's loads.
  static constexpr int max_threads = 512;

  /// Unlike ig::less, it never lets a NaN in.
  static constexpr std::less<Cost> closer() { return {}; }

  ig::View<const Bundle<Metric>, 3> queries;
  ig::View<const Bundle<Metric>, 3> candidates;
  int candidate_count;
  float ratio;
  ig::View<Match, 1> matches;

  ISOGRID_HD ISOGRID_INLINE void operator()(ig::Block& b) const {
    constexpr ig::KeyValue<Cost, int> nobody{std::numeric_limits<Cost>::max(), -1};
    ig::PerThread<ig::Vec<BestTwo, bundle>> best{b};
    b.each_thread([&](ig::Dim3 t) {
      for (int i = 0; i < bundle; ++i) best[t][i] = {{nobody, nobody}, 2};
    });
    const int first_row = b.block_idx().x * rows_per_block;
    const int rows = ig::min(int{rows_per_block}, static_cast<int>(queries.extent(0)) - first_row);
    for (int step = 0; step < candidates.extent(0); ++step)
      b.first_threads(rows * lanes, [&](ig::Dim3 t) { compare(first_row + t.y, step, t.x, best[t]); });

    ig::PerThread<BestTwo> own{b};
    ISOGRID_UNROLL
    for (int i = 0; i < bundle; ++i) {
      b.each_thread([&](ig::Dim3 t) { own[t] = best[t][i]; });
      const auto overall = ig::reduce_best(ig::tile<lanes>(b), own, closer());
      b.each_thread([&](ig::Dim3 t) {
        const int query = (first_row + t.y) * bundle + i;
        if (t.x == 0 && query < matches.size()) matches(query) = judge(overall[t]);
      });
    }
  }

  ISOGRID_HD ISOGRID_INLINE void compare(int row, int step, int lane, ig::Vec<BestTwo, bundle>& best) const {
    Cost costs[bundle][bundle] = {};
    const Bundle<Metric>* query = &queries(row, 0, 0);
    const Bundle<Metric>* candidate = &candidates(step, 0, lane);
    for (int word = 0; word < queries.extent(1); word += words_per_turn) {
      ISOGRID_UNROLL
      for (int turn = 0; turn < words_per_turn; ++turn, ++query, candidate += lanes) {
        for (int i = 0; i < bundle; ++i) {
          ISOGRID_VECTOR_LOOP
          for (int j = 0; j < bundle; ++j)
            costs[i][j] = Metric::add(costs[i][j], query->words()[i], candidate->words()[j]);
        }
      }
    }

    const int first = (lane * static_cast<int>(candidates.extent(0)) + step) * bundle;
    ISOGRID_UNROLL
    for (int i = 0; i < bundle; ++i) {
      ISOGRID_UNROLL
      for (int j = 0; j < bundle; ++j)
        if (costs[i][j] < best[i][1].key && first + j < candidate_count)
          best[i].insert(costs[i][j], first + j, closer());
    }
  }

  ISOGRID_HD Match judge(const BestTwo& best) const {
    const auto neighbour = [](ig::KeyValue<Cost, int> entry) {
      return Neighbour{entry.value, entry.value < 0 ? std::numeric_limits<float>::infinity()
                                                    : Metric::distance(entry.key)};
    };
    const Neighbour nearest = neighbour(best[0]), second = neighbour(best[1]);
    return {nearest, second, second.index >= 0 && nearest.distance < ratio * second.distance};
  }
};

template <class Metric, class Exec>
ig::Buffer<Bundle<Metric>, 3> pack(const Exec& exec, ig::View<const typename Metric::Element, 2> set,
                                   int lane_count) {
  const auto parts = [](ig::Index count, int size) { return (count + size - 1) / size; };
  const ig::Index words = parts(set.extent(1), Metric::elements_per_word * words_per_turn) * words_per_turn;
  ig::Buffer<Bundle<Metric>, 3> packed{exec, {parts(set.extent(0), bundle * lane_count), words, lane_count}};
  ig::for_each(exec, packed.extents(), Pack<Metric>{set, packed.view()});
  return packed;
}

/// Finds the two nearest candidates for each query; of two as near, the one with the lower index comes first.
/// A row is a descriptor, of any length. All three views are in the executor's memory. It does not wait.
template <class Metric, class Exec>
void match(const Exec& exec, ig::View<const typename Metric::Element, 2> queries,
           ig::View<const typename Metric::Element, 2> candidates, float ratio, ig::View<Match, 1> matches) {
  using std::to_string;
  if (queries.extent(1) != candidates.extent(1))
    throw ig::ShapeError{"match: queries of " + to_string(queries.extent(1)) +
                         " elements and candidates of " + to_string(candidates.extent(1)) +
                         "; describe both in the same way"};
  if (matches.size() != queries.extent(0))
    throw ig::ShapeError{"match: " + to_string(queries.extent(0)) + " queries and room for " +
                         to_string(matches.size()) + " matches; give one for each"};
  if (queries.extent(1) == 0) throw ig::ShapeError{"match: descriptors of 0 elements; give 1 or more"};
  if (std::max({queries.extent(0), candidates.extent(0), queries.extent(1)}) > max_extent)
    throw ig::ShapeError{"match: a set is over the limit of " + to_string(max_extent) +
                         " rows or columns; split it"};
  for (const ig::Space space : {queries.space(), candidates.space(), matches.space()})
    if (space != exec.space() && (space == ig::Space::host || space == ig::Space::device))
      throw ig::SpaceError{"match: a view is in " + std::string{ig::to_string(space)} +
                           " memory; copy it to " + std::string{ig::to_string(exec.space())} + " memory"};

  const auto packed_queries = pack<Metric>(exec, queries, 1);
  const auto packed_candidates = pack<Metric>(exec, candidates, lanes);
  const ig::Index blocks = (packed_queries.extents()[0] + rows_per_block - 1) / rows_per_block;
  ig::launch(exec, {.blocks = {blocks}, .threads = {lanes, rows_per_block}},
             Search<Metric>{packed_queries.view(), packed_candidates.view(),
                            static_cast<int>(candidates.extent(0)), ratio, matches});
}

}  // namespace examples::match
