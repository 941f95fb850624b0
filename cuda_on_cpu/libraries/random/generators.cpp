// cuRAND's host API. Its numbers come from many subsequences, in the orders that a GPU's threads give them.

#include <algorithm>
#include <array>
#include <variant>

#include "curand_kernel.h"
#include "libraries/library_work.hpp"

using namespace isogrid::cc::libraries;

namespace {

/// 4,096 subsequences take turns, each for one draw.
class XorwowStreams {
 public:
  XorwowStreams(unsigned long long seed, unsigned long long offset) : next_(offset % count) {
    for (std::size_t i = 0; i < count; ++i)
      curand_init(seed, i, offset / count + (i < next_ ? 1 : 0), &states_[i]);
  }

  /// `draw(state)` gives an array of one result or two.
  template <class T>
  void fill(std::span<T> to, unsigned /*words*/, auto draw) {
    for (auto place = to.begin(); place != to.end();)
      place = std::ranges::copy(draw(&states_[next_++ % count]), place).out;
  }

 private:
  static constexpr std::size_t count = 4096;

  std::array<curandStateXORWOW, count> states_{};
  std::size_t next_;
};

/// 65,536 subsequences take turns, each for a group of four results. One moves on only when its group is used
/// up.
class PhiloxStreams {
 public:
  static constexpr unsigned long long group = 4;

  PhiloxStreams(unsigned long long seed, unsigned long long offset) : seed_(seed), position_(offset) {
    for (std::size_t i = 0; i < count; ++i)
      drawn_[i] = group * (offset / group / count + (i < offset / group % count ? 1 : 0));
  }

  /// Each result counts for so many numbers of 32 bits.
  template <class T>
  void fill(std::span<T> to, unsigned words, auto draw) {
    for (auto place = to.begin(); place != to.end();) {
      const std::size_t subsequence = position_ / group % count;
      curandStatePhilox4_32_10 state{};
      curand_init(seed_, subsequence, drawn_[subsequence], &state);
      std::array<T, group> results{};
      for (auto next = results.begin(); next != results.end();)
        next = std::ranges::copy(draw(&state), next).out;
      do *place++ = results[position_++ % group];
      while (place != to.end() && position_ % group != 0);
      if (position_ % group == 0) drawn_[subsequence] += group * words;
    }
  }

 private:
  static constexpr std::size_t count = 65536;

  unsigned long long seed_, position_;
  std::array<unsigned long long, count> drawn_{};
};

using Streams = std::variant<XorwowStreams, PhiloxStreams>;

}  // namespace

struct curandGenerator_st {
  void start_at(unsigned long long new_offset) {
    offset = position = new_offset;
    streams = nullptr;
  }

  /// As in cuRAND, a new seed or ordering does not go back to the offset, and Philox then moves on by its
  /// groups.
  void start_anew() {
    start_at(is_philox ? offset + position / PhiloxStreams::group - offset / PhiloxStreams::group : position);
  }

  void make_streams() {
    if (streams) return;
    streams = is_philox ? std::make_shared<Streams>(std::in_place_type<PhiloxStreams>, seed, offset)
                        : std::make_shared<Streams>(std::in_place_type<XorwowStreams>, seed, offset);
  }

  bool is_philox;
  bool is_on_host;
  cudaStream_t stream = nullptr;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0, offset = 0;
  unsigned long long position = 0;     ///< It counts Philox's results, and XORWOW's draws.
  std::shared_ptr<Streams> streams{};  ///< Work shares them, and advances them when it runs.
};

namespace {

template <class T>
curandStatus_t generate(const char* name, curandGenerator_t generator, T* to, std::size_t count, auto draw,
                        unsigned words = sizeof(T) / 4) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  constexpr std::size_t of_a_draw = std::tuple_size_v<decltype(draw(std::declval<curandState*>()))>;
  if (count % of_a_draw != 0 && !generator->is_philox) {
    explain(name, "XORWOW makes normal numbers in pairs, so their count must be even");
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  }
  if (count == 0) return CURAND_STATUS_SUCCESS;
  generator->make_streams();
  const auto fill = [=, streams = generator->streams](const Operands& operands) {
    const Rows memory = run_of_bytes(to, count * sizeof(T));
    operands.write({&memory, 1});
    std::visit([&](auto& own) { own.fill(std::span{to, count}, words, draw); }, *streams);
  };
  generator->position += generator->is_philox ? count : count / of_a_draw;
  if (!generator->is_on_host)
    return submit(name, generator->stream, fill) == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                                : CURAND_STATUS_LAUNCH_FAILURE;
  use_on_host(to, count * sizeof(T), true);
  fill({});
  return CURAND_STATUS_SUCCESS;
}

template <class T>
curandStatus_t generate_normal(const char* name, curandGenerator_t generator, T* to, std::size_t count,
                               T mean, T deviation, bool exponentiates) {
  return generate(name, generator, to, count, [=](auto* state) {
    const auto shaped = [&](T x) {
      return exponentiates ? std::exp(mean + deviation * x) : mean + deviation * x;
    };
    const auto both = [&](auto pair) { return std::array{shaped(pair.x), shaped(pair.y)}; };
    if constexpr (std::is_same_v<T, float>)
      return both(curand_normal2(state));
    else
      return both(curand_normal2_double(state));
  });
}

curandStatus_t create(const char* name, curandGenerator_t* generator, curandRngType_t type, bool is_on_host) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  if (!is_philox && type != CURAND_RNG_PSEUDO_XORWOW && type != CURAND_RNG_PSEUDO_DEFAULT) {
    explain(name, "isogrid-cc does not support this generator; use XORWOW or Philox");
    return CURAND_STATUS_TYPE_ERROR;
  }
  *generator = new curandGenerator_st{is_philox, is_on_host};
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t change(curandGenerator_t generator, auto how) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  how();
  return CURAND_STATUS_SUCCESS;
}

/// For what only quasirandom generators take.
curandStatus_t wrong_type(curandGenerator_t generator) {
  return generator == nullptr ? CURAND_STATUS_NOT_INITIALIZED : CURAND_STATUS_TYPE_ERROR;
}

}  // namespace

curandStatus_t curandGetVersion(int* version) {
  if (version == nullptr) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int* value) {
  constexpr std::array parts{CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  if (value == nullptr || property >= parts.size()) return CURAND_STATUS_OUT_OF_RANGE;
  *value = parts[property];
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create("curandCreateGenerator", generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create("curandCreateGeneratorHost", generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return change(generator, [&] { delete generator; });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return change(generator, [&] { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return change(generator, [&] {
    if (std::exchange(generator->seed, seed) != seed) generator->start_anew();
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return change(generator, [&] { generator->start_at(offset); });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED)
    explain("curandSetGeneratorOrdering", "isogrid-cc does not support the seeded ordering");
  if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC ||
      ordering == CURAND_ORDERING_PSEUDO_SEEDED)
    return CURAND_STATUS_OUT_OF_RANGE;
  return change(generator, [&] {
    if (std::exchange(generator->ordering, ordering) != ordering) generator->start_anew();
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned) {
  return wrong_type(generator);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long*, size_t) {
  return wrong_type(generator);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return change(generator, [&] {
    generator->start_anew();
    generator->make_streams();
  });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t count) {
  return generate("curandGenerate", generator, to, count,
                  [](auto* state) { return std::array{curand(state)}; });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* to, size_t count) {
  return generate("curandGenerateUniform", generator, to, count,
                  [](auto* state) { return std::array{curand_uniform(state)}; });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* to, size_t count) {
  return generate("curandGenerateUniformDouble", generator, to, count,
                  [](auto* state) { return std::array{isogrid::cc::random::uniform_of_two_draws(state)}; });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* to, size_t count, float mean,
                                    float deviation) {
  return generate_normal("curandGenerateNormal", generator, to, count, mean, deviation, false);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* to, size_t count, double mean,
                                          double deviation) {
  return generate_normal("curandGenerateNormalDouble", generator, to, count, mean, deviation, false);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* to, size_t count, float mean,
                                       float deviation) {
  return generate_normal("curandGenerateLogNormal", generator, to, count, mean, deviation, true);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* to, size_t count,
                                             double mean, double deviation) {
  return generate_normal("curandGenerateLogNormalDouble", generator, to, count, mean, deviation, true);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* to, size_t count, double lambda) {
  // A draw takes many numbers, and no two groups of Philox may share any.
  constexpr unsigned most_words = 1024;
  if (!(lambda > 0)) return CURAND_STATUS_OUT_OF_RANGE;
  return generate(
      "curandGeneratePoisson", generator, to, count,
      [=](auto* state) { return std::array{curand_poisson(state, lambda)}; }, most_words);
}
