// A linear generator's step is a matrix T, so n steps are x^n modulo T's characteristic polynomial, with T
// for x: Haramoto and others, "Efficient jump ahead for F2-linear random number generators" (2008).

#include "isogrid_cc/libraries/xorwow.h"

#include <array>

namespace isogrid::cc::random {
namespace {

constexpr int degree = 160, bits_of_a_subsequence = 67;

/// Bit i is the coefficient of x^i.
using Polynomial = XorwowBits;

/// But for its leading term. Berlekamp and Massey's algorithm finds it from 320 outputs.
constexpr Polynomial characteristic{{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}};

void add_if(bool condition, const XorwowBits& term, XorwowBits& sum) {
  const unsigned mask = condition ? ~0U : 0;
  for (int i = 0; i < 5; ++i) sum.v[i] ^= term.v[i] & mask;
}

Polynomial times_x(const Polynomial& p) {
  Polynomial shifted{};
  for (int i = 0; i < 5; ++i) shifted.v[i] = p.v[i] << 1 | (i > 0 ? p.v[i - 1] >> 31 : 0);
  add_if(p.v[4] >> 31 != 0, characteristic, shifted);
  return shifted;
}

/// p(step), applied to the bits.
XorwowBits evaluate(const Polynomial& p, XorwowBits bits, auto step) {
  XorwowBits sum{};
  for (int i = 0; i < degree; ++i, bits = step(bits)) add_if((p.v[i / 32] >> i % 32 & 1) != 0, bits, sum);
  return sum;
}

Polynomial product(const Polynomial& p, const Polynomial& q) {
  return evaluate(p, q, [](const Polynomial& term) { return times_x(term); });
}

/// Jumps over any multiple of 2^shift steps, with one evaluation for each byte of the multiplier.
class Jumps {
 public:
  explicit Jumps(int shift) {
    Polynomial unit{{2}};
    for (int i = 0; i < shift; ++i) unit = product(unit, unit);
    for (auto& powers : by_byte_) {
      powers[0] = {{1}};
      for (int digit = 1; digit < 256; ++digit) powers[digit] = product(powers[digit - 1], unit);
      unit = product(powers.back(), unit);
    }
  }

  XorwowBits operator()(XorwowBits bits, unsigned long long count) const {
    for (int byte = 0; count != 0; ++byte, count /= 256)
      if (count % 256 != 0)
        bits = evaluate(by_byte_[byte][count % 256], bits, [](const XorwowBits& now) { return now.next(); });
    return bits;
  }

 private:
  std::array<std::array<Polynomial, 256>, 8> by_byte_;
};

}  // namespace

XorwowBits xorwow_jump(XorwowBits bits, unsigned long long numbers,
                       unsigned long long subsequences) noexcept {
  static const Jumps over_numbers{0}, over_subsequences{bits_of_a_subsequence};
  return over_numbers(over_subsequences(bits, subsequences), numbers);
}

}  // namespace isogrid::cc::random
