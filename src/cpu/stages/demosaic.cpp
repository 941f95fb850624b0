#include "isogrid/steps/stencils/demosaic.hpp"

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

Recipe window_stage(Demosaic demosaic, CpuBorder border) {
  return recipe_from([demosaic, border = std::move(border)](const StageSite& site) {
    const Loop loop = with_channel(
        site.format().type, []<class T>(T) -> Loop { return run_loop_of<WindowValues<T, Demosaic, 3, 3>>; });
    return window_loop_stage(&demosaic, loop, border)->make(site);
  });
}

}  // namespace isogrid::detail
