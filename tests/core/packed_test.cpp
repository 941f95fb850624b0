#include <cstdint>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Packed);

using Results = Vec<std::uint64_t, 9>;

struct UsePacked {
  std::uint32_t a, b;
  View<Results, 1> results;

  ISOGRID_HD void operator()(Thread&) const {
    results(0) = {packed_shift_right<std::uint16_t, 8>(a),
                  packed_shift_right<std::uint8_t, 3>(a),
                  packed_min<std::uint8_t>(a, b),
                  packed_min<std::uint16_t>(a, b),
                  packed_min<std::uint32_t>(a, b),
                  packed_abs_diff<std::uint8_t>(a, b),
                  packed_abs_diff<std::uint16_t>(a, b),
                  packed_abs_diff<std::uint8_t>(static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b)),
                  packed_min<std::uint16_t>(std::uint64_t{a} << 32 | b, std::uint64_t{b} << 32 | a)};
  }
};

TYPED_TEST(Packed, PartsAreUnsignedAndBorrowNothingFromEachOther) {
  Buffer<Results, 1> results{this->exec(), {1}};
  launch(this->exec(), {1, 1}, UsePacked{0xFF00'7F05, 0x00FF'8003, results.view()});
  const Results expected{0x00FF'007F, 0x1F00'0F00, 0x0000'7F03, 0x00FF'7F05,          0x00FF'8003,
                         0xFFFF'0102, 0xFE01'00FE, 0x0102,      0x00FF'7F05'00FF'7F05};
  EXPECT_TRUE(same_bits(download(this->exec(), results.view()), {expected}));
}

}  // namespace
}  // namespace isogrid::test
