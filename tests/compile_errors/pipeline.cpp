// See check.py.
#include "isogrid/isogrid.hpp"

namespace ig = isogrid;

// NOLINTBEGIN(misc-use-internal-linkage): unused names with internal linkage would add warnings to the error
namespace pipeline_mistakes {

struct Twice {
  ISOGRID_HD float operator()(float value) const { return 2 * value; }
};

struct Arguments {
  ig::Executor any;
  ig::Pipeline pipeline;
  ig::View<float, 2> image;
};

}  // namespace pipeline_mistakes

inline void make_pipeline_mistakes([[maybe_unused]] const pipeline_mistakes::Arguments& a) {
  using namespace pipeline_mistakes;
#ifdef OWN_OPERATION  // error: built-in steps only | Twice
  const ig::Pipeline own = Twice{};
#endif
#ifdef REDUCE_WITH_NO_TYPE  // error: chain.as<float>()
  reduce(a.any, read(a.image) | a.pipeline, ig::sum).get();
#endif
#ifdef OWN_SINK  // error: ends in a built-in sink
  transform(a.any, read(a.image) | a.pipeline, ig::consume([](float) {}));
#endif
}
// NOLINTEND(misc-use-internal-linkage)
