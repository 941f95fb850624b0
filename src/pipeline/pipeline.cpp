#include "core/text.hpp"
#include "isogrid/planner/rewrites.hpp"
#include "pipeline/pipeline_steps.hpp"

namespace isogrid {
namespace detail {

namespace {

using Placed = PipelineSteps::Placed;

std::vector<ResolvedStep> resolve(const Call& call, const PixelType& input, int number) {
  const auto refusal = [&](std::string_view takes) {
    return TypeError{
        text("step ", number, " (", call.name(), ") takes ", takes, ", but gets ", pixel_text(input))};
  };
  if (input.masked && call.name() != "where") throw refusal("values with no mask");
  if (dtype_of(input) == DType::uint64) throw refusal("any type but uint64");
  if (input.channels > max_channels) throw refusal(text("up to ", max_channels, " channels"));
  try {
    return call.resolver()(input);
  } catch (const WrongPixel& takes) {
    throw refusal(takes.what());
  } catch (const TypeError& error) {
    throw TypeError{text("step ", number, ", on ", pixel_text(input), ": ", error.what())};
  }
}

std::vector<Placed> rewritten(const PipelineSteps& pipeline, const PixelType& input,
                              const std::vector<Placed>& all) {
  std::vector<Declaration> declared{{{.name = "", .footprint = Footprint::source}, input}};
  for (const Placed& each : all) declared.push_back(each.step->declared);
  const Rewriting order = rewrite(declared);
  std::vector<Placed> kept;
  for (int place = 1; place < order.count; ++place) {
    const auto [step, on_square] = order.entries[place];
    Placed next = all[step - 1];
    if (on_square) next.step = std::make_shared<const ResolvedStep>(next.step->on_square());
    // A swap that has moved gets another type.
    if (step < place && next.step->declared.traits.channels == ChannelUse::permuted)
      next.step = std::make_shared<const ResolvedStep>(
          resolve(*pipeline.calls[next.call], kept.back().step->declared.gives, 0)[0]);
    kept.push_back(next);
  }
  return kept;
}

}  // namespace

PipelineSteps::~PipelineSteps() {
  for (const Resolution* next = latest_; next != nullptr;) delete std::exchange(next, next->earlier);
}

const std::vector<Placed>& PipelineSteps::resolved(const PixelType& input, int first_number) const {
  for (const Resolution* known = latest_; known != nullptr; known = known->earlier)
    if (known->input == input) return known->steps;
  std::vector<Placed> all;
  for (int call = 0; call < std::ssize(calls); ++call) {
    for (ResolvedStep& made :
         resolve(*calls[call], all.empty() ? input : all.back().step->declared.gives, first_number + call))
      all.push_back({std::make_shared<const ResolvedStep>(std::move(made)), call});
    if (std::ssize(all) >= max_steps)
      throw ValueError{text("a chain may have ", max_steps, " steps, of which a separable filter is two")};
  }
  auto* const added = new Resolution{input, rewritten(*this, input, all), latest_};
  while (!latest_.compare_exchange_weak(added->earlier, added)) {
  }
  return added->steps;
}

}  // namespace detail

Pipeline::Pipeline() : Pipeline{std::vector<std::shared_ptr<const detail::Call>>{}} {}

Pipeline::Pipeline(std::vector<std::shared_ptr<const detail::Call>> calls)
    : steps_{std::make_shared<const detail::PipelineSteps>(std::move(calls))} {}

Pipeline& Pipeline::operator|=(const Pipeline& later) {
  auto calls = steps_->calls;
  calls.insert(calls.end(), later.steps_->calls.begin(), later.steps_->calls.end());
  return *this = Pipeline{std::move(calls)};
}

Index Pipeline::size() const { return std::ssize(steps_->calls); }

Pipeline step(std::string_view name, const Arguments& arguments) {
  return Pipeline{std::vector{detail::Call::make(name, arguments)}};
}

Pipeline detail::pipeline_only_for(const ItemFlags& flags, const Pipeline& steps) {
  auto calls = steps.steps().calls;
  for (auto& call : calls) call = call->only_for(flags);
  return Pipeline{std::move(calls)};
}

Pipeline only_for(const std::vector<bool>& flags, const Pipeline& steps) {
  return detail::pipeline_only_for(detail::ItemFlags{flags}, steps);
}

Argument::Argument(PipelineChain image) : image_{std::make_shared<const PipelineChain>(std::move(image))} {}

}  // namespace isogrid
