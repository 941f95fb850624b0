#include "isogrid/ops/normalize.hpp"

#include "core/text.hpp"

namespace isogrid::detail {

void throw_bad_deviation(float deviation) {
  throw ValueError{
      text("normalize: cannot divide by a deviation of ", deviation, "; give a finite one other than zero")};
}

}  // namespace isogrid::detail
