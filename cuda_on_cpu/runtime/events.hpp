#pragma once

namespace isogrid::cc::runtime {

void reset_events();

}  // namespace isogrid::cc::runtime
