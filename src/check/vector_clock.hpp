#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

namespace isogrid::check {

/// A vector clock with an `Entry` for each key. `later(one, other)` joins two entries, and `Entry{}` is the
/// earliest.
///
/// It is an immutable tree whose copies share their nodes. So a copy costs nothing, and a join costs only as
/// much as the two sides differ: a lock that a million threads take in turn stays cheap, as does a chain of
/// streams.
template <class Entry, auto later>
class VectorClock {
 public:
  VectorClock() = default;
  VectorClock(std::uint64_t key, Entry entry) : root_(path_to(key, std::move(entry))) {}

  bool empty() const { return root_ == nullptr; }

  /// Null or `Entry{}` for a key that it lacks.
  const Entry* find(std::uint64_t key) const {
    const Node* node = root_.get();
    for (; node != nullptr && key != 0; key /= branches) node = node->children[key % branches].get();
    return node != nullptr ? &node->entry : nullptr;
  }

  void join(const VectorClock& other) {
    if (other.root_ != root_ && !other.empty()) root_ = joined(root_, other.root_);
  }

  /// Whether one is a copy of the other.
  bool operator==(const VectorClock&) const = default;

 private:
  static constexpr std::uint64_t branches = 4;

  struct Node;
  using Tree = std::shared_ptr<const Node>;

  /// A key's digits, lowest first, spell the way to its node.
  struct Node {
    Entry entry{};
    std::array<Tree, branches> children{};

    bool operator==(const Node&) const = default;
  };

  // NOLINTBEGIN(misc-no-recursion): no deeper than a key has digits
  static Tree path_to(std::uint64_t key, Entry entry) {
    Node node;
    if (key == 0)
      node.entry = std::move(entry);
    else
      node.children[key % branches] = path_to(key / branches, std::move(entry));
    return std::make_shared<const Node>(std::move(node));
  }

  static Tree joined(const Tree& one, const Tree& other) {
    if (one == other || other == nullptr) return one;
    if (one == nullptr) return other;
    Node both{later(one->entry, other->entry)};
    for (std::size_t digit = 0; digit < branches; ++digit)
      both.children[digit] = joined(one->children[digit], other->children[digit]);
    if (both == *other) return other;
    return both == *one ? one : std::make_shared<const Node>(std::move(both));
  }
  // NOLINTEND(misc-no-recursion)

  Tree root_;
};

}  // namespace isogrid::check
