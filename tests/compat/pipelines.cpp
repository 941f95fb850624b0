// Steps that are chosen at run time.
#include <cstdint>
#include <isogrid/isogrid.hpp>
#include <vector>

#include "expect.hpp"

namespace ig = isogrid;

int main() {
  std::uint8_t bytes[] = {10, 20, 30, 40};
  float floats[4] = {};
  const ig::View<const std::uint8_t, 2> image{bytes, {2, 2}};
  const ig::Executor exec = ig::Cpu{};

  ig::Pipeline pipeline = ig::flip_left_right | ig::add(1);
  pipeline |= ig::step("map", {{"function", "v -> v / 2"}});
  expect(pipeline.size() == 3 && ig::Pipeline{}.empty());

  const ig::PipelineChain chain = ig::read(image) | pipeline;
  expect(chain.dtype() == "float32" && chain.channels() == 1);
  expect(ig::extents_of<2>(chain) == ig::Extents{2, 2} && !ig::describe(chain).empty());
  ig::transform(exec, chain, ig::write(ig::View<float, 2>{floats, {2, 2}}));
  expect(floats[0] == 10.5f && floats[3] == 15.5f);
  expect(ig::reduce(exec, chain.as<float>(), ig::sum).get() == 52);

  const ig::Arguments arguments{{"operand", ig::Argument{std::vector{1, 2, 3}}}};
  expect(throws<ig::TypeError>([&] { return chain | ig::step("add", arguments); }));
}
