#include <spdlog/spdlog.h>

#include <csignal>
#include <exception>
#include <iostream>

#include "baize/wire/text.hpp"
#include "logging.hpp"
#include "net/server.hpp"
#include "options.hpp"
#include "store/memory_store.hpp"

namespace baize {
namespace {

// Blocks the signals in this thread and all that it starts, so that `sigwait` alone sees them.
sigset_t hold_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

void serve(const Options& options) {
  const sigset_t signals = hold_signals();
  start_logging(options.log_level);
  if (options.store != "memory")
    throw net::StartError("there is no store \"" + options.store + "\"; use --store memory");
  store::MemoryStore store;
  {
    const net::Server server(options.server, store);
    spdlog::info("listening on {} (store: {})", wire::to_string(server.address()),
                 wire::printable(options.store));
    int signal = 0;
    sigwait(&signals, &signal);
    spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
  }
  spdlog::info("stopped");
}

}  // namespace
}  // namespace baize

int main(int argc, char** argv) {
  try {
    const auto options = baize::read_options(argc, argv);
    if (const int* status = std::get_if<int>(&options)) return *status;
    baize::serve(std::get<baize::Options>(options));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "baize-server: " << baize::wire::printable(error.what()) << '\n';
    return 1;
  }
}
