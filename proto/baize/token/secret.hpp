#pragma once

// The file that holds the secret with which tokens are signed. Each function throws
// std::runtime_error, with one line that says what to do.

#include <filesystem>
#include <string>

namespace baize::token {

// The file's one line, without a BOM or white space around it.
std::string read_secret(const std::filesystem::path& file);

// Writes a random secret that only this user can read, unless the file exists. Says whether it did.
bool create_secret(const std::filesystem::path& file);

}  // namespace baize::token
