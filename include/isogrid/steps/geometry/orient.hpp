#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/steps/geometry/orient_definition.hpp"

namespace isogrid {

namespace detail {

Recipe orient_stage(const Turning& turn);

struct Flip : Rearranging<> {
  static constexpr StepTraits traits{
      .name = "flip", .footprint = Footprint::address, .cost = 2, .role = Role::flip};

  Flipping definition;

  static Shape shape(const Shape& input) { return input; }

  Flipping bind(Binding&) const { return definition; }

  template <class Input>
  static Recipe cpu_stage(const Flipping& flip) {
    return orient_stage({flip, false});
  }
};

struct Turn : Rearranging<> {
  static constexpr StepTraits traits{.name = "turn",
                                     .footprint = Footprint::address,
                                     .cost = 30,
                                     .scheme = Scheme::turning,
                                     .transposes = true};

  Turning definition;

  Shape shape(const Shape& input) const;

  Turning bind(Binding&) const { return definition; }

  template <class Input>
  static Recipe cpu_stage(const Turning& turn) {
    return orient_stage(turn);
  }
};

}  // namespace detail

/// Either, both or neither, as for the items of `per_item`.
constexpr detail::Flip flip(bool left_right, bool up_down = false) { return {{}, {left_right, up_down}}; }

inline constexpr detail::Flip flip_left_right = flip(true);
inline constexpr detail::Flip flip_up_down = flip(false, true);
inline constexpr detail::Turn transpose{{}, {{false, false}, true}};

/// Clockwise; a negative number turns the other way.
constexpr detail::Turn quarter_turns(int number) {
  const int turns = number & 3;
  return {{}, {{turns >= 2, turns == 1 || turns == 2}, turns % 2 == 1}};
}

}  // namespace isogrid
