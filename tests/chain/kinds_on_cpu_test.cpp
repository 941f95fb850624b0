// The CPU's stages are compiled once, so more types of pixel cost little to try there.
#include "chain/kinds.hpp"

namespace isogrid::test {
namespace {

template <class Exec>
class KindsOnCpu : public On<Exec> {};

TYPED_TEST_SUITE(KindsOnCpu, ::testing::Types<Cpu>, ExecutorName);

TYPED_TEST(KindsOnCpu, TakeTwoFourOrFiveBytes) {
  EachKind<Cpu, Vec<std::uint8_t, 2>>{this->exec()}.all();
  EachKind<Cpu, Vec<std::uint8_t, 4>>{this->exec()}.all();
  EachKind<Cpu, Vec<std::uint8_t, 5>>{this->exec()}.all();
}

TYPED_TEST(KindsOnCpu, TakeOneOrFourWords) {
  EachKind<Cpu, std::uint16_t>{this->exec()}.all();
  EachKind<Cpu, Vec<std::uint16_t, 4>>{this->exec()}.all();
}

TYPED_TEST(KindsOnCpu, TakeThreeFloats) { EachKind<Cpu, Float3>{this->exec()}.all(); }

}  // namespace
}  // namespace isogrid::test
