#include "chain/kinds.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(KindsOfWide);

TYPED_TEST(KindsOfWide, TakeThreeWords) { EachKind<TypeParam, Vec<std::uint16_t, 3>>{this->exec()}.all(); }

TYPED_TEST(KindsOfWide, TakeFloats) { EachKind<TypeParam, float>{this->exec()}.all(); }

}  // namespace
}  // namespace isogrid::test
