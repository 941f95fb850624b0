target_sources(isogrid PRIVATE
  array.cpp call.cpp chain.cpp device_structs.cpp erased_steps.cpp kernels.cpp nodes.cpp patterns.cpp pipeline.cpp
  sinks.cpp sources.cpp whole_arrays.cpp
  formula/formula.cpp formula/interpreter.cpp formula/loops.cpp formula/parser.cpp formula/promotion.cpp
  formula/source.cpp
  steps/border.cpp steps/colors.cpp steps/each_item.cpp steps/geometry.cpp steps/joins.cpp steps/only_for.cpp
  steps/point_step.cpp steps/points.cpp steps/resizes.cpp steps/stencils.cpp steps/warps.cpp)
