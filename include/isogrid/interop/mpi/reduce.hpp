#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "isogrid/interop/mpi/split.hpp"

// A reduction has one tree over its lines (see fold.hpp). Each rank folds the largest subtrees that lie in
// its own lines, and every rank then joins all of those as the tree does.
namespace isogrid::detail {

/// The fold, with its state for a result.
template <class Fold>
struct Unfinished : Composite {
  using State = StateOf<Fold>;
  static constexpr bool any_order = Fold::any_order;

  Fold fold;

  ISOGRID_HD State identity() const { return fold.identity(); }
  ISOGRID_HD State combine(const State& earlier, const State& later) const {
    return fold.combine(earlier, later);
  }
  ISOGRID_HD static State finish(const State& state) { return state; }

  template <class Values, class Leaf>
  ISOGRID_HD ISOGRID_INLINE State gather(const State& earlier, const Values& values, const Leaf& leaf) const {
    return detail::gather(fold, earlier, values, leaf);
  }
};

/// Cuts lines into powers of two, each of which starts at a multiple of itself.
inline std::vector<mpi::Share> subtrees_in(const mpi::Share& lines) {
  std::vector<mpi::Share> subtrees;
  for (Index first = lines.first; first < lines.end(); first = subtrees.back().end()) {
    Index count = 1;
    while (first % (2 * count) == 0 && 2 * count <= lines.end() - first) count *= 2;
    subtrees.push_back({first, count});
  }
  return subtrees;
}

/// For each rank, its subtrees among the lines of all.
inline std::vector<std::vector<mpi::Share>> subtrees_of_ranks(const Communicator& ranks,
                                                              const Reduction& own) {
  struct Lines {
    Index count, length;
  };
  const Lines own_lines{own.lines, own.cols};
  std::vector<std::vector<mpi::Share>> subtrees;
  Lines so_far{0, 0};
  for (const Lines& lines : ranks.gather(&own_lines)) {
    if (lines.count > 0 && so_far.count > 0 && lines.length != so_far.length)
      throw AgreedFailure{ranks.comm(), static_cast<int>(subtrees.size()),
                          "mpi::reduce: rows of " + std::to_string(lines.length) +
                              ", where those of the ranks before have " + std::to_string(so_far.length) +
                              "; make them equal"};
    subtrees.push_back(subtrees_in({so_far.count, lines.count}));
    if (lines.count > 0) so_far = {so_far.count + lines.count, lines.length};
  }
  return subtrees;
}

/// The tree over subtrees of any sizes, which come in their order.
template <class Fold>
class Forest {
 public:
  explicit Forest(const Fold& fold) : fold_{fold} {}

  void push(Index lines, StateOf<Fold> state) {
    for (; !trees_.empty() && trees_.back().lines == lines; lines *= 2, trees_.pop_back())
      state = fold_.combine(trees_.back().state, state);
    trees_.push_back({lines, state});
  }

  StateOf<Fold> total() const {
    if (trees_.empty()) return fold_.identity();
    StateOf<Fold> later = trees_.back().state;
    for (auto tree = trees_.rbegin() + 1; tree != trees_.rend(); ++tree)
      later = fold_.combine(tree->state, later);
    return later;
  }

 private:
  struct Subtree {
    Index lines;
    StateOf<Fold> state;
  };

  const Fold& fold_;
  std::vector<Subtree> trees_;
};

template <class Exec, class Steps, int Length, class Fold>
FinishedOf<Fold> reduce_over_ranks(const Communicator& ranks, const Exec& exec,
                                   const Chain<Steps, Length>& chain, const Fold& fold) {
  using State = StateOf<Fold>;
  constexpr std::string_view call = "mpi::reduce";
  Reduction part{Shape{Extents{0, 0}}, Everything{}, call};
  ranks.agree_on([&] {
    if (chain.shape().extents().size() < 2)
      throw ShapeError{
          "mpi::reduce: the chain has one axis, and ranks share out rows; reshape its view into rows"};
    part = Reduction{chain.shape(), Everything{}, call};
  });

  const auto subtrees = subtrees_of_ranks(ranks, part);
  const std::vector<mpi::Share>& own = subtrees[ranks.own()];
  const auto most = static_cast<int>(std::ranges::max(subtrees, {}, &std::vector<mpi::Share>::size).size());
  // Wrapped, because a vector of bool has no array.
  std::vector<Run<State, 1>> states(most);
  ranks.agree_on([&] {
    Binding binding{exec, call};
    binding.require_no_capture("it hands its result to the host");
    const Job job{chain.steps(), binding};
    job.write_taps(exec);
    Buffer<State, 1> results{exec, {own.size()}};
    for (Index i = 0; i < results.size(); ++i) {
      part.lines = own[i].count;
      part.first_line = own[i].first - own[0].first;
      part.first_index = own[i].first * part.cols;
      run_reduction<Everything>(exec, call, part, job, Unfinished<Fold>{{}, fold},
                                Results<State>{Elements{region_of(results.view().slice(0, i, 1))}});
    }
    isogrid::copy(exec, results.view(), View{reinterpret_cast<State*>(states.data()), results.extents()});
    exec.sync();
  });

  const auto all = ranks.gather(states.data(), most);
  Forest<Fold> forest{fold};
  for (std::size_t rank = 0; rank < subtrees.size(); ++rank)
    for (std::size_t i = 0; i < subtrees[rank].size(); ++i)
      forest.push(subtrees[rank][i].count, all[rank * most + i][0]);
  return fold.finish(forest.total());
}

}  // namespace isogrid::detail

namespace isogrid::mpi {

/// Gives every rank the result of `reduce` over the ranks' chains, joined along their first axis in the order
/// of the ranks: the same bits however they are split, and indexes that count in the whole. Waits for the
/// executor.
template <std::derived_from<Executor> Exec, class Steps, int Length, class... Reducers>
auto reduce(MPI_Comm comm, const Exec& exec, const detail::Chain<Steps, Length>& chain,
            const Reducers&... reducers) {
  using Value = detail::Unmasked<typename Steps::Value>;
  if constexpr (detail::NeedsWidening<Value, Reducers...>)
    return mpi::reduce(comm, exec, chain | detail::Widened{}, reducers...);
  else if constexpr (detail::can_launch<Exec>() && detail::check_reducers<Value, Reducers...>())
    return detail::reduce_over_ranks(detail::Communicator::private_copy_of(comm), exec, chain,
                                     detail::fold_for_all<Value>(reducers...));
}

}  // namespace isogrid::mpi
