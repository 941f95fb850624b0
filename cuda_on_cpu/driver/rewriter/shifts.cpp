#include <utility>

#include "core/text.hpp"
#include "rewriter/rewrite.hpp"
#include "rewriter/source.hpp"

namespace isogrid::cc {

std::string with_wide_shifts(std::string_view code, const std::vector<Place>& places) {
  Source source{code};
  for (int at = 0; at < source.size(); ++at) {
    if (!source.is(at, {"<", ">"}) || source[at + 1] != source[at] || !source.touches_next(at)) continue;
    const auto offset = static_cast<std::size_t>(source[at].data() - code.data());
    const auto is_here = [&](const Place& place) {
      return place.line == source.token(at).line &&
             std::cmp_equal(place.column, offset - code.rfind('\n', offset)) &&
             detail::text(place.file, ':', place.line) == source.place(at);
    };
    // `a << b` becomes `a << AnyCount{} << b`, which needs no search for the ends of the operands.
    if (std::ranges::any_of(places, is_here))
      source.insert_before(at, detail::text(source[at], source[at], " ::isogrid::cc::AnyCount{} "));
  }
  return source.edited();
}

}  // namespace isogrid::cc
