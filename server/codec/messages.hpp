#pragma once

// Writes the parts of a table as the protocol's messages.

#include <string_view>

#include "baize/v1/requests.pb.h"
#include "baize/v1/table.pb.h"
#include "table/table.hpp"

namespace baize::codec {

void encode(const table::Table& table, const table::PlacedChip& placed,
            const table::ZoneContacts& contacts, v1::Chip& out);
// This is for a chip that was copied from its table, together with its texts.
void encode(const table::PlacedChip& placed, std::string_view owner, std::string_view tag,
            const table::ZoneContacts& contacts, v1::Chip& out);
void encode(const table::Table& table, v1::Summary& out);
// Counts the work of writing the summary.
void count_summary(const table::Table& table, WorkMeter& work);
// This leaves out the table's name.
void encode(const table::Table& table, v1::TableEntry& out);
void encode(const table::Zone& zone, v1::Zone& out);
void encode(const table::Round& round, v1::Round& out);
void encode(const table::Tally& tally, v1::Counts& out);
void encode(table::ZoneNumber zone, const table::Total& total, v1::ZoneTotal& out);
void encode(const table::OwnerTotal& row, v1::OwnerTotal& out);
void encode(const table::Allowance& allowance, std::uint64_t stake, v1::Allowance& out);
void encode(const table::ZoneContacts& contacts,
            google::protobuf::RepeatedPtrField<v1::ZoneContact>& out);

}  // namespace baize::codec
