#include "isogrid/patterns/nms.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "core/text.hpp"
#include "isogrid/executors/vectorize.hpp"
#include "isogrid/memory/buffer.hpp"

namespace isogrid::detail {

namespace {

/// The work grows with the boxes times those that are kept.
constexpr Index most_boxes = 1 << 24;

Integers integers_in(const Region& view) { return {view.data, view.element_bytes() == 8}; }

Sorting by_score(const Suppression& nms, View<int, 1> order) {
  return {"nms", pixel_type_of<float>, SortOrder::descending, nms.scores, {}, {}, region_of(order)};
}

Suppress body_of(const Suppression& nms, const int* order, Candidate* kept) {
  const Index length = nms.boxes.count();
  return {nms.boxes.data,
          nms.boxes.element_bytes() == sizeof(Detection),
          nms.labels ? integers_in(*nms.labels) : Integers{},
          order,
          static_cast<int>(length),
          static_cast<int>(min(length, nms.kept.count())),
          nms.threshold,
          kept,
          integers_in(nms.kept),
          integers_in(nms.count)};
}

/// The kept boxes of one frame and class, side by side for a vector to test many at a time.
class KeptBoxes {
 public:
  void add(const Candidate& box) {
    if (count_ % block == 0) blocks_.emplace_back();
    Block& last = blocks_.back();
    const Index i = count_++ % block;
    last.left[i] = box.left, last.top[i] = box.top, last.right[i] = box.right, last.bottom[i] = box.bottom;
    last.area[i] = box.area;
  }

  bool overlap(InstructionSet set, const Candidate& box, double threshold) const {
    bool found = false;
    vectorized(set, [&, box] {
      for (auto next = blocks_.begin(); next != blocks_.end() && !found; ++next) {
        int near = 0;
        for (int i = 0; i < block; ++i)
          near |= static_cast<int>(both(both(next->left[i] < box.right, box.left < next->right[i]),
                                        both(next->top[i] < box.bottom, box.top < next->bottom[i])))
                  << i;
        for (; near != 0 && !found; near &= near - 1) {
          const int i = lowest_bit(near);
          found = Candidate{next->left[i], next->top[i], next->right[i], next->bottom[i],
                            next->area[i], box.frame,    box.label}
                      .overlaps(box, threshold);
        }
      }
    });
    return found;
  }

 private:
  static constexpr int block = 16;

  /// Its unused boxes have no area.
  struct Block {
    float left[block], top[block], right[block], bottom[block], area[block];
  };

  std::vector<Block> blocks_;
  Index count_ = 0;
};

}  // namespace

void Suppression::check(const Executor& exec) const {
  if (scores.count() != boxes.count() || labels.value_or(boxes).count() != boxes.count())
    throw ShapeError{text("nms: ", boxes.count(), " boxes, but ", scores.count(), " scores",
                          labels ? text(" and ", labels->count(), " classes") : "",
                          "; give one for each box")};
  if (boxes.count() > most_boxes)
    throw ShapeError{text("nms: ", boxes.count(), " boxes; take up to ", most_boxes, " by top_k first")};
  if (count.count() != 1)
    throw ShapeError{text("nms: the view of the count has ", count.count(), " elements; give one of 1")};
  if (is_nan(threshold) || threshold < 0)
    throw ValueError{text("nms: a threshold of ", threshold, "; give one from 0 to 1")};
  Binding binding{exec, "nms"};
  for (const Region& input : {boxes, scores, labels.value_or(scores)}) binding.looks_up(input, "view");
  binding.writes(kept);
  binding.writes(count);
}

void Suppression::run_on_cpu(const Cpu& exec) const {
  std::vector<int> order(boxes.count());
  if (const Sorting sorting = by_score(*this, {order.data(), {order.size()}}); sorting.check(exec))
    sorting.run_on_cpu(exec);
  const Suppress all = body_of(*this, order.data(), nullptr);
  std::map<std::pair<int, Index>, KeptBoxes> groups;
  int found = 0;
  for (auto index = order.begin(); index != order.end() && found < all.capacity; ++index) {
    const Candidate box = all.candidate(*index);
    KeptBoxes& rivals = groups[{box.frame, box.label}];
    if (rivals.overlap(exec.instruction_set(), box, threshold)) continue;
    rivals.add(box);
    all.indexes.put(found++, *index);
  }
  all.count.put(0, found);
}

void Suppression::run_on_grid(const Executor& exec, FunctionRef<void(const Sorting&)> sort,
                              FunctionRef<void(const Grid&, const Suppress&)> launch) const {
  Buffer<int, 1> order{exec, {boxes.count()}};
  Buffer<Candidate, 1> survivors{exec, {min(boxes.count(), kept.count())}};
  sort(by_score(*this, order.view()));
  launch({{1}, {Suppress::max_threads}, sizeof(Suppress::Shared)},
         body_of(*this, order.view().data(), survivors.view().data()));
}

}  // namespace isogrid::detail
