#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/masked.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/look_back.hpp"
#include "isogrid/patterns/look_back_states.hpp"
#include "isogrid/patterns/overflow_definition.hpp"
#include "isogrid/patterns/reduction_definition.hpp"

namespace isogrid::detail {

/// Each block computes a tile, learns by a look-back how many values the tiles before it keep, and stores its
/// own. A warp takes adjacent values a row of lanes at a time, so a vote gives each its place.
template <class Fusion, class Output>
struct CompactBody {
  using Value = Unmasked<typename decltype(std::declval<const Fusion&>().image(0))::Value>;

  static constexpr bool starts_early = true;
  static constexpr int warps = 8, max_threads = warps * warp_size, per_thread = sizeof(Value) <= 8 ? 8 : 2,
                       tile = max_threads * per_thread;

  struct Shared {
    Index ticket, before;
    int totals[warps];
  };

  Reduction all;
  Index length, tiles;
  std::uint64_t* states;  ///< A ticket, and then the LookBack. Null if there is one tile.
  Output output;
  KeptCount total;
  Fusion fusion;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    if (length == 0) {
      if (t.thread_idx().x == 0) total.put(0);
      return;
    }
    Shared& shared = *t.dynamic_shared<Shared>();
    const Warp warp = t.warp();
    const int own_warp = t.thread_idx().x / warp_size;
    const Index own_tile = tiles > 1 ? take_ticket(t, states[0], shared.ticket) : 0;
    const Index first = own_tile * tile + own_warp * warp_size * per_thread + warp.lane();
    const auto values = make_run<per_thread>([&](int i) {
      return kept_if(value_at(min(first + i * warp_size, length - 1)), first + i * warp_size < length);
    });
    int kept = 0;
    const auto places = make_run<per_thread>([&](int i) {
      const std::uint32_t keepers = warp.ballot(values[i].kept);
      kept += popcount(keepers);
      return kept - popcount(keepers >> warp.lane());
    });
    if (warp.lane() == 0) shared.totals[own_warp] = kept;
    t.block().sync();

    const auto of_warps = [&](int count) {
      Index sum = 0;
      for (int i = 0; i < count; ++i) sum += shared.totals[i];
      return sum;
    };
    if (own_warp == 0) {
      const Index before =
          tiles > 1 ? LookBack<Index>{states + 1}.sum_before(warp, own_tile, of_warps(warps)) : 0;
      if (warp.lane() == 0) shared.before = before;
      if (warp.lane() == 0 && own_tile == tiles - 1) total.put(before + of_warps(warps));
    }
    t.block().sync();

    const Index start = shared.before + of_warps(own_warp);
    unrolled<per_thread>([&](int i) {
      if (values[i].kept && start + places[i] < total.capacity)
        output.put(start + places[i], values[i].value);
    });
  }

  ISOGRID_HD ISOGRID_INLINE Masked<Value> value_at(Index position) const {
    const Index number = position < all.cols ? 0 : position / all.cols;
    const ItemRow line = all.line_at(number);
    return as_masked(fusion.image(line.item).at(line.row, position - number * all.cols));
  }
};

template <class Exec, class Fusion, class Output>
void compact_on_grid(const Exec& exec, const Reduction& all, const Fusion& fusion, const Output& output,
                     KeptCount total, bool must_fit) {
  using Body = CompactBody<Fusion, Output>;
  const Index tiles = max(divide_up(all.length(), Body::tile), Index{1});
  WorkspaceLease workspace{exec};
  std::uint64_t* const states =
      tiles > 1
          ? zeroed_states(exec, workspace, sizeof(std::uint64_t) + tiles * LookBack<Index>::bytes_for_tile)
          : nullptr;
  if (must_fit) total.report = workspace.overflow_report();
  launch_grid(exec, "compact", {{tiles}, {Body::max_threads}, sizeof(typename Body::Shared)},
              Body{all, all.length(), tiles, states, output, total, fusion});
}

}  // namespace isogrid::detail
