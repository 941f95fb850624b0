#include <algorithm>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "workloads/everyday/workload.hpp"

namespace bench::everyday {
namespace {

cv::Mat mat_of(Memory& memory, const Images& images) {
  constexpr int depths[] = {CV_8U, CV_16U, CV_32F, 0, CV_64F};
  return {images.height, images.width, CV_MAKETYPE(depths[images.channel_bytes / 2], images.channels),
          memory.on(Device::cpu)};
}

/// OpenCV runs some calls on one core. Those get a band of rows on each, and its filters look beyond a band.
void in_bands(int rows, const std::function<void(const cv::Range&)>& work) {
  cv::parallel_for_({0, rows}, work, cv::getNumThreads());
}

/// The median does not look beyond a band, so the two rows at each seam are done again.
void median(const cv::Mat& from, const cv::Mat& to) {
  in_bands(from.rows, [&](const cv::Range& band) {
    cv::medianBlur(from.rowRange(band), to.rowRange(band), 3);
    thread_local cv::Mat seam;
    for (const int row : {band.start, band.end - 1}) {
      if (row == 0 || row == from.rows - 1) continue;
      cv::medianBlur(from.rowRange(row - 1, row + 2), seam, 3);
      seam.row(1).copyTo(to.row(row));
    }
  });
}

void statistics(const cv::Mat& from, const cv::Mat& to) {
  cv::Scalar sums, squares;
  std::mutex lock;
  in_bands(from.rows, [&](const cv::Range& band) {
    cv::Scalar mean, deviation;
    cv::meanStdDev(from.rowRange(band), mean, deviation);
    const std::scoped_lock locked{lock};
    sums += mean * band.size();
    squares += (mean.mul(mean) + deviation.mul(deviation)) * band.size();
  });
  for (int c = 0; c < from.channels(); ++c) {
    const double mean = sums[c] / from.rows;
    reinterpret_cast<double*>(to.data)[c] = mean;
    reinterpret_cast<double*>(to.data)[from.channels() + c] = squares[c] / from.rows - mean * mean;
  }
}

std::function<void()> work_of(const Job& job) {
  const cv::Mat from = mat_of(job.input(), job.from), to = mat_of(job.output(), job.to);
  const auto resize = [=](int method) { return [=] { cv::resize(from, to, to.size(), 0, 0, method); }; };
  const auto banded = [=](auto call) -> std::function<void()> {
    return [=] {
      in_bands(to.rows, [&](const cv::Range& band) { call(from.rowRange(band), to.rowRange(band)); });
    };
  };
  const auto gaussian = [=](int side, double sigma) -> std::function<void()> {
    const auto blur = [=](const cv::Mat& a, const cv::Mat& b) {
      cv::GaussianBlur(a, b, {side, side}, sigma);
    };
    return from.depth() == CV_32F ? banded(blur) : [=] { blur(from, to); };
  };
  const auto box = [=](int side) {
    return banded([=](const cv::Mat& a, const cv::Mat& b) { cv::blur(a, b, {side, side}); });
  };
  const auto dilate = [=](int side) {
    return banded([square = cv::getStructuringElement(cv::MORPH_RECT, {side, side})](
                      const cv::Mat& a, const cv::Mat& b) { cv::dilate(a, b, square); });
  };
  const auto convert = [=](int code) { return [=] { cv::cvtColor(from, to, code); }; };
  const cv::Matx33f matrix{job.matrix().data()};
  constexpr int backwards = int{cv::INTER_LINEAR} | cv::WARP_INVERSE_MAP;
  switch (job.call) {
    case Call::shrink_linear:
    case Call::shrink_cubic:
    case Call::resize_area: return resize(cv::INTER_AREA);
    case Call::resize_linear: return resize(cv::INTER_LINEAR);
    case Call::resize_cubic: return resize(cv::INTER_CUBIC);
    case Call::gaussian5: return gaussian(5, sigma5);
    case Call::gaussian15: return gaussian(15, sigma15);
    case Call::box7: return box(7);
    case Call::box15: return box(15);
    case Call::box31: return box(31);
    case Call::median3: return [=] { median(from, to); };
    case Call::dilate7: return dilate(7);
    case Call::dilate31: return dilate(31);
    case Call::pyr_down: return [=] { cv::pyrDown(from, to); };
    case Call::affine:
      return [=] { cv::warpAffine(from, to, matrix.get_minor<2, 3>(0, 0), to.size(), backwards); };
    case Call::perspective: return [=] { cv::warpPerspective(from, to, matrix, to.size(), backwards); };
    case Call::remap:
      return [=, map = cv::Mat(to.size(), CV_32FC2, job.positions().data())] {
        cv::remap(from, to, map, cv::noArray(), cv::INTER_LINEAR);
      };
    case Call::turn:
      return [=] {
        in_bands(to.rows, [&](const cv::Range& band) {
          cv::rotate(from.colRange(band), to.rowRange(band), cv::ROTATE_90_CLOCKWISE);
        });
      };
    case Call::flip: return banded([](const cv::Mat& a, const cv::Mat& b) { cv::flip(a, b, 1); });
    case Call::gray: return convert(from.channels() == 3 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGBA2GRAY);
    case Call::lookup: return [=] { cv::LUT(from, table(), to); };
    case Call::from_nv12: return convert(cv::COLOR_YUV2RGB_NV12);
    case Call::to_nv12: return convert(cv::COLOR_RGB2YUV_I420);
    case Call::mean_variance: break;
  }
  return [=] { statistics(from, to); };
}

Trial trial_of(const Job& job) {
  // Its warps round positions to 1/32 of a pixel, and its filters their weights to 8 bits.
  const bool warps = job.call >= Call::affine && job.call <= Call::remap;
  return job.checked_as_opencv(warps ? 12 : 2, work_of(job));
}

const bool opencv_added = [] {
  for (const Variant& variant : variants()) add_cases(variant, Device::cpu, "opencv", trial_of);
  return true;
}();

}  // namespace
}  // namespace bench::everyday
