#include "common/image.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>

#include "common/files.hpp"

#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

namespace examples {
namespace {

using Bytes = std::span<const std::uint8_t>;
using Pixels = std::unique_ptr<std::uint8_t, void (*)(void*)>;

[[noreturn]] void refuse(const std::filesystem::path& path, const std::string& reason) {
  throw std::runtime_error("cannot read " + in_quotes(path) + ": " + reason);
}

std::vector<std::uint8_t> read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse(path, error.message());
  if (size == 0) refuse(path, "the file is empty");
  if (size > std::uintmax_t{max_image_file_mebibytes} << 20)
    refuse(path, "the file is over the limit of " + std::to_string(max_image_file_mebibytes) + " MiB");

  std::vector<std::uint8_t> bytes(size);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
    refuse(path, std::strerror(errno));
  return bytes;
}

/// Feeds stb and notes whether it asked for more than the file holds. Newer versions of stb fill the rest of
/// a cut-off JPEG with grey and report success.
struct Feed {
  Bytes rest;
  bool starved = false;

  Bytes take(std::size_t count) {
    starved |= rest.empty();
    const Bytes taken = rest.first(std::min(count, rest.size()));
    rest = rest.subspan(taken.size());
    return taken;
  }
};

constexpr stbi_io_callbacks from_feed{
    .read =
        [](void* feed, char* to, int count) {
          return static_cast<int>(std::ranges::copy(static_cast<Feed*>(feed)->take(count), to).out - to);
        },
    .skip = [](void* feed, int count) { static_cast<Feed*>(feed)->take(count); },
    .eof = [](void* feed) { return static_cast<int>(static_cast<Feed*>(feed)->rest.empty()); }};

/// Phones store the sensor's rows, and a tag from 1 to 8 that says how to turn them.
int exif_orientation(Bytes file) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new_from_data(file.data(), file.size()),
                                                            exif_data_unref);
  const ExifEntry* tag = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (!tag || tag->format != EXIF_FORMAT_SHORT || tag->size < 2) return 1;
  const int orientation = exif_get_short(tag->data, exif_data_get_byte_order(exif.get()));
  return orientation <= 8 ? orientation : 1;
}

Image upright(const std::uint8_t* stored, int width, int height, int channels, int orientation) {
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image image = transposed ? Image(height, width, channels) : Image(width, height, channels);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, stored += channels) {
      int row = from_bottom ? height - 1 - y : y, col = from_right ? width - 1 - x : x;
      if (transposed) std::swap(row, col);
      std::copy_n(stored, channels, image.pixel(row, col));
    }
  }
  return image;
}

}  // namespace

Image read_image(const std::filesystem::path& path, int channels) {
  const std::vector<std::uint8_t> file = read_file(path);
  const std::string over_limit = "over the limit of " + std::to_string(max_image_megapixels) + " megapixels";

  int width = 0, height = 0;
  if (stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr) != 0 &&
      std::int64_t{width} * height > max_image_megapixels * std::int64_t{1'000'000})
    refuse(path, std::to_string(width) + " x " + std::to_string(height) + " is " + over_limit);

  Feed feed{file};
  const Pixels pixels(stbi_load_from_callbacks(&from_feed, &feed, &width, &height, nullptr, channels),
                      stbi_image_free);
  const std::string fault = pixels || !stbi_failure_reason() ? "" : stbi_failure_reason();
  if (fault == "unknown image type") refuse(path, "it is not a PNG or JPEG image");
  if (fault == "too large") refuse(path, "the image is " + over_limit);
  if (feed.starved || fault == "outofdata") refuse(path, "the file is cut off before the end of its image");
  if (!pixels) refuse(path, "the image is damaged or of an unsupported kind (" + fault + ")");
  return upright(pixels.get(), width, height, channels, exif_orientation(file));
}

std::string encode_png(const Image& image) {
  std::string file;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &file, image.width, image.height, image.channels, image.bytes.data(),
                             0) == 0)
    throw std::bad_alloc();
  return file;
}

}  // namespace examples
