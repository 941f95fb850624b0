#include "isogrid/steps/points/only_for.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace isogrid::detail {

ItemFlags::ItemFlags(const std::vector<bool>& flags) : size_{std::ssize(flags)} {
  std::vector<std::uint32_t> words(divide_up(size_, 32));
  for (Index item = 0; item < size_; ++item) words[item / 32] |= (flags[item] ? 1U : 0U) << item % 32;
  words_ = std::make_shared<const std::vector<std::uint32_t>>(std::move(words));
}

ItemFlags ItemFlags::around(const ItemFlags& inner) const {
  if (inner.size_ != size_)
    throw ShapeError{text("only_for: ", size_, " flags around ", inner.size_, "; give as many")};
  std::vector<bool> both(size_);
  for (Index item = 0; item < size_; ++item) both[item] = (*this)[item] && inner[item];
  return ItemFlags{both};
}

Shape ItemFlags::seen_by(const StepTraits& step, const Shape& input) const {
  Shape batch = pair_with(input);
  if (step.keeps_size() || size_ == 0 || !batch.largest()) return batch;
  Index taker = 0;
  while (taker < size_ && !(*this)[taker]) ++taker;
  if (taker == size_) return batch.with_size({1, 1});
  if (batch.uniform()) return batch;
  std::vector<Size> sizes;
  for (Index item = 0; item < size_; ++item) {
    const std::optional<Extents<2>> extents = batch.extents_of_item((*this)[item] ? item : taker);
    if (!extents) return batch;
    sizes.push_back({.width = (*extents)[1], .height = (*extents)[0]});
  }
  return batch.with_sizes(std::move(sizes));
}

Shape ItemFlags::shape_after(const Shape& of_step, const Shape& input) const {
  Shape applied = pair_with(of_step);
  const Shape skipped = pair_with(input);
  if (applied.uniform() && goes_with(applied, skipped)) return applied;
  std::vector<Size> sizes;
  for (Index item = 0; item < size_; ++item) {
    const Shape& own = (*this)[item] ? applied : skipped;
    const std::optional<Extents<2>> extents = own.extents_of_item(item);
    if (!extents) return own;
    sizes.push_back({.width = (*extents)[1], .height = (*extents)[0]});
  }
  return applied.with_sizes(std::move(sizes));
}

BoundFlags ItemFlags::bind(Binding& binding) const {
  BoundFlags bound{};
  if (words_->size() <= BoundFlags::capacity)
    std::ranges::copy(*words_, bound.held.values);
  else if (binding.on_host())
    bound.elsewhere = words_->data();
  else
    bound.elsewhere = static_cast<const std::uint32_t*>(
        binding.stage(std::as_bytes(std::span{*words_}), size_, Index{32} * BoundFlags::capacity, "flags"));
  return bound;
}

}  // namespace isogrid::detail
