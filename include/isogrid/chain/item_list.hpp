#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "isogrid/chain/binding.hpp"
#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/memory/view.hpp"
#include "isogrid/planner/shape.hpp"

namespace isogrid::detail {

/// A parameter for each item of a batch: a list that the chain owns, or a view that is read when the kernel
/// runs.
template <class T>
class ItemList {
 public:
  explicit ItemList(std::vector<T> entries)
      : owned_{std::make_shared<const std::vector<T>>(std::move(entries))} {}
  explicit ItemList(View<const T, 1> entries) : borrowed_{entries} {}

  Index size() const { return owned_ ? std::ssize(*owned_) : borrowed_.size(); }
  /// Null for a view, whose entries the host may not be able to see.
  const std::vector<T>* owned() const { return owned_.get(); }

  View<const T, 1> borrowed() const { return borrowed_; }

  BoundList<T> bind(Binding& binding, std::string_view entry_name) const {
    BoundList<T> bound{};
    if (!owned_) {
      binding.looks_up(region_of(borrowed_), "list");
      bound.elsewhere = borrowed_.data();
    } else if (binding.on_host()) {
      bound.elsewhere = owned_->data();
    } else if (size() > bound.capacity) {
      bound.elsewhere = static_cast<const T*>(
          binding.stage(std::as_bytes(std::span{*owned_}), size(), bound.capacity, entry_name));
    } else {
      for (int i = 0; i < size(); ++i) bound.held[i] = (*owned_)[i];
    }
    return bound;
  }

 private:
  std::shared_ptr<const std::vector<T>> owned_;
  View<const T, 1> borrowed_;
};

/// See BoundPairs.
template <class T>
struct PairedList {
  ItemList<T> entries;
  bool broadcasts = false;

  /// The batch with an item for each entry. Throws ShapeError if they do not pair up.
  Shape pair_with(const Shape& input, std::string_view call, std::string_view entry_name) {
    broadcasts = input.items() == 1;
    return input.with_list(entries.size(), call, entry_name);
  }

  BoundPairs<T> bind(Binding& binding, std::string_view entry_name) const {
    return {entries.bind(binding, entry_name), broadcasts};
  }
};

/// A vector, an array or a span is copied.
template <class Range>
auto list_of(const Range& entries) -> ItemList<std::remove_cvref_t<decltype(*std::data(entries))>> {
  using T = std::remove_cvref_t<decltype(*std::data(entries))>;
  return ItemList<T>{std::vector<T>(std::data(entries), std::data(entries) + std::size(entries))};
}

template <class T>
ItemList<std::remove_const_t<T>> list_of(const View<T, 1>& entries) {
  return ItemList<std::remove_const_t<T>>{View<const T, 1>{entries}};
}

template <class L>
concept List = (requires(const L& list) { std::begin(list); } || L::rank == 1) &&
               requires(const L& list) { list_of(list); };

template <List L>
using EntryOf = std::remove_cvref_t<decltype(*std::data(std::declval<const L&>()))>;

template <class L, class Entry>
concept ListOf = List<L> && std::same_as<EntryOf<L>, Entry>;

}  // namespace isogrid::detail
