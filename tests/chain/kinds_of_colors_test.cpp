#include "chain/kinds.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(KindsOfColors);

TYPED_TEST(KindsOfColors, GiveTheBitsOfTheirDefinitions) { EachKind<TypeParam, Bgr>{this->exec()}.all(); }

}  // namespace
}  // namespace isogrid::test
