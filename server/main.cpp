#include <spdlog/spdlog.h>

#include <csignal>
#include <exception>
#include <iostream>

#include "baize/token/secret.hpp"
#include "baize/wire/text.hpp"
#include "logging.hpp"
#include "net/server.hpp"
#include "options.hpp"
#include "store/open.hpp"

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

std::string load_secret(const std::string& file) {
  if (file.empty()) return {};
  const std::string name = wire::printable(file);
  if (token::create_secret(file)) spdlog::info("made a new secret in {}", name);
  std::string secret = token::read_secret(file);
  spdlog::info("clients need a token; get one with: baize token --secret-file {} --role dealer",
               name);
  return secret;
}

void serve(Options options) {
  const sigset_t signals = hold_signals();
  start_logging(options.log_level);
  options.server.secret = load_secret(options.secret_file);
  {
    const auto store = store::open_store(options.store);
    const net::Server server(options.server, *store);
    spdlog::info("listening on {} (store: {})", wire::to_string(server.address()),
                 wire::printable(options.store));
    int signal = 0;
    sigwait(&signals, &signal);
    spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
  }
  spdlog::info("stopped");
}

void run(const Options& options) {
  // A limit on file size then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  if (options.backup) {
    store::back_up(options.store, *options.backup);
    std::cout << wire::printable("backed up " + options.store + " to " + *options.backup) << '\n';
  } else {
    serve(options);
  }
}

}  // namespace
}  // namespace baize

int main(int argc, char** argv) {
  try {
    const auto options = baize::read_options(argc, argv);
    if (const int* status = std::get_if<int>(&options)) return *status;
    baize::run(std::get<baize::Options>(options));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "baize-server: " << baize::wire::printable(error.what()) << '\n';
    return 1;
  }
}
