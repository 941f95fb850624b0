#include "workloads/everyday/calls.hpp"

namespace bench::everyday {

std::vector<Variant> variants() { return {Variant::standard()}; }

const bool isogrid_added = add_isogrid<std::uint8_t, 3>();

}  // namespace bench::everyday
