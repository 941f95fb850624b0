#pragma once

#include <cstddef>
#include <opencv2/core/cuda.hpp>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "isogrid/isogrid.hpp"

#include "isogrid/interop/foreign.hpp"

namespace isogrid {

namespace detail {

/// By depth, from CV_8U to CV_16F.
inline constexpr NumberType opencv_numbers[] = {
    {NumberType::unsigned_integer, 8}, {NumberType::signed_integer, 8},  {NumberType::unsigned_integer, 16},
    {NumberType::signed_integer, 16},  {NumberType::signed_integer, 32}, {NumberType::floating, 32},
    {NumberType::floating, 64},        {NumberType::floating, 16}};
static_assert(std::size(opencv_numbers) == CV_DEPTH_MAX, "isogrid: this header is for OpenCV 4");

template <class T>
constexpr int opencv_depth() {
  int depth = 0;
  while (depth < CV_DEPTH_MAX && opencv_numbers[depth] != number_of<T>()) ++depth;
  return depth;
}

template <class T, int Rank>
int opencv_type(const View<T, Rank>& view, bool on_gpu) {
  static_assert(!std::is_const_v<T>,
                "isogrid: OpenCV has no read-only Mat; give it a view that is not const");
  static_assert(opencv_depth<T>() < CV_DEPTH_MAX && channels_of<T> <= CV_CN_MAX,
                "isogrid: OpenCV has no such element type");
  require_fits_mat(region_of(view), number_of<T>(), on_gpu);
  return CV_MAKETYPE(opencv_depth<T>(), channels_of<T>);
}

template <class T, int Rank>
View<T, Rank> view_of_mat(const Foreign& array, int type) {
  return View<T, Rank>{
      region_of_numbers(array, opencv_numbers[CV_MAT_DEPTH(type)], CV_MAT_CN(type), view_type<T, Rank>())};
}

}  // namespace detail

/// The pixels of a Mat, with no copy; `T` may be const. Its channels are those of an `ig::Vec`, or else one
/// more axis. Throws ValueError for another type, and ShapeError for other channels or axes.
template <class T, int Rank = 2>
View<T, Rank> as_view(const cv::Mat& mat) {
  const std::vector<Index> extents(mat.size.p, mat.size.p + mat.dims),
      strides(mat.step.p, mat.step.p + mat.dims);
  return detail::view_of_mat<T, Rank>({"cv::Mat", mat.data, Space::host, extents, strides, 1}, mat.type());
}

template <class T, int Rank = 2>
View<T, Rank> as_view(const cv::cuda::GpuMat& mat) {
  const Index extents[] = {mat.rows, mat.cols};
  const Index strides[] = {static_cast<Index>(mat.step), static_cast<Index>(mat.elemSize())};
  return detail::view_of_mat<T, Rank>({"cv::cuda::GpuMat", mat.data, Space::device, extents, strides, 1},
                                      mat.type());
}

/// A temporary such as `mat(rect)` is fine. One that takes its pixels with it throws ValueError.
template <class T, int Rank = 2>
View<T, Rank> as_view(const cv::Mat&& mat) {
  if (mat.u != nullptr && CV_XADD(&mat.u->refcount, 0) == 1 && mat.u->urefcount == 0)
    detail::throw_temporary_owner("cv::Mat");
  return as_view<T, Rank>(mat);
}

template <class T, int Rank = 2>
View<T, Rank> as_view(const cv::cuda::GpuMat&& mat) {
  if (mat.refcount != nullptr && CV_XADD(mat.refcount, 0) == 1)
    detail::throw_temporary_owner("cv::cuda::GpuMat");
  return as_view<T, Rank>(mat);
}

/// A Mat that borrows the view's memory. Throws SpaceError for device memory. A row becomes a column, as a
/// std::vector does in OpenCV.
template <class T, int Rank>
cv::Mat as_mat(View<T, Rank> view) {
  const int type = detail::opencv_type(view, false);
  int sizes[Rank];
  std::size_t steps[Rank];
  for (int axis = 0; axis < Rank; ++axis) {
    sizes[axis] = static_cast<int>(view.extent(axis));
    steps[axis] = static_cast<std::size_t>(view.stride(axis));
  }
  return {Rank, sizes, type, view.data(), steps};
}

/// A GpuMat that borrows the view's memory. Throws SpaceError for host memory.
template <class T>
cv::cuda::GpuMat as_gpu_mat(View<T, 2> view) {
  const int type = detail::opencv_type(view, true);
  return {static_cast<int>(view.extent(0)), static_cast<int>(view.extent(1)), type, view.data(),
          static_cast<std::size_t>(view.stride(0))};
}

}  // namespace isogrid
