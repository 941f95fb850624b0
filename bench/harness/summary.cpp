#include "harness/summary.hpp"

#include <iomanip>
#include <ostream>

namespace bench {

bool SummaryReporter::ReportContext(const Context& context) { return display_->ReportContext(context); }

void SummaryReporter::ReportRuns(const std::vector<Run>& runs) {
  display_->ReportRuns(runs);
  for (const Run& run : runs) {
    const bool is_median = run.aggregate_name == "median" || run.repetitions == 1;
    if (is_median && run.iterations > 0 && run.real_accumulated_time > 0)
      microseconds_[run.run_name.function_name] = run.GetAdjustedRealTime();
  }
}

void SummaryReporter::Finalize() {
  display_->Finalize();
  std::ostream& out = GetErrorStream();
  out << std::fixed << "\nMedians\n";
  for (const auto& [name, time] : microseconds_) {
    out << std::left << std::setw(36) << name << std::right << std::setw(12) << std::setprecision(1) << time
        << " us";
    const auto ours = microseconds_.find(name.substr(0, name.rfind('/')) + "/isogrid");
    if (ours != microseconds_.end() && ours->first != name)
      out << std::setw(9) << std::setprecision(2) << time / ours->second << " x isogrid's time";
    out << '\n';
  }
}

}  // namespace bench
