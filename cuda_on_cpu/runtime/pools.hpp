#pragma once

namespace isogrid::cc::runtime {

/// cudaFree of memory from a pool. Unlike any other, it waits for nothing.
void free_pooled_at_once(void* data);

}  // namespace isogrid::cc::runtime
