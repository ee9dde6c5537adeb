#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "baize/v1/requests.pb.h"

namespace baize::command {

// A layout file: the zones and settings of a table. docs/command-line.md has the format.
class Layout {
 public:
  // Checks keys and types, and leaves ranges to the server. Whatever the bytes, it reads them or
  // throws Failure, which names the place.
  explicit Layout(std::string_view bytes);

  const v1::CreateTable& table() const { return table_; }

  // The place in the file of a field that a refusal names, such as "create_table.zones[2].name".
  // Empty if the field did not come from the file.
  std::string place_of(std::string_view field) const;

 private:
  class Reader;

  struct Source {
    std::size_t offset = 0;
    std::string path;
  };

  std::string text_;
  v1::CreateTable table_;
  std::map<std::string, Source, std::less<>> sources_;
};

}  // namespace baize::command
