#include "rewriter/rewrite.hpp"

#include "rewriter/passes.hpp"

namespace isogrid::cc {

Rewritten rewrite(std::string_view preprocessed, const RewriteOptions& options) {
  Unit unit{Source{preprocessed}, options};
  erase_specifiers(unit);
  rewrite_kernels(unit);
  rewrite_variables(unit);
  rewrite_launches(unit);
  redirect_library_calls(unit);
  yield_to_own_warp_size(unit);
  keep_builtin_traits(unit);
  translate_inline_ptx(unit);

  Rewritten result{unit.source.edited(), {}};
  for (const Function& function : unit.declarations.functions)
    if (!function.kernel) result.device_functions.emplace(unit.source[function.name]);
  return result;
}

bool sides_agree(std::string_view host, std::string_view device) {
  const auto essence = [](std::string_view text) {
    Lexed lexed = lex(text);
    // Portable code often marks a function only where __CUDA_ARCH__ is defined.
    std::erase_if(lexed.tokens,
                  [](const Token& token) { return token.text == "__device__" || token.text == "__host__"; });
    std::erase_if(lexed.directives, [](const Token& line) { return is_cuda_pragma(line.text); });
    lexed.tokens.insert(lexed.tokens.end(), lexed.directives.begin(), lexed.directives.end());
    return std::move(lexed.tokens);
  };
  return std::ranges::equal(essence(host), essence(device), {}, &Token::text, &Token::text);
}

}  // namespace isogrid::cc
