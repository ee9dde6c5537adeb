#include "codec/queries.hpp"

#include <algorithm>
#include <bitset>
#include <charconv>
#include <string>

#include "codec/commands.hpp"
#include "codec/messages.hpp"
#include "codec/refusal.hpp"
#include "table/check_allowances.hpp"
#include "table/find_totals.hpp"
#include "table/lattice.hpp"
#include "table/queries.hpp"

namespace baize::codec {
namespace {

using table::Field;

// A page of chips is named by the z of its first chip.
std::uint64_t read_page_z(const std::string& page, std::uint64_t if_empty, const Field& query) {
  std::uint64_t z = if_empty;
  if (page.empty()) return z;
  const char* end = page.data() + page.size();
  const auto [stop, error] = std::from_chars(page.data(), end, z);
  if (error != std::errc{} || stop != end || z > kMaxValue) refuse_page(query);
  return z;
}

table::States read_states(const v1::ListChips& message, const Field& query) {
  table::States states;
  if (message.states().empty()) states.set();
  for (int index = 0; index < message.states_size(); ++index) {
    const int state = message.states(index);
    if (state == v1::STATE_UNSPECIFIED || !v1::State_IsValid(state)) {
      refuse(v1::CODE_INVALID_ARGUMENT, "must be exposed, partial or covered",
             query.child("states", index));
    }
    states.set(static_cast<std::size_t>(state));
  }
  return states;
}

// Writes chips until the page is full. The first chip that is left over names the next page. The
// search has had its own share of the cap, so the page may take as much work again.
void write_chip_page(const Query& query, const table::Found& found, std::size_t max_entries,
                     v1::ChipPage& page) {
  const table::Table& table = query.table;
  std::size_t bytes = 0;
  WorkMeter work(query.work.cap());
  std::bitset<kMaxZones + 1> touched_zones;
  if (found.resume_at) page.set_next_page(std::to_string(table.chips()[*found.resume_at].z));
  for (const table::Slot slot : found.slots) {
    if (static_cast<std::size_t>(page.chips_size()) == max_entries ||
        bytes >= query.limits.page_bytes() || work.is_over()) {
      page.set_next_page(std::to_string(table.chips()[slot].z));
      break;
    }
    v1::Chip& chip = *page.add_chips();
    encode(table, table.placed(slot), table.zones().contacts(table.pile().circle(slot), work),
           chip);
    bytes += chip.ByteSizeLong();
    work.encode(1);
    work.scan(8 * static_cast<std::size_t>(chip.contacts_size()));
    for (const v1::ZoneContact& contact : chip.contacts()) touched_zones.set(contact.zone());
  }
  for (const table::Zone& zone : table.zones().all()) {
    if (!touched_zones.test(to_integer(zone.number))) continue;
    encode(zone, *page.add_zones());
    work.encode(1);
    work.meet(geometry::count_points(zone.shape));
  }
  query.work.add(work);
}

}  // namespace

std::size_t page_entries(std::uint32_t asked, const Limits& limits) {
  return asked == 0 ? limits.page_size : std::min<std::size_t>(asked, limits.page_size);
}

std::size_t totals_page_entries(std::uint32_t asked, const Limits& limits) {
  return std::min(page_entries(asked, limits), limits.page_bytes() / limits.total_row_bytes());
}

void refuse_page(const Field& query) {
  refuse(v1::CODE_INVALID_ARGUMENT, "is not a next_page of this query", query.child("page"));
}

void answer_get_summary(const Query& query, v1::Reply& reply) {
  encode(query.table, *reply.mutable_summary());
  count_summary(query.table, query.work);
}

void answer_list_chips(const Query& query, v1::Reply& reply) {
  const v1::ListChips& message = query.request.list_chips();
  const Field root("list_chips");
  const table::Filter filter(decode(message.filter()), query.table, root.child("filter"));
  const table::States states = read_states(message, root);
  const std::uint64_t min_z = read_page_z(message.page(), 0, root);
  const std::size_t entries = page_entries(message.page_size(), query.limits);
  write_chip_page(query, find_matching(query.table, filter, states, min_z, entries + 1, query.work),
                  entries, *reply.mutable_chips());
}

void answer_hit(const Query& query, v1::Reply& reply) {
  const v1::Hit& message = query.request.hit();
  const Field root("hit");
  const geometry::Shape probe =
      table::read_shape(decode(message.probe()), query.limits, root.child("probe"));
  const std::uint64_t max_z = read_page_z(message.page(), kMaxValue, root);
  const std::size_t entries = page_entries(message.page_size(), query.limits);
  write_chip_page(query, find_touching(query.table, probe, max_z, entries + 1, query.work), entries,
                  *reply.mutable_chips());
}

void answer_get_totals(const Query& query, v1::Reply& reply) {
  const v1::GetTotals& message = query.request.get_totals();
  const Field root("get_totals");
  // A page of totals is named by its first row.
  v1::OwnerTotal first;
  if (!first.ParseFromString(message.page())) refuse_page(root);
  if (message.epoch() != 0 && message.epoch() != reply.epoch()) {
    refuse(v1::CODE_WRONG_EPOCH, "is not the table's epoch; name a round to read its record",
           root.child("epoch"));
  }
  const std::size_t entries = totals_page_entries(message.page_size(), query.limits);
  table::TotalsQuery wanted{{}, {}, first.zone(), first.owner(), entries + 1};
  if (message.has_zone()) wanted.zone = message.zone();
  if (message.has_owner()) wanted.owner = message.owner();
  table::OwnerTotals rows = find_totals(query.table, wanted, query.work, root);

  v1::TotalsPage& page = *reply.mutable_totals();
  if (rows.size() > entries) {
    encode(rows.back(), first);
    page.set_next_page(first.SerializeAsString());
    rows.pop_back();
  }
  for (const table::OwnerTotal& row : rows) encode(row, *page.add_totals());
  query.work.encode(rows.size());
}

void answer_get_allowance(const Query& query, v1::Reply& reply) {
  const Field root("get_allowance");
  std::string owner = query.request.get_allowance().owner();
  if (query.subject != nullptr) {
    if (owner.empty()) owner = *query.subject;
    // A watcher with no subject is not the empty owner.
    if (owner != *query.subject || owner.empty())
      refuse(v1::CODE_FORBIDDEN, "only a dealer may read another's allowance", root.child("owner"));
  }
  table::require_at_most(owner.size(), query.limits.text_bytes, "bytes", root.child("owner"));
  require_allowances(query.table, root);
  encode({owner, query.table.game().allowances.of(owner)}, query.table.chips().holding(owner).value,
         *reply.mutable_allowance());
}

}  // namespace baize::codec
