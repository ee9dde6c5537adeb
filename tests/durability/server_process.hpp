#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace baize::durability {

// A baize-server process with its store in `folder`, unless the options name another. It takes a
// free port at first, and keeps it.
class ServerProcess {
 public:
  ServerProcess(const std::filesystem::path& folder, std::vector<std::string> options);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  void launch();
  // Throws, with the log, if it ends instead.
  void wait_until_listening();
  void start() {
    launch();
    wait_until_listening();
  }
  void send(int signal) const;
  // Sends the signal, and waits. Throws, with the log, if the server ends in any other way.
  void end(int signal);

  const std::string& address() const { return address_; }
  const std::filesystem::path& store() const { return store_; }

 private:
  std::filesystem::path store_;
  std::filesystem::path log_;
  std::vector<std::string> options_;
  std::string address_ = "127.0.0.1:0";
  pid_t process_ = 0;
};

}  // namespace baize::durability
