#pragma once

#include <numeric>
#include <vector>

#include "isogrid/memory/workspace.hpp"
#include "isogrid/ops/folds/sums.hpp"
#include "isogrid/patterns/cpu/reduce.hpp"
#include "isogrid/patterns/overflow_definition.hpp"

namespace isogrid::detail {

/// Calls `visit(values, count)` for the strips of one task's row-major positions.
template <class Value, class Visit>
void each_strip_of_task(Strips<Value>& strips, const Reduction& all, Index task, const Visit& visit) {
  const Index end = min((task + 1) * task_length, all.length());
  for (Index position = task * task_length; position < end;) {
    const Index col = position % all.cols;
    const auto count = static_cast<int>(min(min(all.cols - col, end - position), Index{strip_length}));
    visit(strips.read(all.line_at(position / all.cols), col, count), count);
    position += count;
  }
}

/// One pass counts what each task keeps, so that in a second all know where to store. The last task's count
/// matters only to a check for room.
template <class Value, class Output>
void compact_on_cpu(const Cpu& exec, const Reduction& all, const CpuValues& source, const Output& output,
                    const KeptCount& total, bool must_fit) {
  const Index capacity = total.capacity;
  const InstructionSet set = exec.instruction_set();
  const Index tasks = max(divide_up(all.length(), task_length), Index{1});
  std::vector<Index> starts(static_cast<std::size_t>(tasks + 1));
  parallel_for(exec, must_fit ? tasks : tasks - 1, 1, [&](Index begin, Index end) {
    const Scratch<Strips<Value>> strips{source};
    for (Index task = begin; task < end; ++task)
      each_strip_of_task(*strips, all, task, [&](const auto& values, int count) {
        starts[task + 1] += fold_strip(set, Counting{}, 0, values, count, 0);
      });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (must_fit && starts.back() > capacity) throw_overflow({starts.back(), capacity});

  parallel_for(exec, tasks, 1, [&](Index begin, Index end) {
    const Scratch<Strips<Value>> strips{source};
    for (Index task = begin; task < end; ++task) {
      Index place = starts[task];
      each_strip_of_task(*strips, all, task, [&](const auto& values, int count) {
        for (int i = 0; i < count && place < capacity; ++i)
          if (values.kept(i)) output.put(place++, values[i]);
      });
      if (task == tasks - 1) total.put(place);
    }
  });
}

}  // namespace isogrid::detail
