#pragma once

// What keeps a kernel from running as gangs, or as vectors. Each reason ends the sentence "..., since ...".

#include <optional>

#include "compiler/gangs/shapes.hpp"

namespace isogrid::cc::compiler {

using Obstacle = std::optional<StringRef>;

/// `meeting` are the functions in which a thread may wait for others.
Obstacle obstacle_to_gangs(Function& gang, const Functions& meeting);

Obstacle obstacle_to_vectors(Function& gang, const Shapes& shapes);

}  // namespace isogrid::cc::compiler
