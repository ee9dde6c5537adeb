#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "simulation/process.hpp"
#include "simulation/stage.hpp"

namespace baize::tests {

// One connection: a Session, and the bytes on their way in both directions. It treats the session
// as the real transports do, so a lost wake-up leaves it stuck.
class Link {
 public:
  Link(Stage& stage, std::shared_ptr<Process> process);
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  // Does one thing at the server's end. Gives false if there is nothing to do.
  bool step();
  Milliseconds next_tick() const { return process_->is_running() ? next_tick_ : kNever; }
  bool is_paused() const { return process_->state() == Process::State::kPaused; }

  void write(std::string_view bytes) { to_server_ += bytes; }
  // Does the same with whole frames, and has the auditor check the refusals of their commands.
  void write_audited(std::string_view frames, const std::string& player);
  // Loses what the server has not read yet.
  void discard_input() { to_server_.clear(); }
  // Some of what has arrived, cut anywhere.
  std::string read() { return cut(to_client_); }
  // The process has ended, or it has closed the connection and all was read.
  bool is_over() const;

 private:
  void dismiss();
  bool upload();
  bool download();
  void audit(const std::string& output);
  std::string cut(std::string& bytes);

  Stage& stage_;
  std::shared_ptr<Process> process_;
  // How much the network holds for a client that does not read.
  const std::size_t window_;
  // If this is false, the client's watches reach the server as plain ones.
  const bool passes_packs_;
  bool has_output_ = false;
  bool was_dismissed_ = false;
  // Null until the process accepts the connection, which a paused one does not.
  std::unique_ptr<service::Session> session_;
  Milliseconds next_tick_ = 0;
  std::string to_server_;
  std::string to_client_;
  // The start of a frame that the auditor has yet to see.
  std::string unaudited_;
  // The latest try under each request id.
  std::map<std::uint64_t, Auditor::Try> tries_;
};

}  // namespace baize::tests
