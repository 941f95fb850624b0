#pragma once

// The parts of `rewrite`. Each reads the original tokens, so their order matters only where edits nest.

#include <set>
#include <string>

#include "rewriter/declarations.hpp"
#include "rewriter/rewrite.hpp"
#include "rewriter/source.hpp"

namespace isogrid::cc {

struct Unit {
  Source source;
  RewriteOptions options;
  Declarations declarations = find_declarations(source);
  std::set<int> polling_loops{};    ///< By their keywords.
  std::set<int> waiting_kernels{};  ///< By their names.
};

/// The attribute by which the two sides of a file mark the kernels and variables that they have in common.
std::string common_mark(const Unit& unit, bool function);

/// Whether the directive is a pragma that only nvcc knows.
bool is_cuda_pragma(std::string_view directive);

/// A whole line about the first such place, or nothing.
std::string warn_of_warp_synchronous_code(const Unit& unit);

void erase_specifiers(Unit& unit);
void refuse_driver_api(const Unit& unit);
void replace_inline_ptx(Unit& unit);
void redirect_library_calls(Unit& unit);
void resolve_thread_index(Unit& unit);
void rewrite_launches(Unit& unit);
void rewrite_variables(Unit& unit);
void rewrite_kernels(Unit& unit);
void poll_in_spins(Unit& unit);
/// After `poll_in_spins`, and before `rewrite_kernels`.
void find_waiting_kernels(Unit& unit);
void prefetch_after_loops(Unit& unit);
void track_control_flow(Unit& unit);

}  // namespace isogrid::cc
