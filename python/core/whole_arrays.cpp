#include "whole_arrays.hpp"

#include "core/text.hpp"
#include "isogrid/patterns/reduce_by_key.hpp"
#include "isogrid/pipeline/erased_steps.hpp"
#include "isogrid/pipeline/whole_arrays.hpp"
#include "jit/launch.hpp"
#include "pipeline/scalar.hpp"
#include "pipeline/sources.hpp"

namespace isogrid::python {

using namespace detail;

namespace {

/// A dense array of that rank, on that device if one is given.
Borrowed borrow_dense(nb::handle given, std::string_view role, int rank, Use use,
                      std::optional<int> device = {}) {
  Borrowed array = borrow(given, role, use);
  require_same_device(device.value_or(array.device), array.device, role);
  if (array.rank != rank || !array.fits_view(0)) throw ShapeError{text(role, " has to be contiguous")};
  return array;
}

void require_type(const Array& array, DType type, std::string_view role) {
  if (array.type != type)
    throw TypeError{text(role, " holds ", name_of(array.type), ", and not ", name_of(type))};
}

template <class Value, class Op>
void reduce_by_key_at_run_time(const Executor& exec, const RunReduction& reduction) {
  static_assert(sizeof(RunSummary<Value>) == sizeof(RunSummary<double>));
  reduction.sweep(exec, [&](const RunSweep& sweep) {
    const ReduceRuns<Value, Op> body{sweep, {}};
    on_cpu_or_grid(
        exec, [&](const Cpu& cpu) { sweep_on_cpu(cpu, body); },
        [&](const Executor& gpu) {
          launch_compiled(gpu, "reduce_by_key", grid_of_sweep(body), device_value(body));
        });
  });
}

/// Calls `use(T{})` with that type, if it is one that sums are made in.
template <class Use>
void with_type_of_sums(DType type, const Use& use) {
  switch (type) {
    case DType::int32: use(std::int32_t{}); break;
    case DType::int64: use(std::int64_t{}); break;
    case DType::float32: use(float{}); break;
    case DType::float64: use(double{}); break;
    default:
      throw TypeError{text("sums are made in int32, int64, float32 or float64, and not in ", name_of(type))};
  }
}

}  // namespace

void scan_values(nb::handle values, nb::handle out, bool inclusive, std::uintptr_t stream) {
  Borrowed given = borrow_dense(values, "values", 3, Use::read);
  Borrowed sums = borrow_dense(out, "out", 3, Use::write, given.device);
  // With one value across, the summed axis becomes the rows' own.
  const bool is_along_rows = given.extents[2] == 1;
  for (Array* const array : {&given, &sums})
    if (is_along_rows) *array = array->with_axis_moved(2, 0);
  given.add_axis(1, bytes_of(given.type));
  const PipelineChain chain = read_array(given);
  const nb::gil_scoped_release others_may_run;
  with_type_of_sums(sums.type, [&]<class T>(T) {
    scan(executor_on(given.device, stream), chain, View<T, 3>{sums.region(0)}, along(is_along_rows ? -1 : -2),
         inclusive);
  });
}

void integrate_images(const Images& images, nb::handle out, std::uintptr_t stream) {
  constexpr int most_channels = 4;
  const Borrowed sums = borrow_dense(out, "out", 4, Use::write, images.device);
  if (images.chain.channels() > most_channels)
    throw TypeError{text("integral takes up to ", most_channels, " channels, but gets ",
                         pixel_text(images.chain.type()))};
  const PipelineChain padded = images.chain | pad({.left = 1, .top = 1}), along_rows = read_array(sums);
  const nb::gil_scoped_release others_may_run;
  const Executor exec = executor_on(images.device, stream);
  const auto run = [&]<class P>(P) {
    if (channels_of<P> != padded.channels()) return;
    scan(exec, padded, View<P, 3>{sums.region(1)}, along(-1), /*inclusive=*/true);
    scan(exec, along_rows, View<P, 3>{sums.region(1)}, along(-2), /*inclusive=*/true);
  };
  with_type_of_sums(sums.type, [&]<class T>(T) {
    run(T{}), run(Vec<T, 2>{}), run(Vec<T, 3>{}), run(Vec<T, most_channels>{});
  });
}

void reduce_runs(nb::handle keys, nb::handle values, std::string_view reducer, nb::handle run_keys,
                 nb::handle run_values, nb::handle count, std::uintptr_t stream) {
  const Borrowed given = borrow_dense(keys, "keys", 1, Use::read),
                 numbers = borrow_dense(values, "values", 1, Use::read, given.device);
  std::vector<Borrowed> results;
  const auto result = [&](nb::handle array, DType type) {
    require_type(results.emplace_back(borrow_dense(array, "out", 1, Use::write, given.device)), type, "out");
    return results.back().region(0);
  };
  const RunReduction reduction{.key = pixel_of(given.type),
                               .keys = given.region(0),
                               .values = numbers.region(0),
                               .run_keys = result(run_keys, given.type),
                               .run_values = result(run_values, numbers.type),
                               .count = result(count, DType::int64),
                               .largest_count = std::numeric_limits<Index>::max(),
                               .overflow = Overflow::fail,
                               .value_alignment = bytes_of(numbers.type),
                               .summary_bytes = sizeof(RunSummary<double>)};
  const nb::gil_scoped_release others_may_run;
  const Executor exec = executor_on(given.device, stream);
  with_type_of_sums(numbers.type, [&]<class T>(T) {
    if (reducer == "sum") return reduce_by_key_at_run_time<T, Plus>(exec, reduction);
    if (reducer == "min") return reduce_by_key_at_run_time<T, Min>(exec, reduction);
    if (reducer == "max") return reduce_by_key_at_run_time<T, Max>(exec, reduction);
    throw ValueError{text("reduce_by_key: there is no reducer '", reducer, "'; there are sum, min and max")};
  });
}

void count_values(const Images& images, nb::handle out, std::optional<std::pair<double, double>> range,
                  bool each_item, std::uintptr_t stream) {
  const Borrowed counts = borrow(out, "out", Use::write);
  require_same_device(images.device, counts.device, "out");
  require_type(counts, DType::int64, "out");
  const Index bins = counts.extents[counts.rank - 1], channels = images.chain.channels();
  const View<Index, 3> view{reinterpret_cast<Index*>(counts.data),
                            {counts.count() / max(channels * bins, Index{1}), channels, bins},
                            counts.space};
  const nb::gil_scoped_release others_may_run;
  histogram_of(
      executor_on(images.device, stream), images.chain, view,
      Binning{range ? std::optional{ValueRange{range->first, range->second}} : std::nullopt, each_item});
}

void sort_rows(nb::handle keys, nb::handle sorted, nb::handle indexes, bool descending,
               std::uintptr_t stream) {
  const Borrowed given = borrow_dense(keys, "keys", 2, Use::read);
  std::vector<Borrowed> results;
  const auto result = [&](nb::handle array, DType type) -> std::optional<Region> {
    if (array.is_none()) return std::nullopt;
    require_type(results.emplace_back(borrow_dense(array, "out", 2, Use::write, given.device)), type, "out");
    return results.back().region(0);
  };
  const Sorting sorting{"sort",
                        pixel_of(given.type),
                        descending ? SortOrder::descending : SortOrder::ascending,
                        given.region(0),
                        {},
                        result(sorted, given.type),
                        result(indexes, DType::int64),
                        /*takes_first=*/true};
  const nb::gil_scoped_release others_may_run;
  sort_at_run_time(executor_on(given.device, stream), sorting);
}

void suppress_boxes(nb::handle boxes, nb::handle scores, nb::handle classes, double threshold,
                    nb::handle kept, nb::handle count, std::uintptr_t stream) {
  const Borrowed corners = borrow_dense(boxes, "boxes", 2, Use::read);
  require_type(corners, DType::float32, "boxes");
  if (corners.extents[1] != 4)
    throw ShapeError{
        text("nms: boxes has rows of ", corners.extents[1], ", and not of left, top, right and bottom")};
  std::vector<Borrowed> lists;
  const auto list = [&](nb::handle array, std::string_view role, DType type, Use use) {
    require_type(lists.emplace_back(borrow_dense(array, role, 1, use, corners.device)), type, role);
    return lists.back().region(0);
  };
  const Suppression nms{
      corners.region(1),
      list(scores, "scores", DType::float32, Use::read),
      classes.is_none() ? std::nullopt : std::optional{list(classes, "classes", DType::int32, Use::read)},
      threshold,
      list(kept, "out", DType::int64, Use::write),
      list(count, "out", DType::int32, Use::write)};
  const nb::gil_scoped_release others_may_run;
  nms_at_run_time(executor_on(corners.device, stream), nms);
}

}  // namespace isogrid::python
