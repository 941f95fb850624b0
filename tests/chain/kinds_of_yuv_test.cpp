#include "chain/nv12_frame.hpp"
#include "chain/scene.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(KindsOfYuv);

TYPED_TEST(KindsOfYuv, DecodeToTheBytesOfTheirDefinition) {
  expect_definition(this->exec(),
                    [](Scene& s) { return read(s.semi_planar<Nv12, std::uint8_t>()) | cast<std::uint8_t>; });
}

TYPED_TEST(KindsOfYuv, EncodeBytesAsTheirDefinitionDoes) {
  for (unsigned seed = 1; seed <= 48; ++seed) {
    Scene s{this->exec(), seed};
    const Size size = s.size();
    const Extents extents{size.height, size.width};
    const YuvEncoding encoding = s.encoding();
    const std::vector<Bgr> pixels = noise<Bgr>(extents.count(), seed);
    Placed<Bgr> frame{this->exec(), pixels, extents, s.layout()};
    Nv12Frame encoded{this->exec(), extents, s.layout(), s.layout()};
    transform(this->exec(), read(frame.view()), encoded.sink(encoding));
    const auto levels = by_definition(read(View{pixels.data(), extents}) | cast<float>);
    ASSERT_TRUE(same_bits(encoded.take(), encode_by_definition(levels, extents, encoding)))
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace isogrid::test
