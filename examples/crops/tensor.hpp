#pragma once

#include <isogrid/isogrid.hpp>

#include "common/image.hpp"

namespace examples::crops {

/// The input of a network trained on ImageNet: 224 x 224, RGB, normalised.
constexpr int side = 224;
constexpr isogrid::Vec<float, 3> mean{123.7f, 116.3f, 103.5f}, stddev{58.4f, 57.1f, 57.4f};

/// The images of an NCHW tensor side by side, with the normalisation undone.
Image contact_sheet(isogrid::View<const float, 4> tensor);

}  // namespace examples::crops
