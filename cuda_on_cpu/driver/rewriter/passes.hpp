#pragma once

// The parts of `rewrite`. Each reads the original tokens, so their order matters only where edits nest.

#include <string_view>

#include "rewriter/declarations.hpp"
#include "rewriter/rewrite.hpp"
#include "rewriter/source.hpp"

namespace isogrid::cc {

struct Unit {
  Source source;
  RewriteOptions options;
  Declarations declarations = find_declarations(source);
};

/// The attribute by which the two sides of a file mark the kernels and variables that they have in common.
constexpr std::string_view common_mark = R"(__attribute__((used, annotate("isogrid-common"))))";

/// Whether the directive is a pragma that only nvcc knows.
bool is_cuda_pragma(std::string_view directive);

void erase_specifiers(Unit& unit);
void translate_inline_ptx(Unit& unit);
void redirect_library_calls(Unit& unit);
void yield_to_own_warp_size(Unit& unit);
/// libstdc++ 12 has a struct with the name of one of clang's traits. Once clang has parsed that, the trait is
/// gone, although the preprocessor has said that it is there.
void keep_builtin_traits(Unit& unit);
void rewrite_launches(Unit& unit);
void rewrite_variables(Unit& unit);
void rewrite_kernels(Unit& unit);

}  // namespace isogrid::cc
