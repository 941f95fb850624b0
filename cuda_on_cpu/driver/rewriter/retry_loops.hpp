#pragma once

#include "rewriter/source.hpp"

namespace isogrid::cc {

/// The `atomicCAS` of a loop that only tries it again with the value that it found, and ends once it has
/// stored; or -1. Such a loop waits for nobody. The span runs from the loop's keyword to its end.
int find_retried_swap(const Source& source, Span loop);

}  // namespace isogrid::cc
