// Matches the features of two pictures with one kernel on every executor, and holds the result against
// OpenCV's.

#include <filesystem>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.hpp"
#include "common/program.hpp"
#include "match/features.hpp"
#include "match/matcher.hpp"
#include "match/options.hpp"

namespace examples::match {
namespace {

template <class T>
ig::Buffer<T, 2> upload(const ig::Executor& exec, const cv::Mat& rows) {
  ig::Buffer<T, 2> buffer{exec, {rows.rows, rows.cols}};
  ig::copy(exec, ig::View<const T, 2>{rows.ptr<T>(), buffer.extents()}, buffer.view());
  return buffer;
}

/// SIFT's elements are whole numbers, so no sum is rounded, and even the distances must be equal.
bool agrees(const Match& ours, const std::vector<cv::DMatch>& theirs) {
  const auto same = [&](Neighbour neighbour, std::size_t place) {
    if (place >= theirs.size()) return neighbour.index == -1;
    return neighbour == Neighbour{theirs[place].trainIdx, theirs[place].distance};
  };
  return same(ours.nearest, 0) && same(ours.second, 1);
}

/// Prints each executor's time, and throws unless all agree with OpenCV.
template <class Metric>
std::vector<Match> match_everywhere(const Features& first, const Features& second, float ratio) {
  const std::vector<std::vector<cv::DMatch>> expected = opencv_matches(first, second);
  std::vector<Match> matches(expected.size());
  for_each_executor([&](std::string_view name, const auto& exec) {
    const auto queries = upload<typename Metric::Element>(exec, first.descriptors);
    const auto candidates = upload<typename Metric::Element>(exec, second.descriptors);
    ig::Buffer<Match, 1> found{exec, {matches.size()}};
    const double milliseconds = milliseconds_of(
        exec, [&] { match<Metric>(exec, queries.view(), candidates.view(), ratio, found.view()); });
    ig::copy(exec, found.view(), ig::View{matches.data(), found.extents()});
    exec.sync();

    std::size_t agreed = 0;
    for (std::size_t i = 0; i < matches.size(); ++i) agreed += agrees(matches[i], expected[i]) ? 1 : 0;
    std::cout << std::left << std::setw(8) << name << std::right << std::setw(10) << std::fixed
              << std::setprecision(3) << milliseconds << " ms  " << agreed << " of " << matches.size()
              << " as cv::BFMatcher has them\n";
    if (agreed != matches.size()) throw std::runtime_error("the matchers disagree; nothing was written");
  });
  return matches;
}

/// Returns a PNG of the matches that pass the ratio test.
template <class Metric>
std::string match_pictures(std::string_view title, Detector detector, const cv::Mat& first,
                           const cv::Mat& second, float ratio) {
  const Features queries = detect(first, detector), candidates = detect(second, detector);
  std::cout << title << ": " << queries.points.size() << " and " << candidates.points.size() << " features\n";

  std::vector<cv::DMatch> pairs;
  int query = 0;
  for (const Match& found : match_everywhere<Metric>(queries, candidates, ratio)) {
    if (found.distinct) pairs.emplace_back(query, found.nearest.index, found.nearest.distance);
    ++query;
  }
  std::cout << pairs.size() << " pass the ratio test\n\n";
  return encode_png(draw(first, queries, second, candidates, pairs));
}

void run(const Options& options) {
  const cv::Mat first = read_grey(options.first);
  const cv::Mat second = options.second.empty() ? turned_copy(first) : read_grey(options.second);
  const std::filesystem::path out = options.out;
  write_files(
      out,
      {{"sift.png", match_pictures<L2>("SIFT, L2", Detector::sift, first, second, options.ratio)},
       {"orb.png", match_pictures<Hamming>("ORB, Hamming", Detector::orb, first, second, options.ratio)}});
  std::cout << "Wrote " << (out / "sift.png").string() << " and " << (out / "orb.png").string() << '\n';
}

}  // namespace
}  // namespace examples::match

int main(int argc, char** argv) {
  return examples::exit_status_of("isogrid-match",
                                  [&] { examples::match::run(examples::match::parse_options(argc, argv)); });
}
