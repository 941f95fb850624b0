#include <array>
#include <numeric>

#include "isogrid/interop/containers.hpp"
#include "isogrid/interop/dlpack.hpp"
#include "isogrid/interop/mdspan.hpp"
#include "isogrid/interop/opencv.hpp"
#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Bgr = Vec<std::uint8_t, 3>;

TEST(Containers, AreViewedWhereTheyLie) {
  std::vector<float> values{1, 2, 3};
  const std::array<int, 2> fixed{4, 5};
  const View<float, 1> of_vector = as_view(values);
  const View<const int, 1> of_array = as_view(fixed);
  EXPECT_EQ(&of_vector(2), &values[2]);
  EXPECT_EQ(of_array.size(), 2);
  const View<float, 1> of_span = as_view(std::span{values}.subspan(1), Space::pinned);
  EXPECT_EQ(of_span.data(), &values[1]);
  EXPECT_EQ(of_span.space(), Space::pinned);
  values.clear();
  EXPECT_TRUE(as_view(values).empty());
}

TEST(Mat, ARegionIsViewedInPlaceAndComesBack) {
  cv::Mat frame(6, 8, CV_8UC3, cv::Scalar{1, 2, 3});
  const View<Bgr, 2> part = as_view<Bgr>(frame(cv::Rect{1, 2, 4, 3}));
  EXPECT_EQ(part.extents(), (Extents{3, 4}));
  fill(Cpu{}, part, {7, 8, 9});
  EXPECT_EQ(cv::sum(frame), cv::Scalar(36 + 12 * 7, 72 + 12 * 8, 108 + 12 * 9));
  EXPECT_EQ((as_view<const std::uint8_t, 3>(frame)(4, 4, 2)), 9);

  const cv::Mat back = as_mat(part);
  EXPECT_EQ(back.type(), CV_8UC3);
  EXPECT_EQ(back.size(), cv::Size(4, 3));
  EXPECT_EQ(back.ptr(2, 3), frame.ptr(4, 4));
}

TEST(Mat, BlobsHalvesAndSingleRowsFit) {
  const cv::Mat blob(std::vector{2, 3, 4, 5}, CV_16F);
  const View<Half, 4> view = as_view<Half, 4>(blob);
  EXPECT_EQ(static_cast<const void*>(&view(1, 2, 3, 4)), blob.ptr(std::array{1, 2, 3, 4}.data()));
  EXPECT_EQ(as_mat(view).size, blob.size);
  EXPECT_EQ(as_mat(view).type(), CV_16F);
  EXPECT_EQ(as_mat(view[0][0][0]).size(), cv::Size(1, 5));
  const cv::Mat_<float> column(5, 1);
  EXPECT_EQ((as_view<Vec<float, 1>>(column).extents()), (Extents{5, 1}));
}

TEST(Mat, MismatchesNameBothSides) {
  const cv::Mat frame(6, 8, CV_8UC3), nothing;
  EXPECT_TRUE(refuses<ValueError>([&] { as_view<Vec<float, 3>>(frame); },
                                  {"cv::Mat is 6 x 8 x 3 of uint8", "View<Vec<float32, 3>, 2>"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { as_view<std::uint8_t>(frame); }, {"6 x 8 x 3", "needs 2 axes"}));
  EXPECT_TRUE(
      refuses<ShapeError>([&] { as_view<Vec<std::uint8_t, 4>>(frame); }, {"6 x 8 x 3", "4 channels"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { as_view<Bgr>(nothing); }, {"no axes"}));
  EXPECT_TRUE(refuses<ValueError>([&] { as_view<Bgr>(frame.clone()); }, {"temporary", "dangle"}));
  EXPECT_TRUE(
      refuses<ShapeError>([&] { as_mat(View<float, 2>{static_cast<void*>(frame.data), {2, 2}, Pitch{9}}); },
                          {"9 bytes", "multiple of the 4"}));
}

TEST(GpuMat, IsDeviceMemoryBothWays) {
  const Emulator exec;
  Buffer<Bgr, 2> image{exec, {6, 8}};
  const cv::cuda::GpuMat mat = as_gpu_mat(image.view());
  const View<Bgr, 2> part = as_view<Bgr>(mat(cv::Rect{1, 2, 4, 3}));
  EXPECT_EQ(detail::region_of(part), detail::region_of(image.view().slice({2, 1}, {3, 4})));
  EXPECT_TRUE(refuses<SpaceError>([&] { fill(Cpu{}, part, {}); }, {"device", "host"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { as_mat(part); }, {"device memory", "cv::Mat is in host"}));
  Buffer<Bgr, 2> on_host{Cpu{}, {6, 8}};
  EXPECT_TRUE(
      refuses<SpaceError>([&] { as_gpu_mat(on_host.view()); }, {"host memory", "GpuMat is in device"}));
}

class Tensor : public ::testing::Test {
 protected:
  Tensor() { std::iota(values.begin(), values.end(), 0.f); }

  template <class T, int Rank>
  View<T, Rank> viewed(std::vector<std::int64_t> shape, std::vector<std::int64_t> strides = {}) {
    tensor.ndim = static_cast<int>(shape.size());
    tensor.shape = shape.data();
    tensor.strides = strides.empty() ? nullptr : strides.data();
    return as_view<T, Rank>(cpu, tensor);
  }

  Cpu cpu;
  std::vector<float> values = std::vector<float>(100);
  DLTensor tensor{values.data(), {kDLCPU, 0}, 0, {kDLFloat, 32, 1}, nullptr, nullptr, 0};
};

TEST_F(Tensor, StridesOffsetsAndLanesAreFollowed) {
  EXPECT_EQ((viewed<float, 3>({2, 3, 4})(1, 2, 3)), 23);
  EXPECT_TRUE(
      same_bits(download(cpu, viewed<float, 3>({2, 2, 2}, {31, 7, 1})), {0, 1, 7, 8, 31, 32, 38, 39}));
  EXPECT_EQ((viewed<Vec<float, 3>, 2>({2, 2, 3}, {10, 3, 1})(1, 1)[2]), 15);
  // Axes that are never stepped along may have any stride.
  EXPECT_TRUE(same_bits(download(cpu, viewed<float, 3>({1, 2, 1}, {0, 5, -9})), {0, 5}));
  tensor.byte_offset = 8;
  tensor.dtype.lanes = 2;
  EXPECT_EQ((viewed<Vec<float, 2>, 2>({2, 2}, {4, 1})(1, 1)[1]), 13);
  tensor.data = nullptr;
  EXPECT_TRUE((viewed<float, 3>({0, 5}, {0, 0}).empty()));
}

TEST_F(Tensor, MismatchesNameBothSides) {
  EXPECT_TRUE(refuses<ValueError>([&] { viewed<int, 1>({4}); }, {"4 of float32", "View<int32, 1>"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 1>({2, 3}); }, {"2 x 3", "needs 1 axis"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 2>({2, 3}, {1, 2}); }, {"4, 8 bytes", "4 on axis 1"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 2>({2, 3}, {0, 1}); }, {"0, 4 bytes", "12 or more"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 2>({2, 3}, {-3, 1}); }, {"-12, 4 bytes"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<Vec<float, 3>, 1>({2, 3}, {3, 2}); }, {"4 on axis 1"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 2>({9, 3}, {Index{1} << 60, 1}); }, {"2^63"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 1>({-1}); }, {"an extent is -1"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 1>({}); }, {"no axes"}));
  tensor.data = nullptr;
  EXPECT_TRUE(refuses<ShapeError>([&] { viewed<float, 1>({4}); }, {"null pointer"}));
  tensor.device = {kDLCUDA, 1};
  EXPECT_TRUE(refuses<SpaceError>([&] { viewed<float, 1>({4}); }, {"GPU 1", "cpu executor works on host"}));
}

/// DLManagedTensorVersioned, which headers before DLPack 1.0 lack.
struct Versioned {
  struct {
    std::uint32_t major, minor;
  } version;
  void* manager_ctx;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  DLTensor dl_tensor;
};

TEST_F(Tensor, AVersionedOneMayBeReadOnly) {
  Versioned& managed = *to_dlpack<Versioned>(cpu, as_view(std::as_const(values)));
  EXPECT_EQ(managed.version.major, 1U);
  EXPECT_EQ(managed.flags, 1U);
  EXPECT_EQ((as_view<const float, 1>(cpu, managed)(3)), 3);
  EXPECT_TRUE(refuses<ValueError>([&] { as_view<float, 1>(cpu, managed); }, {"read-only", "const"}));
  managed.version.major = 2;
  EXPECT_TRUE(refuses<ValueError>([&] { as_view<const float, 1>(cpu, managed); }, {"DLPack 2", "DLPack 1"}));
  managed.deleter(&managed);

  auto* const writable = to_dlpack<Versioned>(cpu, Buffer<float, 1>{cpu, {4}});
  EXPECT_EQ((as_view<float, 1>(cpu, *writable).size()), 4);
  writable->deleter(writable);
}

ISOGRID_SUITE(Export);

TYPED_TEST(Export, ATensorBorrowsAViewOrOwnsABuffer) {
  const Executor& exec = this->exec();
  Buffer<Bgr, 2> image{exec, {6, 8}};
  const View<Bgr, 2> whole = image.view(), part = whole.slice({2, 1}, {3, 4});
  DLManagedTensor* const borrowed = to_dlpack(exec, part);
  EXPECT_EQ(detail::region_of(as_view<Bgr, 2>(exec, *borrowed)), detail::region_of(part));
  EXPECT_EQ((as_view<std::uint8_t, 3>(exec, *borrowed).extents()), (Extents{3, 4, 3}));
  borrowed->deleter(borrowed);

  DLManagedTensor* const owning = to_dlpack(exec, std::move(image));
  EXPECT_EQ(detail::region_of(as_view<Bgr, 2>(exec, *owning)), detail::region_of(whole));
  EXPECT_EQ(detail::space_of(exec, whole.data()), exec.space());
  owning->deleter(owning);
  EXPECT_EQ(detail::space_of(exec, whole.data()), Space::host);  // The library knows it no longer.
}

TEST(Exporting, PinnedAndManagedMemoryGoAsTheHostsAndComeBackForWhatTheyAre) {
  const Emulator exec;
  for (const Space space : {Space::pinned, Space::managed}) {
    DLManagedTensor* const tensor = to_dlpack(exec, Buffer<int, 1>{exec, {4}, space});
    EXPECT_EQ(tensor->dl_tensor.device.device_type, kDLCPU);
    EXPECT_EQ((as_view<int, 1>(exec, *tensor).space()), space);
    tensor->deleter(tensor);
  }
}

TEST(Exporting, ARefusedBufferIsKept) {
  Buffer<int, 1> data{Emulator{}, {4}};
  EXPECT_TRUE(
      refuses<SpaceError>([&] { return to_dlpack(Cpu{}, std::move(data)); }, {"to_dlpack", "device"}));
  EXPECT_EQ(data.size(), 4);
}

}  // namespace
}  // namespace isogrid::test
