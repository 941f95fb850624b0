#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>
#include <utility>

#include "core/text.hpp"
#include "refusal.hpp"

namespace isogrid::cc {
namespace {

using detail::text;

volatile std::sig_atomic_t deferred_signal = 0;

/// Prints the command, if that is asked for, and gives it in the form that `exec` takes.
std::vector<char*> announce(const Words& command) {
  const bool prints = Process::verbose || Process::dry;
  std::vector<char*> arguments;
  for (const std::string& word : command) {
    if (prints) std::cerr << (arguments.empty() ? "#$ " : " ") << word;
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  if (prints) std::cerr << '\n';
  arguments.push_back(nullptr);
  return arguments;
}

Refusal cannot_run(const std::string& program, int error) {
  return usage_error(text("cannot run '", program, "': ", std::strerror(error)));
}

/// Returns the tool's status. A signal that came to this program alone is passed on.
int wait_for(pid_t tool) {
  int status = 0;
  do {
    if (deferred_signal != 0) kill(tool, deferred_signal);
  } while (waitpid(tool, &status, 0) < 0 && errno == EINTR);
  return status;
}

/// A signal that the caller has us ignore, as `nohup` does, stays ignored.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

}  // namespace

Process::Process(const Words& command, Path log, const Path& output)
    : name_(command.at(0)), log_(std::move(log)) {
  const std::vector<char*> arguments = announce(command);
  if (dry) return;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!log_.empty())
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log_.c_str(), O_WRONLY | O_CREAT, 0600);
  if (!output.empty())
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw cannot_run(name_, error);
}

Process::~Process() {
  if (id_ != 0) wait_for(id_);
}

bool Process::succeeds() {
  if (dry) return true;
  const int status = wait_for(std::exchange(id_, 0));
  if (deferred_signal != 0) throw Refusal{""};
  if (WIFSIGNALED(status)) throw usage_error(text(name_, " was ended by: ", strsignal(WTERMSIG(status))));
  return status == 0;
}

std::string Process::messages() const { return dry || log_.empty() ? "" : read_file(log_); }

void Process::finish() {
  if (succeeds()) return;
  std::cerr << messages();
  throw Refusal{""};
}

std::string output_of(const Words& command) {
  Scratch scratch{false};
  const Path output = scratch.file("txt");
  Process{command, scratch.file("log"), output}.finish();
  return read_file(output);
}

void run_to_make(const Path& output, const Words& command) {
  const RemoveOnFailure guard{output};
  run(command);
}

void replace_this_process(const Words& command) {
  const std::vector<char*> arguments = announce(command);
  if (Process::dry) return;
  end_if_interrupted();
  execv(arguments[0], arguments.data());
  throw cannot_run(command[0], errno);
}

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE})
    handle(signal, [](int caught) { deferred_signal = caught; });
  // A write past the limit on file sizes then fails like one to a full disk.
  handle(SIGXFSZ, [](int) {});
}

void end_if_interrupted() {
  if (deferred_signal == 0) return;
  std::signal(deferred_signal, SIG_DFL);
  std::raise(deferred_signal);
}

}  // namespace isogrid::cc
