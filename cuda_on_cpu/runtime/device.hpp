#pragma once

namespace isogrid::cc::runtime {

/// Of the device: its flags and limits.
void reset_settings();

}  // namespace isogrid::cc::runtime
