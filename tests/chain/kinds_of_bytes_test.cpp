#include "chain/kinds.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(KindsOfBytes);

TYPED_TEST(KindsOfBytes, GiveTheBitsOfTheirDefinitions) {
  EachKind<TypeParam, std::uint8_t>{this->exec()}.all();
}

}  // namespace
}  // namespace isogrid::test
