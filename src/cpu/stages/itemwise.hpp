#pragma once

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

/// It gets the size of the item's input.
using RecipeOfItem = std::function<Recipe(Index item, Index rows, Index cols)>;

/// Computes each item by the stage of its own recipe. All give the channels that `usual` gives.
StagePtr itemwise(const StageSite& site, Recipe usual, RecipeOfItem choose);

}  // namespace isogrid::detail
