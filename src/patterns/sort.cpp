// The checks of a sort, and its launches on a grid.
#include "patterns/sort.hpp"

#include <array>

#include "isogrid/memory/copy.hpp"
#include "isogrid/patterns/scan.hpp"
#include "patterns/checks.hpp"

namespace isogrid::detail {

namespace {

int fraction_bits(const PixelType& real) {
  if (real.kind == ChannelType::bfloat) return 7;
  if (real.channel_bytes == 2) return 10;
  return real.channel_bytes == 4 ? 23 : 52;
}

void require_like(const Sorting& sorting, const std::optional<Region>& view, const Region& model,
                  bool may_be_shorter) {
  if (!view) return;
  require_aligned(*view, sorting.call);
  if (rows_in(*view) != rows_in(model) ||
      (may_be_shorter ? length_of(*view) > length_of(model) : length_of(*view) != length_of(model)))
    throw ShapeError{text(sorting.call, ": a view of ", shape_text(view->shape()),
                          " does not go with one of ", shape_text(model.shape()),
                          may_be_shorter ? "; give as many rows, and none longer" : "; make the two equal")};
}

/// Gives the pass of a long row its counters, and counts the digits.
void count_digits(const Executor& exec, WorkspaceLease& workspace, Sorting::Launch launch, Index rows,
                  Index key_bytes, RadixPass& pass) {
  constexpr Index word = sizeof(std::uint64_t);
  const Index counts = rows * key_bytes * RadixPass::digits;
  pass.tickets =
      zeroed_states(exec, workspace, word * (key_bytes + counts + rows * pass.tiles * RadixPass::digits));
  pass.counts = pass.tickets + key_bytes;
  pass.states = pass.counts + counts;
  launch({{rows * divide_up(pass.length, RadixPass::counted_by_block)},
          {RadixPass::threads},
          key_bytes * RadixPass::digits * sizeof(std::uint32_t)},
         pass, true);
}

/// Whether its rows, if it is given, can each hold half a row of entries.
bool suits_entries(const std::optional<Region>& view, Index entry_bytes) {
  return !view ||
         (length_of(*view) % 2 == 0 && reinterpret_cast<std::uintptr_t>(view->data) % entry_bytes == 0 &&
          (rows_in(*view) == 1 || view->strides[0] % entry_bytes == 0));
}

struct SpareSet {
  SortedRows keys;
  SortedRows values;
};

/// The passes go to and fro between two sets of rows. Whole results serve as the second, if they can hold
/// what is kept between passes: entries of so many bytes, or with 0, keys and values apart.
std::array<SpareSet, 2> spare_sets(const Sorting& sorting, WorkspaceLease& workspace, Index entry_bytes) {
  const std::optional<Region>& to_keys = sorting.to_keys;
  const std::optional<Region>& to_values = sorting.to_values;
  const Index rows = rows_in(sorting.keys), length = length_of(sorting.keys);
  const bool results_serve =
      length_of(sorting.result()) == length &&
      (entry_bytes == 0 || (suits_entries(to_keys, entry_bytes) && suits_entries(to_values, entry_bytes)));
  const bool keys_serve = results_serve && to_keys;
  const Index key_pitch = round_up(length, 2) * sorting.key.bytes,
              value_pitch = to_values ? round_up(length, 2) * to_values->element_bytes() : 0;
  const Index key_room = round_up(rows * key_pitch, 256), room = key_room + round_up(rows * value_pitch, 256);
  std::byte* const memory = workspace.intermediates(room * (keys_serve ? 1 : 2));

  std::array<SpareSet, 2> sets{};
  for (Index set = 0; set < 2; ++set) {
    const bool is_second = set == 1;
    sets[set].keys = is_second && keys_serve ? rows_of(to_keys) : SortedRows{memory + set * room, key_pitch};
    sets[set].values = !to_values || (is_second && results_serve)
                           ? rows_of(to_values)
                           : SortedRows{memory + set * room + key_room, value_pitch};
  }
  return sets;
}

/// Copies `given` to `spare`, which it returns.
SortedRows set_aside(const Executor& exec, const Region& given, SortedRows spare) {
  Region copied = given;
  copied.data = spare.first;
  copied.space = Space::device;
  if (given.rank == 2) copied.strides[0] = spare.pitch;
  copy(exec, given, copied);
  return spare;
}

}  // namespace

KeyOrder order_of(const PixelType& key, SortOrder order) {
  const int bits = 8 * key.channel_bytes;
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1),
                      reversal = order == SortOrder::descending ? ~std::uint64_t{0} : 0;
  if (key.kind == ChannelType::signed_integer) return {sign, 0, reversal};
  if (key.kind != ChannelType::floating && key.kind != ChannelType::bfloat) return {0, 0, reversal};
  const int fraction = fraction_bits(key);
  return {sign, (sign - 1) >> fraction << fraction, reversal};
}

bool Sorting::check(const Executor& exec) const {
  require_aligned(keys, call);
  require_like(*this, values, keys, false);
  require_like(*this, result(), keys, takes_first);
  require_like(*this, to_values, result(), false);
  if (!values) require_room_for(length_of(keys) - 1, largest_index, call, "an index");

  // A result may replace only its own input, so each is bound beside the other's as a mere list.
  for (const bool of_keys : {true, false}) {
    Binding binding{exec, call};
    const std::optional<Region> own = of_keys ? keys : values, other = of_keys ? values : keys;
    if (own) binding.reads(*own, "view");
    if (const std::optional<Region>& output = of_keys ? to_keys : to_values) {
      if (other) binding.looks_up(*other, "view");
      if (!of_keys && to_keys) binding.looks_up(*to_keys, "view");
      binding.writes(*output);
    }
  }
  return result().count() > 0;
}

void Sorting::run_on_grid(const Executor& exec, Launch launch) const {
  const Index rows = rows_in(keys), length = length_of(keys);
  const Index wanted = length_of(result());
  const Index key_bytes = key.bytes, value_bytes = to_values ? to_values->element_bytes() : 0;
  const Index entry_bytes = to_values ? 2 * max(key_bytes, value_bytes) : key_bytes;
  const Index tile = RadixPass::tile_for(entry_bytes), tiles = divide_up(length, tile);

  const bool keeps_entries = key_bytes == value_bytes && tiles > 1;
  WorkspaceLease workspace{exec};
  const std::array spare = spare_sets(*this, workspace, keeps_entries ? entry_bytes : 0);

  RadixPass pass{.order = order_of(key, order),
                 .length = length,
                 .tiles = tiles,
                 .keys = rows_of(keys),
                 .values = rows_of(values),
                 .wanted = length};
  if (tiles > 1) count_digits(exec, workspace, launch, rows, key_bytes, pass);
  // A single pass could overwrite what another block has yet to read.
  if (key_bytes == 1 && to_keys == keys) pass.keys = set_aside(exec, keys, spare[0].keys);
  if (key_bytes == 1 && values && to_values == values)
    pass.values = set_aside(exec, *values, spare[0].values);

  for (; pass.byte < key_bytes; ++pass.byte) {
    const bool is_last = pass.byte + 1 == key_bytes;
    pass.to_keys = is_last ? rows_of(to_keys) : spare[pass.byte % 2].keys;
    pass.to_values = is_last ? rows_of(to_values) : spare[pass.byte % 2].values;
    pass.gives_entries = keeps_entries && !is_last;
    if (is_last) pass.wanted = wanted;
    launch({{rows * tiles},
            {RadixPass::threads},
            sizeof(RadixMemory) + static_cast<std::size_t>(tile * entry_bytes)},
           pass, false);
    pass.keys = pass.to_keys;
    pass.values = pass.to_values;
    pass.takes_entries = pass.gives_entries;
  }
}

}  // namespace isogrid::detail
