#pragma once

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

/// Resizes the input of the site's step. `size(item, size_before)` is called when the stage turns to an item.
StagePtr make_bilinear(const StageSite& site, std::function<Size(Index, Size)> size);

}  // namespace isogrid::detail
