#pragma once

#include "engine/run.hpp"

namespace isogrid::cc {

struct Mode {
  bool every_core = true;
  detail::engine::Schedule schedule{};
};

/// What ISOGRID_ORDER says: `parallel`, `forward`, `reversed`, or a seed. It is read once, and ends the
/// program if it is none of these. Under the checker, `parallel` means `forward`.
Mode mode();

}  // namespace isogrid::cc
