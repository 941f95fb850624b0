target_sources(isogrid PRIVATE
  array.cpp call.cpp chain.cpp device_structs.cpp erased_steps.cpp kernels.cpp nodes.cpp patterns.cpp pipeline.cpp
  sinks.cpp sources.cpp
  formula/formula.cpp formula/interpreter.cpp formula/loops.cpp formula/parser.cpp formula/promotion.cpp
  formula/source.cpp
  steps/border.cpp steps/geometry.cpp steps/joins.cpp steps/point_step.cpp steps/points.cpp steps/stencils.cpp)
