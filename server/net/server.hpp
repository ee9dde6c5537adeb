#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#include "baize/wire/address.hpp"
#include "store/store.hpp"
#include "table/limits.hpp"

namespace baize::net {

struct ServerOptions {
  // Port 0 picks a free one.
  wire::Address listen{"127.0.0.1", 0};
  std::size_t threads = 2;
  Limits limits;
  // Tokens are signed with it. With none, every client is a dealer, so only loopback is allowed.
  std::string secret;
};

// Its message is one line that says what to do.
class StartError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A whole server on threads of its own, from construction to destruction.
class Server {
 public:
  // Listens before it returns. Throws StartError or store::Failure. The store must outlive it.
  Server(const ServerOptions& options, store::Store& store);
  // Answers what was accepted, says goodbye to clients, and takes a few seconds at most.
  ~Server();

  wire::Address address() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace baize::net
