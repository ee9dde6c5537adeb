#pragma once

#include "command/connection.hpp"
#include "command/output/listing.hpp"
#include "command/syntax.hpp"

namespace baize::command {

// What a command works with.
struct Context {
  Connection& server;
  Output output;
};

// tables.cpp
Command create_command();
Command set_command();
Command tables_command();
Command delete_command();

// chips.cpp
Command place_command();
Command throw_command();
Command move_command();
Command remove_command();

// import.cpp
Command import_command();

// zones.cpp
Command zone_command();

// rounds.cpp
Command open_command();
Command seal_command();
Command announce_command();
Command allow_command();

// history.cpp
Command rounds_command();
Command bets_command();

// queries.cpp
Command show_command();
Command totals_command();
Command chips_command();
Command hit_command();

// token.cpp
Command token_command();

// watching.cpp
Command watch_command();
Command render_command();

}  // namespace baize::command
