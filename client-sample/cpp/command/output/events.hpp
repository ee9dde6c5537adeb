#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "baize/v1/watch.pb.h"
#include "command/output/listing.hpp"
#include "command/output/records.hpp"

namespace baize::command {

// Prints a watch, one line for each change. Every call flushes its lines.
class EventPrinter {
 public:
  explicit EventPrinter(const Output& output) : output_(output) {}

  // `chips` are the visible ones, bottom first.
  void snapshot(const v1::Cursor& cursor, const v1::Summary& summary,
                const std::vector<const v1::Chip*>& chips);
  void update(const v1::Update& update);
  void caught_up(std::uint64_t sequence);

 private:
  void print_chips(std::string_view event, const Repeated<v1::Chip>& chips);
  void print_ids(std::string_view event, const google::protobuf::RepeatedField<std::uint64_t>& ids);
  void print_zone_changes(const v1::Update& update);
  void print(std::string_view event, const Record& details = {});

  Output output_;
  ZoneNames zones_;
  std::uint64_t sequence_ = 0;
  bool started_ = false;
};

}  // namespace baize::command
