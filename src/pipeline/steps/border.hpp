#pragma once

#include "isogrid/chain/border.hpp"
#include "pipeline/call.hpp"
#include "pipeline/steps/names.hpp"

namespace isogrid::detail {

/// A border for one type of pixel.
struct PixelBorder {
  std::optional<Border> mode;
  std::vector<Scalar> constant;  ///< For each channel, in its type. Zeros under a mode.
  bool by_channel = false;

  /// The step's traits, with what the border adds to them.
  StepTraits added_to(StepTraits traits) const;

  /// `in_floats` is for a stage that gets channels which are not tuned as floats.
  CpuBorder for_cpu(bool in_floats) const;
  DeviceValue for_grid() const;
};

/// A border as it was given.
class BorderArgument {
 public:
  BorderArgument(const Call& call, std::string_view parameter);

  std::optional<Border> mode() const { return mode_; }

  /// Throws WrongPixel for a constant of other channels.
  PixelBorder of(const PixelType& pixel) const;

 private:
  std::optional<Border> mode_;
  Array constant_;
};

}  // namespace isogrid::detail
