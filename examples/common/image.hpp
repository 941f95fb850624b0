#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace examples {

/// Above the 200 megapixels of the largest phone cameras.
constexpr int max_image_megapixels = 250;
constexpr int max_image_file_mebibytes = 1024;

/// Packed rows of 8-bit pixels: grey, or red, green and blue.
struct Image {
  Image(int cols, int rows, int channel_count, std::uint8_t fill = 0)
      : width(cols),
        height(rows),
        channels(channel_count),
        bytes(static_cast<std::size_t>(width) * height * channels, fill) {}

  std::uint8_t* pixel(int row, int col) {
    return &bytes[(static_cast<std::size_t>(row) * width + col) * channels];
  }

  int width, height, channels;
  std::vector<std::uint8_t> bytes;
};

/// Reads any PNG or JPEG as `channels` (1 or 3) of 8 bits, upright as a viewer shows it. Alpha is dropped.
/// Throws a one-line error that names the file if it is missing, cut off, no image, or over a limit.
Image read_image(const std::filesystem::path& path, int channels = 3);

/// The contents of a PNG file.
std::string encode_png(const Image& image);

}  // namespace examples
