// Must not compile, whether or not the operation carries the mark: a GPU cannot call `on_the_host`.

#include <isogrid/isogrid.hpp>

namespace ig = isogrid;

inline float on_the_host(float v) { return v + 1; }

struct Operation {
  MARK float operator()(float v) const { return on_the_host(v); }
};

void launch(const ig::Cuda& exec, ig::View<const float, 2> from, ig::View<float, 2> to) {
  ig::transform(exec, ig::read(from) | ig::each_channel(Operation{}), ig::write(to));
}
