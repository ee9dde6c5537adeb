#pragma once

#include <string>

#include "simulation/stage.hpp"
#include "support/test_server.hpp"

namespace baize::tests {

// Reads all that is on record under a table's name, and holds it against the auditor's models. This
// is for when nothing is under way any more.
void check_records(Stage& stage, TestClient& dealer, const std::string& table);

}  // namespace baize::tests
