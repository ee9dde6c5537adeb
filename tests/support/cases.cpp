#include "support/cases.hpp"

#include <fstream>
#include <stdexcept>

namespace baize::tests {

std::vector<nlohmann::json> read_cases(const std::string& file_name) {
  const std::string path = BAIZE_CASES_DIRECTORY "/" + file_name;
  std::ifstream file(path);
  std::vector<nlohmann::json> cases;
  for (std::string line; std::getline(file, line);) {
    try {
      cases.push_back(nlohmann::json::parse(line));
    } catch (const nlohmann::json::exception& error) {
      throw std::runtime_error(path + ":" + std::to_string(cases.size() + 1) + ": " + error.what());
    }
  }
  if (cases.empty()) throw std::runtime_error(path + " is missing or empty");
  return cases;
}

}  // namespace baize::tests
