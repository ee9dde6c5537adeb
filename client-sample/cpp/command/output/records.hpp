#pragma once

// The protocol's messages as the records that the commands print.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "baize/v1/table.pb.h"
#include "command/output/record.hpp"

namespace baize::command {

template <typename Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

// Chips and totals refer to zones by number, and people know them by name.
class ZoneNames {
 public:
  ZoneNames() = default;
  explicit ZoneNames(const Repeated<v1::Zone>& zones);

  void set(const v1::Zone& zone) { names_[zone.number()] = zone.name(); }
  void remove(std::uint32_t number) { names_.erase(number); }

  // Nothing for the number 0.
  Value name(std::uint32_t number) const;
  // Reads like "banker:inside tie:touch", by name. In JSON it is an object.
  Value contacts(const Repeated<v1::ZoneContact>& contacts) const;

 private:
  std::string name_of(std::uint32_t number) const;

  std::map<std::uint32_t, std::string> names_;
};

// Such as "exposed" and "inside".
std::string word_for(v1::State state);
std::string word_for(v1::Contact contact);

// Nothing for the time 0, by which the protocol means that there is none.
Value time_value(std::uint64_t milliseconds);

Record chip_record(const v1::Chip& chip, const ZoneNames& zones);
Record counts_record(const v1::Counts& counts);
Record round_record(const v1::Round& round);
Record settings_record(const v1::Settings& settings);
Record zone_record(const v1::Zone& zone);
Record zone_record(const v1::Zone& zone, const v1::ZoneTotal& total);
// These are records of their own because they stand after the fields above, in this order: scripts
// may count columns.
Record rules_record(const v1::Zone& zone);
Record rules_record(const v1::Settings& settings);
Record outcome_record(const v1::Round& round);
Record retention_record(const v1::Settings& settings);

Record owner_total_record(const v1::OwnerTotal& total);

// Such as "3 chips worth 150".
std::string describe_total(std::uint64_t count, std::uint64_t value);
// Such as "3 chips worth 150 (1 exposed, 0 partial, 2 covered)".
std::string describe_counts(const v1::Counts& counts);
// Such as "Round 3 is sealed" or "Round 3 is void". It leaves a result out.
std::string describe_round(const v1::Round& round);
// Such as "rect 0 0 20 8".
std::string describe_shape(const v1::Shape& shape);
// Such as "min 25, max 500 for each owner, group winner". Empty if there are no house rules.
std::string describe_rules(const v1::Zone& zone);
std::string describe_rules(const v1::Settings& settings);
// One sentence a line, with no line end after the last.
std::string describe_settings(const v1::Settings& settings);

// The zones with their totals, by name.
std::vector<Record> zone_records(const v1::Summary& summary);

// The total of the summary's zone at `index`.
const v1::ZoneTotal& total_at(const v1::Summary& summary, int index);

// The fields of both.
Record operator+(Record first, const Record& second);

}  // namespace baize::command
