#include "isogrid/pipeline/whole_arrays.hpp"

#include "core/text.hpp"
#include "jit/launch.hpp"
#include "pipeline/device_structs.hpp"

namespace isogrid::detail {

PipelineChain values_to_scan(const PipelineChain& chain, const PixelType& sums) {
  if (chain.type().masked || chain.channels() != sums.channels)
    throw TypeError{text("scan: the view holds ", pixel_text(sums), ", but step ", chain.last_number(),
                         " gives ", pixel_text(chain.type()))};
  return chain.converted(sums);
}

const SlotCounter& slot_counter_of(const PixelType& type) {
  return *with_dtype(dtype_of(type), []<class T>(T) { return &slot_counter<T>; });
}

void sort_at_run_time(const Executor& exec, const Sorting& sorting) {
  if (!sorting.check(exec)) return;
  if (exec.name() == "cpu") {
    sorting.run_on_cpu(Cpu{SameStream{exec}});
    return;
  }
  const auto bits = [](Index bytes) { return text("std::uint", 8 * bytes, "_t"); };
  const std::string key = bits(sorting.key.bytes),
                    value = sorting.to_values ? bits(sorting.to_values->element_bytes()) : "void";
  const std::string is_real = is_floating(dtype_of(sorting.key)) ? "true" : "false";
  sorting.run_on_grid(exec, [&](const Grid& grid, const RadixPass& pass, bool counts) {
    launch_compiled(exec, sorting.call, grid,
                    struct_of(counts ? instance("CountDigits", {key, is_real})
                                     : instance("MoveByDigit", {key, value, is_real}),
                              {device_value(pass)}));
  });
}

void nms_at_run_time(const Executor& exec, const Suppression& nms) {
  nms.check(exec);
  if (exec.name() == "cpu")
    nms.run_on_cpu(Cpu{SameStream{exec}});
  else
    nms.run_on_grid(
        exec, [&](const Sorting& sorting) { sort_at_run_time(exec, sorting); },
        [&](const Grid& grid, const Suppress& body) {
          launch_compiled(exec, "nms", grid, device_value(body));
        });
}

}  // namespace isogrid::detail
