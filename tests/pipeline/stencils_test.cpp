#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

ISOGRID_PIPELINE_SUITE(PipelineStencils);

TYPED_TEST(PipelineStencils, Edges) {
  const Images<Rgb> frame{this->exec(), {1, 70, 150}};
  const auto steps = gray | gaussian<5> | sobel_magnitude | threshold(30);
  EXPECT_TRUE(equals_compiled(this->exec(), frame, steps));
  EXPECT_EQ(describe(read(frame.view()) | Pipeline{steps}), describe(read(frame.view()) | steps));
}

TYPED_TEST(PipelineStencils, ConstantBordersGoThroughBothPasses) {
  const Images<Rgb> images{this->exec(), {2, 20, 33}};
  EXPECT_TRUE(equals_compiled(this->exec(), images, box_blur<7>(Rgb{200, 3, 90})));
  EXPECT_TRUE(
      equals_compiled(this->exec(), images, separable({1, 2, -1}, {0.1f, 0.2f, 0.3f, 0.4f, 0.7f}, 33)));
  const Images<std::uint16_t> words{this->exec(), {1, 20, 33}};
  EXPECT_TRUE(equals_compiled(this->exec(), words, dilate<13>(60000) | box_blur<3>(9) | box_blur<3>));
}

TYPED_TEST(PipelineStencils, FiltersOfTypesThatAreNotTuned) {
  const Images<Vec<int, 2>> integers{this->exec(), {1, 17, 29}};
  EXPECT_TRUE(equals_compiled(this->exec(), integers, erode<5> | median3x3(4) | sobel_x(Border::reflect)));
  const Images<double> doubles{this->exec(), {1, 17, 29}};
  EXPECT_TRUE(equals_compiled(this->exec(), doubles,
                              dilate<3> | convolve({{1, 2, 3}, {4, 5, 6}, {-7, 8, 9}}, 0.1) | sobel_y));
}

}  // namespace
}  // namespace isogrid::test
