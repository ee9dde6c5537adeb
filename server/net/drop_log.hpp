#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string_view>

#include "service/runtime.hpp"

namespace baize::net {

// Logs why connections are dropped. Anyone can cause that at will, so past a few lines it only
// counts them. Any thread may call it.
class DropLog {
 public:
  explicit DropLog(service::Runtime& runtime) : strand_(runtime.make_strand()) {}
  DropLog(const DropLog&) = delete;
  DropLog& operator=(const DropLog&) = delete;
  ~DropLog() { end_period(); }

  void add(std::string_view client, std::string_view reason);

 private:
  void end_period();

  std::shared_ptr<service::Strand> strand_;
  std::mutex mutex_;
  std::size_t in_period_ = 0;
};

}  // namespace baize::net
