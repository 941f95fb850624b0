// Kernels for NVRTC, as a program would write them out for chains that it knows only at run time.
#include "isogrid/ops/normalize.hpp"
#include "isogrid/ops/swap_rb.hpp"
#include "isogrid/patterns/grid/transform.hpp"
#include "isogrid/steps/geometry/filters_definition.hpp"
#include "isogrid/steps/geometry/warp_definition.hpp"
#include "isogrid/steps/sinks/nv12_definition.hpp"
#include "isogrid/steps/sinks/planar_definition.hpp"
#include "isogrid/steps/stencils/convolve_definition.hpp"
#include "isogrid/steps/stencils/rank_filters_definition.hpp"

using namespace isogrid;
using namespace isogrid::detail;

using Frames = Reading<Vec<std::uint8_t, 3>, 3>;
using Crops = Fused<Fused<Fused<Frames, Cropping<ListedBoxes, int>>, Resizing<Bilinear>>, Applying<SwapRb>>;
using Blurred =
    Fused<Fused<Frames, Windowing<MedianOfNine, 3, 3, Border>>, Windowing<WeightedSum<3, 3>, 3, 3, Border>>;
using Warped = Fused<Stored<Vec<float, 3>, true>, Warping<Affine, int>>;
using Shrunk = Fused<ReadingFrame<Nv12>, Resizing<ByFilter<Antialiased<2>>>>;

template <class Body>
__global__ void kernel(const __grid_constant__ Body body, Place place) {
  Thread thread{place};
  body(thread);
}

#define INSTANTIATE(...) template __global__ void kernel(const __grid_constant__ __VA_ARGS__, Place)

INSTANTIATE(TransformBody<Crops, WritingPlanar<float, 4>, 2, 4, Scheme::patches>);
INSTANTIATE(TransformBody<Blurred, Storing<Vec<float, 3>, true>, 32, 64, Scheme::tiles>);
INSTANTIATE(TransformBody<Warped, WritingNv12<3>, 2, 4, Scheme::stacks>);
INSTANTIATE(TransformBody<Shrunk, WritingPlanar<Half, 4>, 1, 4, Scheme::resampling>);
