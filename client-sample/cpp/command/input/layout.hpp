#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "baize/v1/table.pb.h"

namespace baize::command {

// A layout file: the zones and settings of a table. docs/command-line.md has the format.
class Layout {
 public:
  // Checks keys and types, and leaves ranges to the server. Whatever the bytes, it reads them or
  // throws Failure, which names the place.
  explicit Layout(std::string_view bytes);

  const std::vector<v1::Zone>& zones() const { return zones_; }
  const v1::Settings& settings() const { return settings_; }

  // The place in the file of a field that a refusal names, such as "create_table.zones[2].name" or
  // "replace_settings.settings.max". Empty if the field did not come from the file.
  std::string place_of(std::string_view field) const;

 private:
  class Reader;

  struct Source {
    std::size_t offset = 0;
    std::string path;
  };

  std::string text_;
  std::vector<v1::Zone> zones_;
  v1::Settings settings_;
  std::map<std::string, Source, std::less<>> sources_;
};

}  // namespace baize::command
