#include "cpu/simd/layout.hpp"
#include "cpu/stages/sink.hpp"
#include "isogrid/steps/sinks/consume.hpp"
#include "isogrid/steps/sinks/fork.hpp"

namespace isogrid::detail {

namespace {

class MemorySink : public SinkStage {
 public:
  MemorySink(const StageSite& last, const WriteMode& mode, PerItem<void, MemoryRows*> find, bool packed)
      : MemorySink{last.stage(packed ? Layout::packed : Layout::planar), last.set, mode, find} {}

  void start(Index item) override { find_(item, planes_.data()); }

  void put(Index row, Index col, int count) override {
    const Format& format = input->format;
    const Index bytes = count * step_;
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
      given_[plane] = targets_[plane] = planes_[plane].first + row * planes_[plane].pitch + col * step_;
      // The processor does not foresee a walk down short pieces of rows.
      if (mode_.walks_down && !mode_.streams && count < input->cols && row + 2 < input->rows)
        prefetch_bytes(targets_[plane] + 2 * planes_[plane].pitch, bytes);
    }
    if (mode_.in_place && planes_.size() > 1) {
      // One plane may take the place of another, which has yet to be read.
      copy_planes(format, strip_.fill(*input, row, col, count), targets_.data(), count);
    } else if (mode_.streams) {
      if (processor_habits().streams_from_loops && input->stream(row, col, count, targets_.data())) return;
      const Planes values = strip_.read(*input, row, col, count);
      for (std::size_t plane = 0; plane < planes_.size(); ++plane)
        simd_.stream(values[plane], targets_[plane], bytes);
    } else if (input->overruns) {
      copy_planes(format, strip_.read(*input, row, col, count), targets_.data(), count);
    } else {
      input->read(row, col, count, given_.data());
      copy_planes(format, given_.data(), targets_.data(), count);
    }
  }

 protected:
  MemorySink(StagePtr last, InstructionSet set, const WriteMode& mode, PerItem<void, MemoryRows*> find)
      : SinkStage{std::move(last)}, simd_{layout_routines(set)}, mode_{mode}, find_{find} {}

 private:
  const LayoutRoutines& simd_;
  WriteMode mode_;
  PerItem<void, MemoryRows*> find_;
  Index step_ = input->format.step();
  std::vector<MemoryRows> planes_ = std::vector<MemoryRows>(input->format.planes());
  std::vector<std::byte*> targets_ = std::vector<std::byte*>(planes_.size()), given_ = targets_;
  Strip strip_{input->format};
};

class StoringSink : public MemorySink {
 public:
  StoringSink(const StageSite& last, const WriteMode& mode)
      : MemorySink{in_layout(last.computed(Layout::packed), Layout::packed, last.set),
                   last.set,
                   mode,
                   {last.node().stored,
                    [](const StoredImages& images, Index item, MemoryRows* planes) {
                      planes[0] = {images.start_of(item), images.pitch};
                    }}},
        images_{last.node().stored} {}

  void start(Index item) override {
    item_ = item;
    MemorySink::start(item);
  }

  void put(Index row, Index col, int count) override {
    if (row == 0 && col == 0) images_.note_size(item_, input->rows, input->cols);
    MemorySink::put(row, col, count);
  }

 private:
  const StoredImages& images_;
  Index item_ = 0;
};

class LoopSink : public SinkStage {
 public:
  LoopSink(const StageSite& last, const WriteMode&, const void* parameters, Loop loop)
      : SinkStage{last.stage(Layout::planar)}, parameters_{parameters}, loop_{loop}, set_{last.set} {}

  void start(Index item) override { item_ = item; }

  void put(Index row, Index col, int count) override {
    loop_(set_, {parameters_, item_, row, col, count, strip_.read(*input, row, col, count), nullptr});
  }

 private:
  const void* parameters_;
  Loop loop_;
  InstructionSet set_;
  Index item_ = 0;
  Strip strip_{input->format};
};

/// The start of a branch: the strip that its fork has just read.
class BranchStage : public Stage {
 public:
  explicit BranchStage(const StageSite& site) : Stage{site.format()}, fork_{*site.fork} {
    rows = site.node().shape.rows();
    cols = site.node().shape.cols();
  }

  void read(Index, Index, int, Room room) override { std::copy_n(fork_.planes(), format.planes(), room); }

 private:
  void start(Index) override {}

  const Strip& fork_;
};

class ForkSink : public SinkStage {
 public:
  ForkSink(const StageSite& last, const WriteMode& mode, const CpuProgram& first, const CpuProgram& second)
      : SinkStage{last.stage(Layout::planar)}, in_place_{mode.in_place} {
    for (const CpuProgram* branch : {&first, &second})
      branches_.push_back(
          branch->sink->make({&branch->nodes, branch->nodes.size() - 1, last.set, &strip_}, mode));
  }

  void start(Index item) override {
    for (const auto& branch : branches_) {
      branch->input->open(item);
      branch->start(item);
    }
  }

  void put(Index row, Index col, int count) override {
    if (in_place_)
      strip_.fill(*input, row, col, count);
    else
      strip_.read(*input, row, col, count);
    for (const auto& branch : branches_) branch->put(row, col, count);
  }

 private:
  bool in_place_;
  Strip strip_{input->format};
  std::vector<std::unique_ptr<SinkStage>> branches_;
};

}  // namespace

CpuSink memory_sink(PerItem<void, MemoryRows*> find, bool packed) {
  return sink_recipe<MemorySink>(false, find, packed);
}

CpuSink storing_sink() { return sink_recipe<StoringSink>(false); }

CpuSink loop_sink(const void* parameters, Loop loop) {
  return sink_recipe<LoopSink>(false, parameters, loop);
}

Nodes branch_from(const Nodes& trunk) {
  Node start{
      {{.name = "fork", .footprint = Footprint::source}, trunk.back().declared.gives}, 0, trunk.back().shape};
  start.stage = recipe_for<BranchStage>();
  return {start};
}

CpuSink fork_sink(CpuProgram first, CpuProgram second) {
  const bool pairs_rows = first.sink->pairs_rows || second.sink->pairs_rows;
  return sink_recipe<ForkSink>(pairs_rows, std::move(first), std::move(second));
}

}  // namespace isogrid::detail
