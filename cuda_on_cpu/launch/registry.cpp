#include "launch/registry.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>

namespace isogrid::cc {
namespace {

/// A template's record comes once from each file that instantiates it.
template <class Record>
class Table {
 public:
  void add(const void* key, const Record& record) {
    const std::scoped_lock lock{mutex_};
    if (find(key, record) == records_.end()) records_.emplace(key, &record);
  }

  void remove(const void* key, const Record& record) {
    const std::scoped_lock lock{mutex_};
    if (const auto found = find(key, record); found != records_.end()) records_.erase(found);
  }

  const Record* last_up_to(const void* key) {
    const std::scoped_lock lock{mutex_};
    const auto after = records_.upper_bound(key);
    return after == records_.begin() ? nullptr : std::prev(after)->second;
  }

  void append(const void* first_key, const void* last_key, std::vector<const Record*>& list) {
    const std::scoped_lock lock{mutex_};
    std::transform(records_.lower_bound(first_key), records_.upper_bound(last_key), std::back_inserter(list),
                   [](const auto& entry) { return entry.second; });
  }

 private:
  auto find(const void* key, const Record& record) {
    auto [entry, end] = records_.equal_range(key);
    while (entry != end && entry->second != &record) ++entry;
    return entry != end ? entry : records_.end();
  }

  std::mutex mutex_;
  std::multimap<const void*, const Record*> records_;
};

struct Registry {
  Table<Kernel> kernels;    ///< By address.
  Table<Variable> globals;  ///< By address.
  Table<Variable> shared;   ///< By kernel.
};

Registry& registry() {
  // Never destroyed, as a static object's destructor may still launch.
  static auto* const all = new Registry;
  return *all;
}

}  // namespace

void register_record(const Kernel& kernel) { registry().kernels.add(kernel.address, kernel); }
void unregister_record(const Kernel& kernel) { registry().kernels.remove(kernel.address, kernel); }

void register_record(const Variable& variable) {
  if (variable.space == Space::shared)
    registry().shared.add(variable.kernel, variable);
  else
    registry().globals.add(variable.locate(), variable);
}

void unregister_record(const Variable& variable) {
  if (variable.space == Space::shared)
    registry().shared.remove(variable.kernel, variable);
  else
    registry().globals.remove(variable.locate(), variable);
}

const Kernel* find_kernel(const void* address) {
  const Kernel* const kernel = registry().kernels.last_up_to(address);
  return kernel != nullptr && kernel->address == address ? kernel : nullptr;
}

const Variable* find_variable(const void* address) {
  const Variable* const variable = registry().globals.last_up_to(address);
  if (variable == nullptr) return nullptr;
  const auto offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(variable->locate());
  return offset < variable->bytes ? variable : nullptr;
}

std::vector<const Variable*> global_variables() {
  std::vector<const Variable*> list;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only a key, above all others
  registry().globals.append(nullptr, reinterpret_cast<const void*>(UINTPTR_MAX), list);
  return list;
}

std::vector<const Variable*> shared_variables(const Kernel& kernel) {
  std::vector<const Variable*> list;
  registry().shared.append(kernel.address, kernel.address, list);
  registry().shared.append(nullptr, nullptr, list);
  return list;
}

std::size_t static_shared_bytes(const Kernel& kernel) {
  std::vector<const Variable*> own;
  registry().shared.append(kernel.address, kernel.address, own);
  std::size_t bytes = 0;
  for (const Variable* variable : own) bytes += variable->bytes;
  return bytes;
}

}  // namespace isogrid::cc
