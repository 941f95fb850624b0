// The stages of point operations, most of which run a loop that is compiled for their chain.
#include <numeric>

#include "cpu/simd/point.hpp"
#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

namespace {

/// The input of the loop that ends at this site.
StagePtr input_of(StageSite site, const PointLoop& loop) {
  while (!site.before().node().ends_loop) --site.step;
  return site.before().stage(loop.by_channel && !loop.blends ? site.either() : Layout::planar,
                             {.blends = loop.blends});
}

class PointStage : public Stage {
 public:
  PointStage(const StageSite& site, const PointLoop& loop)
      : Stage{site.format()}, loop_{loop}, set_{site.set}, input_{input_of(site, loop)} {
    format.packed = loop.by_channel && input_->format.packed;
  }

  void read(Index row, Index col, int count, Room room) override {
    LoopCall call = call_for(row, col, count, room);
    for (int left = calls(); left > 0; --left, next_plane(call)) loop_.loop(set_, call);
  }

  bool stream(Index row, Index col, int count, Planes to) override {
    if (loop_.streaming_loop == nullptr) return false;
    LoopCall call = call_for(row, col, count, to);
    for (int left = calls(); left > 0; --left, next_plane(call))
      if (!loop_.streaming_loop(set_, call)) return false;
    return true;
  }

 private:
  void start(Index item) override {
    item_ = item;
    follow(*input_, item);
  }

  int calls() const { return loop_.by_channel ? format.planes() : 1; }

  static void next_plane(LoopCall& call) {
    ++call.input;
    ++call.output;
    if (call.lower != nullptr) ++call.lower;
  }

  LoopCall call_for(Index row, Index col, int count, Planes output) {
    const int values = count * format.channels_in_plane();
    if (!loop_.blends)
      return {loop_.parameters.get(), item_, row, col, values, strip_.read(*input_, row, col, count), output};
    const RowPair pair = static_cast<BlendingStage&>(*input_).rows_to_blend(row, col, count);
    return {loop_.parameters.get(), item_, row, col, values, pair.upper, output, pair.lower, pair.weight};
  }

  friend class TableStage;

  const PointLoop& loop_;
  InstructionSet set_;
  Index item_ = 0;
  StagePtr input_;
  Strip strip_{input_->format};
};

/// Runs a loop once for every byte, and then looks its results up.
class TableStage : public PointStage {
 public:
  TableStage(const StageSite& site, const PointLoop& loop) : PointStage{site, loop} {
    constexpr int entries = 256;
    std::uint8_t all[entries];
    std::iota(all, all + entries, 0);
    const std::vector<std::byte*> input(input_->format.planes(), reinterpret_cast<std::byte*>(all));
    LoopCall call{loop.parameters.get(), 0, 0, 0, entries, input.data(), tables_.room(entries)};
    for (int left = calls(); left > 0; --left, next_plane(call)) loop.loop(set_, call);

    const int bytes = format.channel_bytes();
    for (int plane = 0; plane < format.planes(); ++plane)
      for (int byte = 0; byte < min(bytes, 4); ++byte)
        for (int i = 0; i < entries; ++i)
          byte_planes_[plane].planes[byte][i] =
              value_at<std::uint8_t>(tables_.planes()[plane], i * bytes + byte);
  }

  void read(Index row, Index col, int count, Room room) override {
    const Planes input = strip_.read(*input_, row, col, count);
    const int last = input_->format.planes() - 1;
    const int values = count * format.channels_in_plane(), bytes = format.channel_bytes();
    for (int plane = 0; plane < format.planes(); ++plane) {
      const std::byte* const indexes = input[min(plane, last)];
      const int done = point_routines(set_).look_up(byte_planes_[plane], bytes, indexes, values, room[plane]);
      pick_values(tables_.planes()[plane], reinterpret_cast<const std::uint8_t*>(indexes) + done,
                  values - done, bytes, room[plane] + done * bytes);
    }
  }

 private:
  Strip tables_{format};
  std::vector<BytePlanes> byte_planes_ = std::vector<BytePlanes>(format.planes());
};

class GrayStage : public Stage {
 public:
  explicit GrayStage(const StageSite& site)
      : Stage{site.format()}, simd_{point_routines(site.set)}, input_{site.before().stage(Layout::packed)} {}

  void read(Index row, Index col, int count, Room room) override {
    simd_.gray(input_->format.pixel(), strip_.read(*input_, row, col, count)[0], count, room[0]);
  }

 private:
  void start(Index item) override { follow(*input_, item); }

  const PointRoutines& simd_;
  StagePtr input_;
  Strip strip_{input_->format};
};

/// It has no room of its own, and points to that of its inputs.
class JoinStage : public Stage {
 public:
  explicit JoinStage(const StageSite& site) : Stage{{{.channels = 0}}} {
    add(site.before());
    for (const Nodes& other : site.node().inputs) add({&other, other.size() - 1, site.set});
  }

  void read(Index row, Index col, int count, Room room) override {
    for (Input& input : inputs_)
      room = std::copy_n(input.strip.read(*input.stage, row, col, count), input.stage->format.planes(), room);
  }

 private:
  struct Input {
    StagePtr stage;
    Strip strip{stage->format};
  };

  void add(const StageSite& site) {
    inputs_.push_back({site.stage(Layout::planar)});
    format.type.channels += inputs_.back().stage->format.planes();
  }

  void start(Index item) override {
    for (const Input& input : inputs_) follow(*input.stage, item);
  }

  std::vector<Input> inputs_;
};

}  // namespace

Recipe point_stage(PointLoop loop) {
  return recipe_from([loop = std::move(loop)](const StageSite& site) -> StagePtr {
    if (site.node().tabulated) return std::make_unique<TableStage>(site, loop);
    return std::make_unique<PointStage>(site, loop);
  });
}

Recipe gray_stage() { return recipe_for<GrayStage>(); }

Recipe join_stage() { return recipe_for<JoinStage>(); }

}  // namespace isogrid::detail
