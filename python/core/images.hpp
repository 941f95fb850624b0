#pragma once

#include <optional>

#include "arrays.hpp"
#include "isogrid/pipeline/pipeline.hpp"

// The sources and the sinks of Python's calls.
namespace isogrid::python {

struct Steps {
  Pipeline pipeline;
  std::optional<int> device;  ///< Of the parameters that it borrows.
};

/// Python's images, with steps after them.
struct Images {
  PipelineChain chain;
  int device;
  bool has_channel_axis;
  std::vector<Borrowed> planes{};  ///< Of YUV frames, which the chain does not keep alive.

  Images&& then(const Steps& steps) &&;
};

Images read_images(nb::handle array, bool channels_first, const Steps& steps);
Images read_list(const nb::list& arrays, bool channels_first, const Steps& steps);

/// Each frame is a tuple of its matrix, its range and its planes.
Images read_yuv(std::string_view format, const nb::list& frames, bool is_batch, const Steps& steps);

/// Whether an image of the batch might give another result alone.
bool tells_items_apart(const Images& images);

/// The batch of that one item.
Images one_item(const Images& images, Index item);

void write_images(const Images& images, nb::handle out, bool channels_first, std::uintptr_t stream);
void write_nv12_planes(const Images& images, nb::handle luma, nb::handle chroma, std::string_view matrix,
                       std::string_view range, std::uintptr_t stream);

}  // namespace isogrid::python
