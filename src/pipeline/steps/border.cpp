#include "pipeline/steps/border.hpp"

#include "pipeline/device_structs.hpp"

namespace isogrid::detail {

BorderArgument::BorderArgument(const Call& call, std::string_view parameter)
    : constant_{*Argument{0}.array()} {
  if (call[parameter].text().empty())
    constant_ = call.numbers(parameter, 0, 1);
  else
    mode_ = static_cast<Border>(call.choice(parameter, border_names));
}

PixelBorder BorderArgument::of(const PixelType& pixel) const {
  PixelBorder border{mode_, for_channels(constant_, pixel), constant_.count() > 1};
  for (Scalar& number : border.constant) number = number.cast(dtype_of(pixel));
  return border;
}

StepTraits PixelBorder::added_to(StepTraits traits) const {
  if (by_channel) traits.channels = ChannelUse::apart;
  traits.mirrors = traits.mirrors && mode;
  return traits;
}

CpuBorder PixelBorder::for_cpu(bool in_floats) const {
  CpuBorder border{mode, {}};
  for (const Scalar& given : constant) {
    const Scalar number = in_floats && !is_tuned(given.type) ? given.cast(DType::float32) : given;
    border.constant.insert(border.constant.end(), number.bytes, number.bytes + bytes_of(number.type));
  }
  return border;
}

DeviceValue PixelBorder::for_grid() const {
  if (mode) return device_value(*mode);
  if (!by_channel) return device_value(constant[0]);
  const PixelType pixel = pixel_of(constant[0].type, static_cast<int>(constant.size()));
  return {spelling_of(pixel), for_cpu(false).constant, static_cast<std::size_t>(pixel.channel_bytes)};
}

}  // namespace isogrid::detail
