#include "cpu/stages/bordered.hpp"

namespace isogrid::detail {

namespace {

/// Copies values that lie `direction` values apart: 1, 0 or -1.
void copy_run(const std::byte* from, Index direction, Index bytes, Index count, std::byte* to) {
  if (direction == 1) {
    std::memcpy(to, from, count * bytes);
  } else if (direction == 0 && count > 16) {
    std::memcpy(to, from, bytes);
    for (Index done = 1; done < count; done *= 2)
      std::memcpy(to + done * bytes, to, min(done, count - done) * bytes);
  } else {
    with_size(bytes, [=](auto size) {
      for (Index i = 0; i < count; ++i) std::memcpy(to + i * size, from + i * direction * size, size);
    });
  }
}

}  // namespace

Bordered::Bordered(StagePtr image, Maker make, const CpuBorder& border)
    : Stage{image->format},
      image_{std::move(image)},
      make_{std::move(make)},
      mode_{border.mode},
      constant_{border.constant},
      inside_(format.planes()),
      given_(format.planes()) {
  overruns = image_->overruns;
  constant_.resize(format.planes() * format.step());
}

void Bordered::start(Index item) {
  item_ = item;
  twins_count_ = 0;
  follow(*image_, item);
}

void Bordered::read(Index row, Index col, int count, Room room) {
  if (mode_ && rows > 0) row = fold(row, rows, *mode_);
  if (row < 0 || row >= rows || cols == 0) {
    read_blank(count, room);
    return;
  }
  if (col >= 0 && col + count <= cols) {
    image_->read(row, col, count, room);
    return;
  }
  const auto begin = static_cast<int>(clamp(-col, 0, count)),
             end = static_cast<int>(clamp(cols - col, begin, count));
  if (begin < end) {
    for (int plane = 0; plane < format.planes(); ++plane)
      given_[plane] = inside_[plane] = room[plane] + begin * format.step();
    image_->read(row, col + begin, end - begin, given_.data());
    copy_planes(format, given_.data(), inside_.data(), end - begin);
  }
  if (mode_ && find_twins({col, begin, end}, count)) {
    const Index step = format.step();
    for (int plane = 0; plane < format.planes(); ++plane) {
      pick_values(room[plane], twins_.data(), begin, step, room[plane]);
      pick_values(room[plane], twins_.data() + begin, count - end, step, room[plane] + end * step);
    }
  } else if (mode_) {
    if (begin > 0) fill_mirrored(row, {col, 0, begin}, {col, begin, end}, room, spares_[0]);
    if (end < count) fill_mirrored(row, {col, end, count}, {col, begin, end}, room, spares_[1]);
  } else {
    fill_constant(room, 0, begin);
    fill_constant(room, end, count);
  }
}

void Bordered::read_blank(int count, Room room) {
  if (count > blank_count_) {
    fill_constant(blank_.room(count), 0, count);
    blank_count_ = count;
  }
  std::copy_n(blank_.planes(), format.planes(), room);
}

void Bordered::fill_constant(Planes planes, int from, int to) const {
  const Index step = format.step();
  for (int plane = 0; plane < format.planes() && from < to; ++plane)
    copy_run(&constant_[plane * step], 0, step, to - from, planes[plane] + from * step);
}

/// Whether the margins are narrow, as those of windows are, and repeat only values of the strip.
bool Bordered::find_twins(const Part& inside, int count) {
  constexpr int widest_margins = 32;
  const int outside = count - (inside.end - inside.begin);
  if (outside > widest_margins) return false;
  if (inside.col != twins_col_ || count != twins_count_) {
    twins_col_ = inside.col;
    twins_count_ = count;
    twins_.clear();
    for (int k = 0; k < outside; ++k) {
      const int place = k < inside.begin ? k : inside.end + k - inside.begin;
      const Index twin = fold(inside.col + place, cols, mode_.value_or(Border::replicate)) - inside.col;
      if (twin >= inside.begin && twin < inside.end) twins_.push_back(static_cast<int>(twin));
    }
  }
  return std::ssize(twins_) == outside;
}

void Bordered::fill_mirrored(Index row, const Part& outside, const Part& inside, Planes planes,
                             StagePtr& spare) {
  const Border mode = mode_.value_or(Border::replicate);
  const Index step = format.step();
  const auto twin = [&](int i) { return fold(outside.col + i, cols, mode); };
  for (int begin = outside.begin, length = 0; begin < outside.end; begin += length) {
    // The longest run of pixels whose twins are neighbors, or one and the same.
    const Index first = twin(begin), next = twin(begin + 1) - first,
                direction = std::abs(next) > 1 ? 0 : next;
    Index most = direction > 0 ? cols - first : first + 1;
    if (direction == 0) most = mode == Border::replicate || cols == 1 ? outside.end : 1;
    length = static_cast<int>(min(most, Index{outside.end - begin}));

    const Index last = first + (length - 1) * direction, left = min(first, last), right = max(first, last);
    const bool in_strip = left >= inside.col + inside.begin && right < inside.col + inside.end;
    if (!in_strip) {
      if (!spare) spare = make_();
      spare->open(item_);
      mirrored_.read(*spare, row, left, static_cast<int>(right - left + 1));
    }
    const Planes from = in_strip ? planes : mirrored_.planes();
    const Index place = first - (in_strip ? inside.col : left);
    for (int plane = 0; plane < format.planes(); ++plane)
      copy_run(from[plane] + place * step, direction, step, length, planes[plane] + begin * step);
  }
}

}  // namespace isogrid::detail
