#pragma once

#include <optional>
#include <utility>

#include "images.hpp"

// Scans, histograms, sorts and non-maximum suppression. The package has made the arrays dense, and the
// results.
namespace isogrid::python {

/// The values have three axes, and are summed along the second.
void scan_values(nb::handle values, nb::handle out, bool inclusive, std::uintptr_t stream);

void count_values(const Images& images, nb::handle out, std::optional<std::pair<double, double>> range,
                  bool each_item, std::uintptr_t stream);

/// `out` has axes for the items and the channels.
void integrate_images(const Images& images, nb::handle out, std::uintptr_t stream);

/// The results are as long as the keys.
void reduce_runs(nb::handle keys, nb::handle values, std::string_view reducer, nb::handle run_keys,
                 nb::handle run_values, nb::handle count, std::uintptr_t stream);

/// The keys are rows. Either result may be None, and both may have shorter rows.
void sort_rows(nb::handle keys, nb::handle sorted, nb::handle indexes, bool descending,
               std::uintptr_t stream);

/// `classes` may be None.
void suppress_boxes(nb::handle boxes, nb::handle scores, nb::handle classes, double threshold,
                    nb::handle kept, nb::handle count, std::uintptr_t stream);

}  // namespace isogrid::python
