#include "durability/server_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include "store/scratch.hpp"

namespace baize::durability {

ServerProcess::ServerProcess(const std::filesystem::path& folder, std::vector<std::string> options)
    : store_(folder / "baize.db"), log_(folder / "log"), options_(std::move(options)) {}

ServerProcess::~ServerProcess() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void ServerProcess::launch() {
  std::vector<std::string> words{
      BAIZE_SERVER_PROGRAM, "--store", store_, "--listen", address_, "--http", "off"};
  words.insert(words.end(), options_.begin(), options_.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // Without the developer's own settings for Baize.
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("BAIZE_")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  store::write_file(log_, "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log_.c_str(), O_WRONLY, 0);
  // A copy of a client's socket would keep its connection open.
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error =
      posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
}

void ServerProcess::wait_until_listening() {
  constexpr std::string_view kMark = "listening on ";
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (process_ != 0 && std::chrono::steady_clock::now() < deadline) {
    const std::string log = store::read_file(log_);
    if (const std::size_t mark = log.find(kMark); mark != std::string::npos && log.back() == '\n') {
      const std::size_t start = mark + kMark.size();
      address_ = log.substr(start, log.find_first_of(" ,\n", start) - start);
      return;
    }
    if (waitpid(process_, nullptr, WNOHANG) != 0) process_ = 0;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  throw std::runtime_error("the server did not start:\n" + store::read_file(log_));
}

void ServerProcess::send(int signal) const {
  if (process_ == 0) throw std::logic_error("the server is not running");
  kill(process_, signal);
}

void ServerProcess::end(int signal) {
  send(signal);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  if (signal == SIGKILL ? WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL : status == 0) return;
  throw std::runtime_error("the server ended badly:\n" + store::read_file(log_));
}

}  // namespace baize::durability
