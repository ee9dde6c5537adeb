#pragma once

// The command's dealings with the operating system: signals, standard streams and files.

#include <string>
#include <string_view>

namespace baize::command {

// From here on, SIGINT and SIGTERM only set `stop_requested`. A process that has not ended a few
// seconds after one, because it is stuck in a write, is killed.
void catch_stop_signals();
bool stop_requested();

// Whether standard output is a pipe whose reader has gone.
bool output_abandoned();

// Writes one line for the user on standard error.
void tell(std::string_view message);

// A line on standard error that is rewritten in place and erased at the end. It shows only on a
// terminal.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { show(""); }

  void show(std::string_view text);

 private:
  bool shown_ = false;
};

// A file that is read, as a message names it.
std::string input_name(const std::string& path);

// The path "-" stands for standard input or output. Both throw Failure.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);

}  // namespace baize::command
