#include "launch/registry.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>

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

  std::vector<const Record*> all() {
    const std::scoped_lock lock{mutex_};
    std::vector<const Record*> list;
    for (const auto& [key, record] : records_) list.push_back(record);
    return list;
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
  Table<SharedVariable> exported;
};

Registry& registry() {
  // Never destroyed, as a static object's destructor may still launch.
  static auto* const all = new Registry;
  return *all;
}

std::span<const SharedVariable* const> own_shared_variables(const Kernel& kernel) {
  if (kernel.code == nullptr) return {};
  return {kernel.code->shared, kernel.code->shared_count};
}

}  // namespace

void register_record(const Kernel& kernel) { registry().kernels.add(kernel.address, kernel); }
void unregister_record(const Kernel& kernel) { registry().kernels.remove(kernel.address, kernel); }

void register_record(const Variable& variable) { registry().globals.add(variable.address, variable); }
void unregister_record(const Variable& variable) { registry().globals.remove(variable.address, variable); }

void register_record(const SharedVariable& variable) { registry().exported.add(nullptr, variable); }
void unregister_record(const SharedVariable& variable) { registry().exported.remove(nullptr, variable); }

const Kernel* find_kernel(const void* address) {
  const Kernel* const kernel = registry().kernels.last_up_to(address);
  return kernel != nullptr && kernel->address == address ? kernel : nullptr;
}

const Variable* find_variable(const void* address) {
  const Variable* const variable = registry().globals.last_up_to(address);
  if (variable == nullptr) return nullptr;
  const auto offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(variable->address);
  return offset < variable->bytes ? variable : nullptr;
}

std::vector<const Variable*> global_variables() { return registry().globals.all(); }

std::vector<const SharedVariable*> shared_variables(const Kernel& kernel) {
  const std::span own = own_shared_variables(kernel);
  std::vector<const SharedVariable*> list{own.begin(), own.end()};
  if ((kernel.code->traits & DeviceCode::reaches_other_files) == 0) return list;
  for (const SharedVariable* exported : registry().exported.all()) {
    const auto is_same = [&](const SharedVariable* listed) { return listed->slot() == exported->slot(); };
    if (std::ranges::none_of(list, is_same)) list.push_back(exported);
  }
  return list;
}

std::size_t static_shared_bytes(const Kernel& kernel) {
  std::size_t bytes = 0;
  for (const SharedVariable* variable : own_shared_variables(kernel)) bytes += variable->bytes;
  return bytes;
}

}  // namespace isogrid::cc
