#include "check/reports/harmless.hpp"

#include <algorithm>
#include <initializer_list>

#include "check/symbols.hpp"

namespace isogrid::check {
namespace {

bool lies_in(const Frame& frame, std::initializer_list<const char*> places) {
  return std::ranges::any_of(places,
                             [&](const char* place) { return frame.file.find(place) != std::string::npos; });
}

}  // namespace

bool is_read_of_librarys_padding(Path read_of_shared_memory) {
  for (const Frame& frame : frames_of(read_of_shared_memory)) {
    if (!lies_in(frame, {"/isogrid_cc/", "/cuda/std/"}))
      return lies_in(frame,
                     {"/cub/agent/", "/cub/block/", "/cub/thread/", "/cub/warp/", "/thrust/system/cuda/"});
  }
  return false;
}

bool is_compaction_in_place(Path write, Path read) {
  const auto compacts = [](const Frame& frame) {
    return lies_in(frame, {"/thrust/system/cuda/detail/unique.h", "/cub/agent/agent_unique_by_key.cuh"});
  };
  return std::ranges::any_of(frames_of(write), compacts) && std::ranges::any_of(frames_of(read), compacts);
}

}  // namespace isogrid::check
