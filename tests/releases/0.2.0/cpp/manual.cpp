#include <chrono>
#include <iostream>
#include <thread>

#include "baize/client/client.hpp"

namespace bc = baize::client;

int main(int argc, char** argv) {
  bc::Client client(argc > 1 ? argv[1] : "127.0.0.1:7340", {.retry_first_connection = false});

  const bc::Result created =
      client.call(bc::create_table("lobby", {bc::zone("banker", bc::rect(0, 0, 10, 5))}));
  if (!created.accepted() && created.refusal().code() != baize::v1::CODE_TABLE_EXISTS) {
    std::cerr << bc::describe(created.refusal()) << '\n';
    return 1;
  }

  const auto table = client.watch(
      "lobby", {.on_update = [](const bc::Mirror&, const baize::v1::Update& update) {
        for (const auto& burial : update.covered()) {
          std::cout << "chip " << burial.by() << " buries chip " << burial.id() << '\n';
        }
      }});

  for (int frame = 0; frame < 30; ++frame) {
    if (frame % 10 == 0) {
      client.send(bc::place("lobby", {.x = 2, .y = 2, .radius = 1, .value = 50, .owner = "ann"}),
                  [](const bc::Result& bet) {
                    if (!bet.accepted()) std::cerr << bc::describe(bet.refusal()) << '\n';
                  });
    }
    client.poll();
    for (const baize::v1::Chip& chip : table->chips()) {
      std::cout << "draw chip " << chip.id() << " at " << chip.x() << ", " << chip.y() << '\n';
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  client.run_until([&] { return client.unfinished() == 0; });
  return 0;
}
