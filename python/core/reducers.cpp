// The CPU's loops of a reduction are compiled for each type of value. Those of RGB are here for bytes and
// floats; other pixels are reduced a channel at a time, which gives the same bits.

#include "reducers.hpp"

#include "core/text.hpp"
#include "isogrid/pipeline/reduce.hpp"
#include "pipeline/scalar.hpp"

namespace isogrid::python {

using namespace detail;

namespace {

struct TypedReducer {
  PixelType takes;
  DType gives;
  void (*run)(const Executor&, const PipelineChain&, const Reduction&, const Region& results);
};

template <class Value, class Reducer>
TypedReducer typed(Reducer) {
  using Result = FinishedOf<decltype(fold_for<Value>(Reducer{}))>;
  using Element = std::conditional_t<is_located<Result>, Index, Result>;
  return {pixel_type_of<Value>, dtype_of(pixel_type_of<Element>),
          [](const Executor& exec, const PipelineChain& chain, const Reduction& reduction,
             const Region& results) {
            const ValuesOfPipeline<Value, false> values{chain.converted(pixel_type_of<Value>)};
            Binding binding{exec, "reduce"};
            const Job<ValuesOfPipeline<Value, false>> job{values, binding};
            const auto fold = fold_for<Value>(Reducer{});
            const Results<Element> output{Elements{results}};
            run_reduction<Everything>(exec, "reduce", reduction, job, fold, output);
          }};
}

template <class Reducer>
TypedReducer for_pixel(const PixelType& pixel, bool skips_nans) {
  const DType type = dtype_of(pixel);
  if (skips_nans && is_floating(type))
    return type == DType::float64 ? typed<double>(SkippingNans<Reducer>{})
                                  : typed<float>(SkippingNans<Reducer>{});
  if constexpr (!is_located<FinishedOf<decltype(fold_for<float>(Reducer{}))>>) {
    if (pixel == pixel_type_of<Vec<std::uint8_t, 3>>) return typed<Vec<std::uint8_t, 3>>(Reducer{});
    if (pixel == pixel_type_of<Vec<float, 3>>) return typed<Vec<float, 3>>(Reducer{});
  }
  if (type == DType::uint8 || type == DType::boolean) return typed<std::uint8_t>(Reducer{});
  if (type == DType::uint16) return typed<std::uint16_t>(Reducer{});
  if (is_floating(type)) return type == DType::float64 ? typed<double>(Reducer{}) : typed<float>(Reducer{});
  return widened(type) == DType::int32 ? typed<int>(Reducer{}) : typed<Index>(Reducer{});
}

TypedReducer reducer_named(std::string_view name, const PixelType& pixel) {
  constexpr std::string_view names[] = {"sum", "mean", "variance", "min", "max", "argmin", "argmax"},
                             prefix = "nan_";
  constexpr TypedReducer (*reducers[])(const PixelType&, bool) = {
      for_pixel<Sum>, for_pixel<Mean>,      for_pixel<Variance>,    for_pixel<Min>,
      for_pixel<Max>, for_pixel<Arg<Less>>, for_pixel<Arg<Greater>>};
  if (name == "count") return typed<std::uint8_t>(Count{});
  const bool skips_nans = name.starts_with(prefix);
  const auto* const found = std::ranges::find(names, name.substr(skips_nans ? prefix.size() : 0));
  if (found == std::end(names))
    throw ValueError{text("reduce: there is no reducer '", name, "'; there are count, and ", listed(names),
                          ", each also with nan_ before it")};
  return reducers[found - names](pixel, skips_nans);
}

}  // namespace

std::string_view reduced_dtype(const Images& images, std::string_view reducer) {
  return name_of(reducer_named(reducer, images.chain.type()).gives);
}

void reduce_images(const Images& images, std::string_view reducer, bool each_item, nb::handle out,
                   std::uintptr_t stream) {
  const PipelineChain& chain = images.chain;
  const TypedReducer typed = reducer_named(reducer, chain.type());
  const Reduction reduction = each_item ? Reduction{chain.shape(), EachItem{}, "reduce"}
                                        : Reduction{chain.shape(), Everything{}, "reduce"};
  const Borrowed results = borrow(out, "out", Use::write);
  if (results.type != typed.gives || results.count() != reduction.results * chain.channels() ||
      results.device != images.device)
    throw ValueError{"reduce: the array for the results does not fit them"};
  const nb::gil_scoped_release others_may_run;
  const Executor exec = executor_on(images.device, stream);
  const Index bytes = bytes_of(typed.gives);
  for (int first = 0; first < chain.channels() && reduction.results > 0; first += typed.takes.channels) {
    const Region own{
        results.data + first * bytes, results.space, 1, {reduction.results}, {chain.channels() * bytes}};
    typed.run(
        exec,
        typed.takes.channels == chain.channels() ? chain : chain | step("reorder", {{"channels", first}}),
        reduction, own);
  }
}

}  // namespace isogrid::python
