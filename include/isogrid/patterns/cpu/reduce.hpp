#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>

#include "isogrid/executors/cpu.hpp"
#include "isogrid/patterns/cpu/reduce/columns.hpp"
#include "isogrid/patterns/cpu/reduce/fold_strip.hpp"

namespace isogrid::detail {

/// The values of one task: about 50 us of simple work.
inline constexpr Index task_length = Index{1} << 18;

/// A rectangle of the lines of one result. Its sides start at multiples of a power of two that bounds them,
/// which makes it a subtree.
struct Piece {
  Index result;
  Index top, bottom, left, right;  ///< The ends are not included.
  Index cols;
};

/// A Cascade with its memory.
template <class Fold>
class Tree : public Cascade<Fold> {
 public:
  explicit Tree(const Fold& fold) : Cascade<Fold>{fold, subtrees_} {}

 private:
  Subtrees<Fold> subtrees_;
};

template <class Value, class Fold>
StateOf<Fold> fold_piece(Strips<Value>& strips, InstructionSet set, const Reduction& reduction,
                         const Fold& fold, const Piece& piece) {
  // A chain that keeps rows goes down a band of them before it moves right.
  constexpr int tallest = sizeof(StateOf<Fold>) <= 128 ? 32 : 1;
  const int band = strips.keeps_rows() ? tallest : 1;
  Tree<Fold> lines{fold};
  // NOLINTBEGIN(bugprone-unchecked-optional-access): the first `height` have just been made
  const Scratch<std::array<std::optional<Tree<Fold>>, tallest>> trees;
  auto& rows = *trees;
  for (Index top = piece.top; top < piece.bottom; top += band) {
    const Index height = min(piece.bottom - top, Index{band});
    for (Index i = 0; i < height; ++i) rows[i].emplace(fold);
    for (Index col = piece.left; col < piece.right; col += strip_length) {
      const auto count = static_cast<int>(min(piece.right - col, Index{strip_length}));
      for (Index i = 0; i < height; ++i) {
        const auto values = strips.read(reduction.line_of(piece.result, top + i), col, count);
        const StateOf<Fold>& earlier = (top > piece.top ? lines : *rows[i]).earliest();
        const Index first = reduction.first_index + (top + i) * piece.cols + col;
        rows[i]->push(fold_strip(set, fold, earlier, values, count, first));
      }
    }
    for (Index i = 0; i < height; ++i) lines.push(rows[i]->total());
  }
  // NOLINTEND(bugprone-unchecked-optional-access)
  return lines.total();
}

template <class Value, FoldsByMoments<Value> Fold>
StateOf<Fold> fold_piece(Strips<Value>& strips, InstructionSet, const Reduction& reduction, const Fold& fold,
                         const Piece& piece) {
  StateOf<Fold> state = fold.identity();
  // An item of any size may be a single piece, and Moments hold only so much.
  const Index tallest = max(task_length / max(piece.cols, Index{1}), Index{1});
  for (Index top = piece.top; top < piece.bottom;) {
    const auto [item, row] = reduction.line_of(piece.result, top);
    const Index height = min(min(piece.bottom - top, tallest), strips.extents(item)[0] - row);
    Moments<Value> moments;
    strips.add_moments({item, row, row + height, piece.left, piece.right}, moments);
    state = fold.combine(state, state_from(fold, moments));
    top += height;
  }
  return state;
}

/// Results of a single strip need no tree above it, and would spend half their time on one.
template <class Value, class Fold, class Output>
void reduce_short_lines(const Cpu& exec, const Reduction& reduction, const CpuValues& source,
                        const Fold& fold, const Output& output) {
  const InstructionSet set = exec.instruction_set();
  const auto count = static_cast<int>(reduction.cols);
  parallel_for(exec, reduction.results, task_length / max(count, 64), [&](Index begin, Index end) {
    const Scratch<Strips<Value>> strips{source};
    const StateOf<Fold> none = fold.identity();
    for (Index result = begin; result < end; ++result) {
      const auto values = strips->read(reduction.line_of(result, 0), 0, count);
      output.put(result, fold.finish(fold_strip(set, fold, none, values, count, reduction.first_index)));
    }
  });
}

template <class Value, class Fold, class Output>
void reduce_along_lines(const Cpu& exec, const Reduction& reduction, const CpuValues& source,
                        const Fold& fold, const Output& output) {
  // A short line costs as much as one of 64 values.
  const Index line_cost = clamp(reduction.cols, 64, task_length);
  const auto height = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(task_length / line_cost)));
  const Index down = max(divide_up(reduction.lines, height), Index{1});
  const Index across = max(divide_up(reduction.cols, task_length), Index{1}), pieces = down * across;
  const std::unique_ptr<StateOf<Fold>[]> partials{pieces > 1 ? new StateOf<Fold>[reduction.results * pieces]
                                                             : nullptr};

  const InstructionSet set = exec.instruction_set();
  const Index grain = reduction.irregular ? 1 : height / clamp(reduction.lines, 1, height);
  parallel_for(exec, reduction.results * pieces, grain, [&](Index begin, Index end) {
    const Scratch<Strips<Value>> strips{source};
    for (Index task = begin; task < end; ++task) {
      const Index top = task % pieces / across * height, left = task % across * task_length;
      Piece piece{task / pieces,
                  top,
                  min(top + height, reduction.lines),
                  left,
                  min(left + task_length, reduction.cols),
                  reduction.cols};
      if (reduction.irregular) {
        const Extents<2> image = strips->extents(task);
        piece = {task, 0, image[0], 0, image[1], image[1]};
      }
      const StateOf<Fold> state = fold_piece(*strips, set, reduction, fold, piece);
      if (partials)
        partials[task] = state;
      else
        output.put(task, fold.finish(state));
    }
  });

  const StateOf<Fold>* partial = partials.get();
  for (Index result = 0; partials && result < reduction.results; ++result) {
    Tree<Fold> lines{fold};
    for (Index band = 0; band < down; ++band) {
      Tree<Fold> row{fold};
      for (Index i = 0; i < across; ++i) row.push(*partial++);
      lines.push(row.total());
    }
    output.put(result, fold.finish(lines.total()));
  }
}

template <class Value, class Fold, class Output>
void reduce_across_lines(const Cpu& exec, const Reduction& reduction, const CpuValues& source,
                         const Fold& fold, const Output& output) {
  using Stack = Columns<Fold, typename Strips<Value>::Values>;
  const Index cols = reduction.cols, across = divide_up(cols, strip_length);
  const Index stacks = reduction.results / cols * across, strip_cost = clamp(cols, 64, strip_length);
  // Stacks of strips are cut only if they are too few to keep the threads busy.
  const Index wanted =
      max(divide_up(reduction.lines, divide_up(Index{256}, stacks)), task_length / strip_cost);
  const Index depth =
      min(static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(wanted))), Stack::deepest);
  const Index parts = max(divide_up(reduction.lines, depth), Index{1});
  const std::unique_ptr<StateOf<Fold>[]> partials{parts > 1 ? new StateOf<Fold>[reduction.results * parts]
                                                            : nullptr};

  const Index tallest = clamp(reduction.lines, 1, depth);
  parallel_for(
      exec, stacks * parts, divide_up(task_length, tallest * strip_cost), [&](Index begin, Index end) {
        const Scratch<Strips<Value>> strips{source};
        Stack stack{fold, exec.instruction_set(), tallest};
        for (Index task = begin; task < end; ++task) {
          const Index part = task % parts, result_row = task / parts / across;
          const Index left = task / parts % across * strip_length, top = part * depth;
          const auto count = static_cast<int>(min(cols - left, Index{strip_length}));
          const ItemRow first = reduction.lines > 0 ? reduction.first_line_of(result_row) : ItemRow{};
          stack.start(count, top);
          for (Index k = top; k < min(top + depth, reduction.lines); ++k)
            stack.add(strips->read(reduction.line_after(first, k), left, count));
          for (int i = 0; i < count; ++i) {
            const Index result = result_row * cols + left + i;
            if (partials)
              partials[result * parts + part] = stack.total(i);
            else
              output.put(result, fold.finish(stack.total(i)));
          }
        }
      });

  for (Index result = 0; partials && result < reduction.results; ++result) {
    const auto part_at = [&](int part) { return partials[result * parts + part]; };
    output.put(result, fold.finish(fold_states(fold, static_cast<int>(parts), part_at)));
  }
}

template <bool may_cross_lines, class Value, class Fold, class Output>
void reduce_on_cpu(const Cpu& exec, const Reduction& reduction, const CpuValues& source, const Fold& fold,
                   const Output& output) {
  if constexpr (may_cross_lines) {
    if (reduction.crosses_lines) {
      reduce_across_lines<Value>(exec, reduction, source, fold, output);
      return;
    }
    if (reduction.lines == 1 && reduction.cols > 0 && reduction.cols <= strip_length) {
      reduce_short_lines<Value>(exec, reduction, source, fold, output);
      return;
    }
  }
  reduce_along_lines<Value>(exec, reduction, source, fold, output);
}

}  // namespace isogrid::detail
