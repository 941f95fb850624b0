#include "isogrid/patterns/reduce_by_key.hpp"

#include <numeric>
#include <vector>

#include "isogrid/memory/copy.hpp"
#include "isogrid/patterns/cpu/scratch.hpp"
#include "isogrid/patterns/reduction.hpp"
#include "patterns/checks.hpp"
#include "patterns/sort.hpp"

namespace isogrid::detail {
namespace {

constexpr std::string_view call = "reduce_by_key";

void check(const Executor& exec, const RunReduction& given) {
  for (const auto& [keys, values] :
       {std::pair{given.keys, given.values}, {given.run_keys, given.run_values}}) {
    if (keys.count() != values.count())
      throw ShapeError{text(call, ": a view of ", keys.count(), " keys goes with one of ", values.count(),
                            " values; make the two equal")};
    require_aligned(keys, call);
    require_aligned(values, call, given.value_alignment);
  }
  Binding binding{exec, call};
  binding.looks_up(given.keys, "view of keys");
  binding.looks_up(given.values, "view of values");
  bind_kept(binding, given.run_keys, given.count, given.largest_count, call);
  bind_result_view(binding, given.run_values, given.run_values.shape(), call);
}

}  // namespace

void RunReduction::sweep(const Executor& exec, FunctionRef<void(const RunSweep&)> run) const {
  check(exec, *this);
  if (keys.count() == 0) {
    const std::byte zero[8]{};
    fill(exec, count, std::span{zero}.first(count.element_bytes()));
    return;
  }
  // The nodes of each level, from the leaves to the root.
  std::vector<Index> widths{divide_up(keys.count(), RunSweep::fan)};
  while (widths.back() > 1) widths.push_back(divide_up(widths.back(), RunSweep::fan));
  const auto bytes = static_cast<std::size_t>(std::reduce(widths.begin(), widths.end()) * summary_bytes);
  const bool on_host = exec.space() == Space::host,
             must_fit = overflow == Overflow::fail && keys.count() > run_keys.count();
  WorkspaceLease workspace{exec};
  const std::optional<ScratchBlock> scratch =
      on_host ? std::make_optional<ScratchBlock>(bytes) : std::nullopt;
  std::vector<std::byte*> levels{scratch ? static_cast<std::byte*>(scratch->data())
                                         : workspace.intermediates(bytes)};
  for (const Index width : widths) levels.push_back(levels.back() + width * summary_bytes);

  RunSweep next{order_of(key, SortOrder::ascending),
                keys.data,
                values.data,
                keys.count(),
                key.bytes,
                run_keys.data,
                run_values.data,
                {count.data, count.element_bytes(), run_keys.count(),
                 must_fit && !on_host ? workspace.overflow_report() : nullptr}};
  const auto run_on = [&](std::size_t level, RunSweep::Phase phase) {
    const std::size_t below = std::max<std::size_t>(level, 1) - 1;
    next.phase = phase;
    next.nodes = levels[level];
    next.node_count = widths[level];
    next.children = levels[below];
    next.child_count = widths[below];
    run(next);
  };
  for (std::size_t level = 0; level < widths.size(); ++level)
    run_on(level, level == 0 ? RunSweep::leaves : RunSweep::up);
  if (on_host && must_fit)
    if (const auto runs = load<Index>(levels[widths.size() - 1]); runs > run_keys.count())
      throw_overflow({runs, run_keys.count()});
  for (std::size_t level = widths.size(); level-- > 0;)
    run_on(level, level == 0 ? RunSweep::results : RunSweep::down);
}

}  // namespace isogrid::detail
