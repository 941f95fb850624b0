#include "core/text.hpp"
#include "isogrid/ops/convert.hpp"
#include "isogrid/ops/levels.hpp"
#include "isogrid/ops/normalize.hpp"

namespace isogrid::detail {

void throw_bad_deviation(float deviation) {
  throw ValueError{
      text("normalize: cannot divide by a deviation of ", deviation, "; give a finite one other than zero")};
}

void throw_bad_number(const char* call, const char* role, double number, const char* wanted) {
  throw ValueError{text(call, ": ", role, " is ", number, "; give ", wanted)};
}

void throw_bad_quantization_scale(float scale) {
  throw ValueError{text("quantize: a scale of ", scale, "; give a positive one")};
}

}  // namespace isogrid::detail
