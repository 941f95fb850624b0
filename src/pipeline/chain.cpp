#include "core/text.hpp"
#include "isogrid/pipeline/erased_steps.hpp"
#include "pipeline/nodes.hpp"
#include "pipeline/pipeline_steps.hpp"

namespace isogrid {

using detail::text;

PipelineChain::PipelineChain(std::shared_ptr<const detail::Source> source)
    : source_{std::move(source)}, number_{source_->number} {}

PipelineChain::PipelineChain(const PipelineChain&) = default;
PipelineChain::PipelineChain(PipelineChain&&) noexcept = default;
PipelineChain& PipelineChain::operator=(const PipelineChain&) = default;
PipelineChain& PipelineChain::operator=(PipelineChain&&) noexcept = default;
PipelineChain::~PipelineChain() = default;

const detail::Shape& PipelineChain::shape() const {
  return links_.empty() ? source_->shape : links_.back().shape;
}

const detail::PixelType& PipelineChain::type() const {
  return links_.empty() ? source_->type : links_.back().step->declared.gives;
}

PipelineChain& PipelineChain::operator|=(const Pipeline& later) {
  add(later, true);
  return *this;
}

void PipelineChain::add_unnumbered(const Pipeline& later) { add(later, false); }

// NOLINTNEXTLINE(misc-no-recursion): a tap adds one crop
void PipelineChain::add(const Pipeline& later, bool numbered) {
  const auto& steps = later.steps().resolved(type(), number_ + 1);
  const auto links = std::ssize(links_), taps = std::ssize(taps_);
  links_.reserve(links_.size() + steps.size());
  int number = number_;
  try {
    for (const auto& [step, call] : steps) {
      if (numbered) number = number_ + 1 + call;
      for (const PipelineChain& other : step->joined)
        taps_.insert(taps_.end(), other.taps_.begin(), other.taps_.end());
      if (const auto& tap = step->tap)
        add_tap(*this, *tap);
      else
        links_.push_back({step, step->shape ? step->shape(shape()) : shape(), number});
    }
  } catch (const ShapeError& error) {
    const std::string input = shape().uniform() ? detail::shape_text(shape().extents())
                                                : text(shape().items(), " images of several sizes");
    links_.erase(links_.begin() + links, links_.end());
    taps_.resize(taps);
    throw ShapeError{text("step ", number, " gets ", input, ": ", error.what())};
  }
  if (numbered) number_ += static_cast<int>(later.size());
}

// NOLINTNEXTLINE(misc-no-recursion): a tap adds one crop
void PipelineChain::add_tap(PipelineChain values, const detail::Array& view) {
  const detail::Region pixels = view.region(1);
  if (pixels.count() == 0) return;
  if (!values.shape().uniform() && pixels.rank >= 3)
    values.add(crop({.width = pixels.extents[pixels.rank - 1], .height = pixels.extents[pixels.rank - 2]}),
               false);
  values.shape().require_fit(pixels.shape(), 0, "tap");
  values.taps_.clear();
  taps_.push_back(std::make_shared<const Tap>(Tap{std::move(values), view}));
}

PipelineChain PipelineChain::converted(const detail::PixelType& wanted) const {
  if (wanted.channels != channels())
    throw TypeError{
        text("as: ", pixel_text(wanted), " are wanted, but step ", number_, " gives ", pixel_text(type()))};
  PipelineChain chain = *this;
  if (dtype_of(wanted) != dtype_of(type()))
    chain.links_.push_back(
        {std::make_shared<const detail::ResolvedStep>(resolved_cast(type(), dtype_of(wanted))), shape(),
         number_});
  return chain;
}

Geometry geometry_of(const PipelineChain& chain) {
  detail::ChainMoves moves{chain.source().first_shape()};
  chain.source().add_moves_to(moves);
  const detail::Shape* input = &chain.source().shape;
  for (const PipelineChain::Link& link : chain.links()) {
    moves.add(link.step->moves ? link.step->moves(moves.binding(), *input) : nullptr, link.shape.items());
    input = &link.shape;
  }
  return Geometry{std::move(moves.items)};
}

std::string describe(const PipelineChain& chain) { return describe_plans(detail::declared_nodes(chain)); }

}  // namespace isogrid
