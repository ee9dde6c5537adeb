// Drops one chip, as a player.

#include <iostream>

#include "baize/client/client.hpp"

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: game HOST:PORT TOKEN TABLE\n";
    return 2;
  }
  baize::client::Options options;
  options.token = argv[2];
  options.retry_first_connection = false;
  baize::client::Client client(argv[1], options);

  const baize::client::Result bet =
      client.call(baize::client::place(argv[3], {.x = 7, .y = 2, .radius = 1, .value = 50}));
  if (!bet.accepted()) std::cerr << baize::client::describe(bet.refusal()) << '\n';
  return bet.accepted() ? 0 : 1;
}
