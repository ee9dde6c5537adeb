#pragma once

#include <functional>

#include "baize/client/mirror.hpp"
#include "baize/v1/baize.pb.h"

namespace baize::client {

// Any of these may be left empty. Each runs after the mirror has taken the change.
struct WatchHandlers {
  // The mirror was replaced: draw it anew. This comes first, and can come again at any time. New
  // settings always come this way.
  std::function<void(const Mirror&)> on_snapshot{};
  std::function<void(const Mirror&, const v1::Update&)> on_update{};
  // The mirror holds the latest state. Comes again after each reconnect and later snapshot.
  std::function<void(const Mirror&)> on_caught_up{};
  // The watch was refused, the table was deleted or the client closed. Nothing follows. A lost
  // connection does not end a watch, and `unwatch` ends it without this call.
  std::function<void(const v1::Refusal& reason)> on_ended{};
};

struct WatchOptions {
  // Keeps covered chips in the mirror too, at a cost that grows with the depth of the pile.
  bool include_covered = false;
};

enum class ConnectionState {
  kConnecting,
  kConnected,
  // The connection failed or was lost, and another attempt follows after a pause.
  kWaiting,
  // Every request and watch has ended, and later ones end at once. This is for good, unless the
  // cause was a token: see `set_token`.
  kClosed,
};

// `reason` is empty unless the state is kWaiting or kClosed.
using ConnectionHandler = std::function<void(ConnectionState state, const v1::Refusal& reason)>;

}  // namespace baize::client
