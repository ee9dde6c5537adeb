#pragma once

#include <memory>

namespace baize {

// Takes SIGHUP, SIGINT and SIGTERM for the whole process, so make it before any other thread.
//
// Eight seconds after SIGINT or SIGTERM it ends the process, whatever that is doing: loading a huge
// table, or waiting for a disk or for the log's reader. All that was acknowledged is durable.
class Signals {
 public:
  Signals();

  // Gives the next signal's number.
  int wait();

 private:
  struct Mailbox;
  std::shared_ptr<Mailbox> mailbox_;
};

}  // namespace baize
