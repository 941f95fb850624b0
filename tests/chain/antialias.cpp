// antialias linear|cubic WIDTH HEIGHT NEW_WIDTH NEW_HEIGHT: resizes raw floats from standard input to
// standard output, for pillow_test.py.
#include <cstdio>
#include <string>
#include <vector>

#include "isogrid/patterns/transform.hpp"
#include "isogrid/steps/geometry/resize.hpp"
#include "isogrid/steps/sources/read.hpp"

namespace ig = isogrid;

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): ending the program fails the test
  const std::vector<std::string> words{argv, argv + argc};
  const ig::Size size{.width = std::stoi(words.at(4)), .height = std::stoi(words.at(5))};
  const ig::Extents extents{std::stoi(words[3]), std::stoi(words[2])};
  std::vector<float> input(extents.count()), output(size.width * size.height);
  if (std::fread(input.data(), sizeof(float), input.size(), stdin) != input.size()) return 1;

  const auto resize_by = [&](auto method) {
    ig::transform(ig::Cpu{}, ig::read(ig::View{input.data(), extents}) | ig::resize(size, method),
                  ig::write(ig::View{output.data(), ig::Extents{size.height, size.width}}));
  };
  if (words[1] == "linear")
    resize_by(ig::linear_antialiased);
  else
    resize_by(ig::cubic_antialiased);
  return std::fwrite(output.data(), sizeof(float), output.size(), stdout) == output.size() ? 0 : 1;
}
