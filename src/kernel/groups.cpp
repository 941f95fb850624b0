#include "isogrid/kernel/collectives/groups.hpp"
#include "core/text.hpp"
#include "isogrid/core/error.hpp"

namespace isogrid::detail {

void throw_bad_segment(int size) {
  throw ValueError{text("segment: a size of ", size, " holds no thread; give 1 or more")};
}

void throw_bad_source(int source, int size) {
  throw ValueError{
      text("broadcast: a group of ", size, " threads has no rank ", source, "; give 0 to ", size - 1)};
}

void throw_short_scratch(std::size_t bytes, int warps, std::size_t value_bytes) {
  throw LaunchError{text("with_scratch: ", bytes, " bytes are too few for ", warps, " warps and values of ",
                         value_bytes, " bytes; give ", warps * value_bytes)};
}

}  // namespace isogrid::detail
