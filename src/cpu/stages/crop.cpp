// Stages that show a box of an image with its border.
#include "cpu/stages/bilinear.hpp"
#include "cpu/stages/bordered.hpp"
#include "isogrid/steps/geometry/letterbox.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/sources/frames.hpp"

namespace isogrid::detail {

namespace {

class CropStage : public Stage {
 public:
  /// Opens the input's item, and gives the box on it.
  using Chooser = std::function<Rect(Stage& input, Index item)>;

  CropStage(std::unique_ptr<Bordered> input, Chooser choose)
      : Stage{input->format}, input_{std::move(input)}, choose_{std::move(choose)} {
    overruns = input_->overruns;
  }

  CropStage(const StageSite& site, const CpuBorder& border, Chooser choose)
      : CropStage{std::make_unique<Bordered>(site.before(), site.either(), border), std::move(choose)} {}

  void read(Index row, Index col, int count, Room room) override {
    if (absent_)
      input_->read_blank(count, room);
    else
      input_->read(top_ + row, left_ + col, count, room);
  }

  std::optional<MemoryRows> in_memory() const override {
    std::optional<MemoryRows> memory = is_inside() ? input_->in_memory() : std::nullopt;
    if (memory) memory->first += top_ * memory->pitch + left_ * format.step();
    return memory;
  }

  std::optional<YuvWindow> in_yuv() const override {
    const std::optional<YuvWindow> whole = is_inside() ? input_->in_yuv() : std::nullopt;
    if (!whole) return std::nullopt;
    return YuvWindow{whole->frame, whole->top + top_, whole->left + left_};
  }

 private:
  void start(Index item) override {
    const Rect box = choose_(*input_, item);
    absent_ = box.width <= 0 || box.height <= 0;
    top_ = box.y;
    left_ = box.x;
    rows = absent_ ? 1 : Index{box.height};
    cols = absent_ ? 1 : Index{box.width};
  }

  bool is_inside() const {
    return !absent_ && top_ >= 0 && left_ >= 0 && top_ + rows <= input_->rows && left_ + cols <= input_->cols;
  }

  std::unique_ptr<Bordered> input_;
  Chooser choose_;
  Index top_ = 0, left_ = 0;
  bool absent_ = false;
};

Recipe crop_by(CpuBorder border, CropStage::Chooser choose) {
  return recipe_for<CropStage>(std::move(border), std::move(choose));
}

/// A bilinear resize with the fill around it.
StagePtr make_letterbox(const StageSite& site, const LetterboxFit& fit, const CpuBorder& fill) {
  // The resize finds each item's place, when the crop has it turn to that item.
  const auto place = std::make_shared<LetterboxFit::Fit>();
  StageSite unrounded = site;
  unrounded.leeway = {};
  const auto resized = [unrounded, &fit, place] {
    return make_bilinear(unrounded, [&fit, place](Index, Size frame) {
      *place = fit.of(frame.height, frame.width);
      return place->target.size;
    });
  };
  return std::make_unique<CropStage>(
      std::make_unique<Bordered>(resized, fill), [&fit, place](Stage& input, Index item) {
        input.open(item);
        return Rect{.x = -place->x, .y = -place->y, .width = fit.size().width, .height = fit.size().height};
      });
}

}  // namespace

Recipe crop_stage(PerItem<Cutout> cutout, CpuBorder border) {
  return crop_by(std::move(border), [cutout](Stage& input, Index item) {
    const Cutout own = cutout(item);
    input.open(own.input_item);
    return own.box;
  });
}

Recipe pad_stage(const Margins& margins, CpuBorder border) {
  return crop_by(std::move(border), [&margins](Stage& input, Index item) {
    input.open(item);
    return Rect{.x = -margins.left,
                .y = -margins.top,
                .width = saturate_cast<int>(margins.left + input.cols + margins.right),
                .height = saturate_cast<int>(margins.top + input.rows + margins.bottom)};
  });
}

Recipe canvas_stage(const Canvas& canvas, CpuBorder border) {
  return crop_by(std::move(border), [canvas](Stage& input, Index item) {
    input.open(item);
    return canvas.box_on(input.rows, input.cols);
  });
}

Recipe framing_stage(CpuBorder zero) {
  return crop_by(std::move(zero), [](Stage& input, Index item) {
    input.open(item);
    return Rect{.width = saturate_cast<int>(input.cols), .height = saturate_cast<int>(input.rows)};
  });
}

Recipe letterbox_stage(const LetterboxFit& fit, CpuBorder fill) {
  return recipe_from(
      [&fit, fill = std::move(fill)](const StageSite& site) { return make_letterbox(site, fit, fill); });
}

}  // namespace isogrid::detail
