#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "isogrid/pipeline/argument.hpp"
#include "isogrid/pipeline/source.hpp"
#include "isogrid/steps/points/only_for.hpp"
#include "isogrid/steps/points/tap.hpp"

namespace isogrid {

class Pipeline;

namespace detail {

class Call;
class PipelineSteps;
struct ResolvedStep;

template <class Value, bool may_be_masked>
struct ValuesOfPipeline;

template <class AnyStep>
Pipeline erased(const AnyStep& typed);

Pipeline pipeline_only_for(const ItemFlags& flags, const Pipeline& steps);

}  // namespace detail

/// Built-in steps that are chosen at run time. It is made from any of them, stands in a chain as they do, and
/// gives their bits. Copies are cheap, and several threads may run one at a time.
class Pipeline : public detail::RunTimeSteps {
 public:
  /// With no steps: it passes its values on.
  Pipeline();

  template <class AnyStep>
    requires(std::is_class_v<AnyStep> && !detail::is_source<AnyStep> &&
             !std::derived_from<AnyStep, detail::RunTimeSteps>)
  Pipeline(const AnyStep& steps) : Pipeline{detail::erased(steps)} {}

  explicit Pipeline(std::vector<std::shared_ptr<const detail::Call>> calls);

  // Declared so that there is no move, which would leave a pipeline of nothing.
  Pipeline(const Pipeline&) = default;
  Pipeline& operator=(const Pipeline&) = default;
  ~Pipeline() = default;

  Pipeline& operator|=(const Pipeline& later);
  friend Pipeline operator|(Pipeline earlier, const Pipeline& later) { return earlier |= later; }

  /// The number of steps.
  Index size() const;
  bool empty() const { return size() == 0; }

  /// What `chain | pipeline` gives.
  template <class Steps, int Length>
  PipelineChain after(const detail::Chain<Steps, Length>& chain) const;

  const detail::PipelineSteps& steps() const { return *steps_; }

 private:
  std::shared_ptr<const detail::PipelineSteps> steps_;
};

/// The step of that name in the manual's table, as in `step("gaussian", {{"side", 5}, {"sigma", 1.2}})`.
/// Throws ValueError, TypeError or ShapeError for a name or an argument that it does not take.
Pipeline step(std::string_view name, const Arguments& arguments = {});

/// As for steps whose types are known.
Pipeline only_for(const std::vector<bool>& flags, const Pipeline& steps);

/// A chain with a Pipeline in it. Its `|` throws TypeError or ShapeError if a step cannot take what it gets.
class PipelineChain {
 public:
  template <class Steps, int Length>
  explicit PipelineChain(const detail::Chain<Steps, Length>& chain)
      : PipelineChain{std::make_shared<detail::TypedSource<Steps>>(chain.steps(), Length)} {
    static_assert(detail::Pixel<detail::Unmasked<typename Steps::Value>>,
                  "isogrid: a Pipeline takes pixels, which are numbers or Vecs of numbers");
    detail::each_tap(chain.steps(), [&]<class Before>(const Before& before, const auto& sink) {
      add_tap(PipelineChain{std::make_shared<detail::TypedSource<Before>>(before, 0)},
              detail::array_of_pixels(sink.view));
    });
  }

  explicit PipelineChain(std::shared_ptr<const detail::Source> source);

  // These are out of line, because they are much code to compile for each file.
  PipelineChain(const PipelineChain&);
  PipelineChain(PipelineChain&&) noexcept;
  PipelineChain& operator=(const PipelineChain&);
  PipelineChain& operator=(PipelineChain&&) noexcept;
  ~PipelineChain();

  PipelineChain& operator|=(const Pipeline& later);
  friend PipelineChain operator|(PipelineChain chain, const Pipeline& later) {
    return std::move(chain |= later);
  }

  /// What it gives: the type of the channels, by NumPy's name, and their number.
  std::string_view dtype() const { return name_of(dtype_of(type())); }
  int channels() const { return type().channels; }

  /// The same values for `reduce` and `reduce_into`, converted as by a sink. Throws TypeError unless they
  /// have the channels of `Value`.
  template <detail::Pixel Value>
  auto as() const {
    return detail::Chain<detail::ValuesOfPipeline<Value, true>>{{converted(detail::pixel_type_of<Value>)}};
  }

  // The rest is for the library.
  const detail::Shape& shape() const;
  const detail::PixelType& type() const;
  int last_number() const { return number_; }
  PipelineChain converted(const detail::PixelType& wanted) const;

  /// A step in its place.
  struct Link {
    std::shared_ptr<const detail::ResolvedStep> step;
    detail::Shape shape;
    int number;
  };
  struct Tap;

  const detail::Source& source() const { return *source_; }
  const std::vector<Link>& links() const { return links_; }
  const std::vector<std::shared_ptr<const Tap>>& taps() const { return taps_; }

  /// Adds steps that users did not write, and that so have no numbers of their own.
  void add_unnumbered(const Pipeline& later);

 private:
  void add(const Pipeline& later, bool numbered);
  void add_tap(PipelineChain values, const detail::Array& view);

  std::shared_ptr<const detail::Source> source_;
  std::vector<Link> links_;
  std::vector<std::shared_ptr<const Tap>> taps_;
  int number_;
};

template <>
inline constexpr bool detail::is_chain<PipelineChain> = true;

template <class Steps, int Length>
PipelineChain Pipeline::after(const detail::Chain<Steps, Length>& chain) const {
  return PipelineChain{chain} | *this;
}

template <int Rank>
Extents<Rank> extents_of(const PipelineChain& chain) {
  Extents<Rank> extents;
  chain.shape().copy_extents({&extents[0], Rank});
  return extents;
}

[[nodiscard]] std::string describe(const PipelineChain& chain);

Geometry geometry_of(const PipelineChain& chain);

}  // namespace isogrid
