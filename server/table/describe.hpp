#pragma once

// Writes the parts of a table as the protocol's messages.

#include "baize/v1/table.pb.h"
#include "table/table.hpp"

namespace baize::table {

void describe(const Table& table, Slot slot, v1::Chip& out);
void describe(const Table& table, v1::Summary& out);
void describe(const Zone& zone, v1::Zone& out);
void describe(const Round& round, v1::Round& out);
void describe(const Settings& settings, v1::Settings& out);
void describe(const Tally& tally, v1::Counts& out);
void describe(ZoneNumber zone, const Total& total, v1::ZoneTotal& out);
void describe(const OwnerTotal& row, v1::OwnerTotal& out);
void describe_contacts(const Zones& zones, const geometry::Circle& chip,
                       google::protobuf::RepeatedPtrField<v1::ZoneContact>& out);

}  // namespace baize::table
