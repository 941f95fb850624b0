// The emulator runs a Pipeline's kernels as the host's C++ compiler builds them.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <vector>

#include "core/text.hpp"
#include "isogrid/core/error.hpp"
#include "jit/compiler.hpp"
#include "jit/disk_cache.hpp"

namespace isogrid::detail {

namespace fs = std::filesystem;

namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "isogrid-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw DeviceError{text("Pipeline: cannot make ", name, ": ", std::strerror(errno))};
    path = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path write(const fs::path& name, std::string_view content) const {
    fs::create_directories((path / name).parent_path());
    std::ofstream{path / name} << content;
    return path / name;
  }

  fs::path path;
};

/// Gives all that the command prints.
std::string run(std::vector<std::string> command, const TemporaryFolder& folder) {
  const fs::path log = folder.path / "log";
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0)
    throw DeviceError{text("Pipeline: the emulator's kernels need a C++ compiler, but '", command[0],
                           "' does not start (", std::strerror(failure),
                           "); name one in ISOGRID_CXX, or use Cpu")};
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0)
    throw DeviceError{text("Pipeline: ", command[0], " failed:\n", content_of(log).substr(0, 4000))};
  return content_of(log);
}

}  // namespace

Compiler host_compiler() {
  const char* const named = std::getenv("ISOGRID_CXX");
  const std::vector<std::string> command{named != nullptr ? named : "c++",
                                         "-std=c++20",
                                         "-O0",
                                         "-g1",
                                         "-w",
                                         "-shared",
                                         "-fPIC",
                                         "-ffp-contract=off",
                                         "-fvisibility-inlines-hidden",
                                         "-Wl,-Bsymbolic"};
  return {text(listed(command), '\n', run({command[0], "-v"}, TemporaryFolder{})),
          [command](const std::string& source) {
            const TemporaryFolder folder;
            for (const EmbeddedHeader& header : embedded_headers()) folder.write(header.name, header.text);
            const fs::path library = folder.path / "kernel.so";
            std::vector<std::string> whole = command;
            whole.insert(whole.end(), {"-I", folder.path, folder.write("kernel.cpp", source), "-o", library});
            run(whole, folder);
            return content_of(library);
          }};
}

}  // namespace isogrid::detail
