// Finds the disparities of a rectified pair in two ways, with one source for every executor.

#include <iomanip>
#include <iostream>
#include <isogrid/isogrid.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.hpp"
#include "common/image.hpp"
#include "common/program.hpp"
#include "stereo/block_matching.hpp"
#include "stereo/options.hpp"
#include "stereo/picture.hpp"
#include "stereo/semi_global.hpp"

namespace examples::stereo {
namespace {

ig::Buffer<std::uint8_t, 2> upload(const ig::Executor& exec, const Image& image) {
  ig::Buffer<std::uint8_t, 2> buffer{exec, {image.height, image.width}};
  ig::copy(exec, Grey{image.bytes.data(), buffer.extents()}, buffer.view());
  return buffer;
}

/// Prints the time, and returns the disparities on the host.
template <class Matcher>
std::vector<float> match(std::string_view method, const ig::Executor& exec, Matcher matcher, Grey left,
                         Grey right) {
  ig::Buffer<float, 2> disparity{exec, left.extents()};
  const double milliseconds = milliseconds_of(exec, [&] { matcher(left, right, disparity.view()); });
  std::cout << std::left << std::setw(22) << method << std::fixed << std::setprecision(3) << milliseconds
            << " ms\n";

  std::vector<float> result(disparity.size());
  ig::copy(exec, disparity.view(), ig::View{result.data(), left.extents()});
  exec.sync();
  return result;
}

std::string size_of(const Image& image) {
  return std::to_string(image.width) + " x " + std::to_string(image.height);
}

void run(const Options& options) {
  const ig::Executor chosen = ig::executor_named(options.executor);
  const Image left_image = read_image(options.left, 1), right_image = read_image(options.right, 1);
  if (size_of(left_image) != size_of(right_image))
    throw std::runtime_error(in_quotes(options.left) + " is " + size_of(left_image) + " but " +
                             in_quotes(options.right) + " is " + size_of(right_image) +
                             "; give a rectified pair of one size");
  if (left_image.bytes.size() > max_megapixels * std::size_t{1'000'000})
    throw std::runtime_error(in_quotes(options.left) + " is " + size_of(left_image) + ", over the limit of " +
                             std::to_string(max_megapixels) + " megapixels; scale the pair down");
  std::cout << size_of(left_image) << ", " << slots << " disparities, on " << chosen.name() << '\n';

  const auto left = upload(chosen, left_image), right = upload(chosen, right_image);
  const ig::Extents<2> size = left.extents();
  std::vector<float> blocks, paths;
  ig::visit(chosen, [&](const auto& exec) {
    blocks =
        match("block matching", exec, BlockMatcher{exec, size, options.settings}, left.view(), right.view());
    paths = match("semi-global matching", exec, SemiGlobalMatcher{exec, size, options.settings}, left.view(),
                  right.view());
  });

  write_files(options.out, {{"block_matching.png", encode_png(colour_picture({blocks.data(), size}))},
                            {"block_matching.npy", encode_npy(blocks, {size[0], size[1]})},
                            {"semi_global.png", encode_png(colour_picture({paths.data(), size}))},
                            {"semi_global.npy", encode_npy(paths, {size[0], size[1]})}});
  std::cout << "Wrote block_matching and semi_global, each as .png and .npy, in " << options.out.string()
            << '\n';
}

}  // namespace
}  // namespace examples::stereo

int main(int argc, char** argv) {
  return examples::exit_status_of(
      "isogrid-stereo", [&] { examples::stereo::run(examples::stereo::parse_options(argc, argv)); });
}
