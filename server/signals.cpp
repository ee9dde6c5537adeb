#include "signals.hpp"

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

namespace baize {
namespace {

// Docker kills a container ten seconds after SIGTERM.
constexpr auto kStopTime = std::chrono::seconds(8);

}  // namespace

struct Signals::Mailbox {
  std::mutex mutex;
  std::condition_variable filled;
  // The latest that was not taken, or 0.
  int signal = 0;
};

Signals::Signals() : mailbox_(std::make_shared<Mailbox>()) {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::thread([signals, mailbox = mailbox_] {
    for (int signal = SIGHUP; signal == SIGHUP;) {
      sigwait(&signals, &signal);
      const std::lock_guard lock(mailbox->mutex);
      mailbox->signal = signal;
      mailbox->filled.notify_one();
    }
    std::this_thread::sleep_for(kStopTime);
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

int Signals::wait() {
  std::unique_lock lock(mailbox_->mutex);
  mailbox_->filled.wait(lock, [this] { return mailbox_->signal != 0; });
  return std::exchange(mailbox_->signal, 0);
}

}  // namespace baize
