// NVRTC's calls. Programs share nothing, so threads may compile side by side.

#include <algorithm>
#include <array>
#include <optional>

#include "libraries/nvrtc/compilation.hpp"
#include "runtime/module_images.hpp"

using namespace isogrid::cc::nvrtc;

struct _nvrtcProgram {
  std::string log() const { return (compilation ? compilation->log : "") + '\0'; }
  std::string cubin() const { return compilation ? compilation->library : ""; }
  std::string ptx() const {
    return (cubin().empty() ? "" : isogrid::cc::runtime::image_as_text(cubin())) + '\0';
  }

  Sources sources;
  std::optional<Compilation> compilation{};
};

namespace {

constexpr std::array architectures{75, 80, 86, 87, 88, 89, 90};

using Output = std::string (_nvrtcProgram::*)() const;

nvrtcResult tell_size(nvrtcProgram program, Output output, size_t* bytes) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (bytes == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *bytes = (program->*output)().size();
  return NVRTC_SUCCESS;
}

nvrtcResult tell(nvrtcProgram program, Output output, char* place) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (place == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy((program->*output)(), place);
  return NVRTC_SUCCESS;
}

bool are_given(const char* const* strings, int count) {
  return count == 0 ||
         (count > 0 && strings != nullptr && std::count(strings, strings + count, nullptr) == 0);
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  constexpr std::array names{"NVRTC_SUCCESS",
                             "NVRTC_ERROR_OUT_OF_MEMORY",
                             "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                             "NVRTC_ERROR_INVALID_INPUT",
                             "NVRTC_ERROR_INVALID_PROGRAM",
                             "NVRTC_ERROR_INVALID_OPTION",
                             "NVRTC_ERROR_COMPILATION",
                             "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                             "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                             "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                             "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                             "NVRTC_ERROR_INTERNAL_ERROR",
                             "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
                             "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED",
                             "NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
                             "NVRTC_ERROR_PCH_CREATE",
                             "NVRTC_ERROR_CANCELLED",
                             "NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED"};
  return result < names.size() ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (major == nullptr || minor == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *major = 13;
  *minor = 0;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (count == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *count = architectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* numbers) {
  if (numbers == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(architectures, numbers);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || !are_given(headers, header_count) || !are_given(header_names, header_count))
    return NVRTC_ERROR_INVALID_INPUT;
  *program = new _nvrtcProgram{{name != nullptr && *name != '\0' ? name : "default_program", source, {}, {}}};
  for (int i = 0; i < header_count; ++i) (*program)->sources.headers.emplace(header_names[i], headers[i]);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (program->compilation) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->sources.expressions.emplace_back(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char* const* options) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!are_given(options, option_count)) return NVRTC_ERROR_INVALID_INPUT;
  return program->compilation.emplace(compile(program->sources, {options, static_cast<size_t>(option_count)}))
      .result;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes) {
  return tell_size(program, &_nvrtcProgram::log, bytes);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return tell(program, &_nvrtcProgram::log, log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes) {
  return tell_size(program, &_nvrtcProgram::ptx, bytes);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* image) {
  return tell(program, &_nvrtcProgram::ptx, image);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* bytes) {
  return tell_size(program, &_nvrtcProgram::cubin, bytes);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image) {
  return tell(program, &_nvrtcProgram::cubin, image);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr || name == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->compilation) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const std::vector<std::string>& expressions = program->sources.expressions;
  const size_t index = std::ranges::find(expressions, expression) - expressions.begin();
  if (index >= program->compilation->lowered_names.size()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = program->compilation->lowered_names[index].c_str();
  return NVRTC_SUCCESS;
}
