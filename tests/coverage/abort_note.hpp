#pragma once

#include <unistd.h>

#include <csignal>
#include <string>

namespace baize::tests {

// While it lives, `text` is printed if the program aborts, as it does when the engine breaks an
// invariant. Notes must end in the reverse of the order they began, on one thread.
class AbortNote {
 public:
  explicit AbortNote(const std::string& text)
      : text_(text), outer_(innermost_), outer_handler_(std::signal(SIGABRT, print_all)) {
    innermost_ = this;
  }
  AbortNote(const AbortNote&) = delete;
  AbortNote& operator=(const AbortNote&) = delete;
  ~AbortNote() {
    innermost_ = outer_;
    std::signal(SIGABRT, outer_handler_);
  }

 private:
  static void print_all(int /*signal*/) {
    for (const AbortNote* note = innermost_; note != nullptr; note = note->outer_) {
      if (write(STDERR_FILENO, note->text_.data(), note->text_.size()) < 0) return;
    }
  }

  static inline const AbortNote* innermost_ = nullptr;

  const std::string& text_;
  const AbortNote* outer_;
  void (*outer_handler_)(int);
};

}  // namespace baize::tests
