#pragma once

#include "runtime/transfers.hpp"

namespace isogrid::cc::runtime {

// These refuse an address that is no variable's, and a direction that puts the variable on the host.
Copy copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind);
Copy copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind);

}  // namespace isogrid::cc::runtime
