#pragma once

#include <isogrid/memory/view.hpp>

#include "common/image.hpp"

namespace examples::stereo {

/// Far is blue, near is red, and no match is black. The disparities must be dense, and on the host.
Image colour_picture(isogrid::View<const float, 2> disparity);

}  // namespace examples::stereo
