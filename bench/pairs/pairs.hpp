#pragma once

#include <functional>
#include <isogrid/isogrid.hpp>
#include <string>
#include <vector>

namespace bench::pairs {

struct Setup {
  bool on_gpu;
  isogrid::Extents<3> frames;
};

/// Checks that the two agree, times them in turn, and notes the round with the median ratio.
void compare(const isogrid::Executor& exec, const std::string& name, const std::function<void()>& fused,
             const std::function<void()>& split, isogrid::View<std::uint8_t, 1> output);

/// Each object file adds the pairs that start with one kind of step.
std::vector<void (*)(const Setup&)>& rows();

}  // namespace bench::pairs
