#pragma once

#include <stdexcept>

namespace baize::client::detail {

// Holds a flag for a scope that runs handlers, and that they must not enter again.
class Exclusive {
 public:
  explicit Exclusive(bool& busy) : busy_(busy) {
    if (busy) throw std::logic_error("a Baize handler must not poll or wait: use send, not call");
    busy = true;
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;
  ~Exclusive() { busy_ = false; }

 private:
  bool& busy_;
};

}  // namespace baize::client::detail
