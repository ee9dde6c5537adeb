#include "baize/client/pack_reader.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

namespace baize::client {
namespace {

using google::protobuf::RepeatedField;

constexpr double kStepsPerUnit = 10'000;
constexpr std::size_t kMaxTextBytes = 256;

// Gives a row of a short column.
template <typename Number>
Number entry_of(const RepeatedField<Number>& column, int row) {
  return column.empty() ? 0 : column[std::min(row, column.size() - 1)];
}

bool adds_up(const RepeatedField<std::uint32_t>& counts, int rows, std::size_t total) {
  std::uint64_t sum = 0;
  for (int row = 0; row < rows; ++row) sum += entry_of(counts, row);
  return counts.size() <= rows && sum == total;
}

bool has_matching_lengths(const v1::Pack& pack) {
  const int updates = pack.times_size();
  const int chips = pack.xs_size();
  const auto size = [](const auto& list) { return static_cast<std::size_t>(list.size()); };
  const int longest = std::max({pack.radii_size(), pack.values_size(), pack.owners_size(),
                                pack.tags_size(), pack.states_size(), pack.zones_size()});
  return updates > 0 && pack.ys_size() == chips && longest <= chips &&
         pack.contacts_size() <= pack.contact_zones_size() &&
         pack.covered_by_size() <= pack.covered_size() &&
         adds_up(pack.drop_counts(), updates, size(pack.xs())) &&
         adds_up(pack.partial_counts(), updates, size(pack.partial())) &&
         adds_up(pack.covered_counts(), updates, size(pack.covered())) &&
         adds_up(pack.note_sizes(), updates, size(pack.notes())) &&
         adds_up(pack.contact_counts(), chips, size(pack.contact_zones()));
}

bool has_its_texts(const v1::Pack& pack) {
  const auto is_there = [&pack](std::uint32_t number) {
    return number <= static_cast<std::uint32_t>(pack.texts_size());
  };
  // Each chip gets a copy of its texts, so a long one could fill the memory.
  const auto is_short = [](const std::string& text) { return text.size() <= kMaxTextBytes; };
  return std::ranges::all_of(pack.owners(), is_there) &&
         std::ranges::all_of(pack.tags(), is_there) && std::ranges::all_of(pack.texts(), is_short);
}

bool has_numbers_in_range(const v1::Pack& pack) {
  constexpr std::uint64_t kEnd = std::uint64_t{1} << 53U;
  const auto fits = [](std::uint64_t first, int count) {
    return first <= kEnd - static_cast<std::uint64_t>(count);
  };
  // A time below 0 wraps round to one that is far too large.
  std::uint64_t time = 0;
  for (const std::int64_t step : pack.times()) {
    time += static_cast<std::uint64_t>(step);
    if (time >= kEnd) return false;
  }
  return fits(pack.sequence(), pack.times_size()) && fits(pack.first_id(), pack.xs_size()) &&
         fits(pack.first_z(), pack.xs_size());
}

// The lengths must have been checked.
bool has_possible_ages(const v1::Pack& pack) {
  std::uint64_t last_id = pack.first_id() - 1;
  int partial = 0;
  int covered = 0;
  for (int row = 0; row < pack.times_size(); ++row) {
    const std::uint32_t chips = entry_of(pack.drop_counts(), row);
    if (chips == 0) return false;
    last_id += chips;
    for (auto left = entry_of(pack.partial_counts(), row); left != 0; --left, ++partial) {
      if (pack.partial(partial) >= last_id) return false;
    }
    for (auto left = entry_of(pack.covered_counts(), row); left != 0; --left, ++covered) {
      if (pack.covered(covered) >= last_id || entry_of(pack.covered_by(), covered) >= chips)
        return false;
    }
  }
  return true;
}

}  // namespace

PackReader::PackReader(const v1::Pack& pack)
    : pack_(pack),
      is_malformed_(!has_matching_lengths(pack) || !has_its_texts(pack) ||
                    !has_numbers_in_range(pack) || !has_possible_ages(pack)) {}

void PackReader::read(v1::Update& update) {
  const int row = updates_++;
  update.Clear();
  update.set_table(pack_.table());
  update.set_sequence(pack_.sequence() + static_cast<std::uint64_t>(row));
  update.set_time(time_ += static_cast<std::uint64_t>(pack_.times(row)));
  if (const std::size_t size = entry_of(pack_.note_sizes(), row); size != 0) {
    update.mutable_note()->assign(pack_.notes(), note_bytes_, size);
    note_bytes_ += size;
  }
  for (auto left = entry_of(pack_.drop_counts(), row); left != 0; --left)
    read_chip(*update.add_dropped());

  const std::uint64_t last_id = update.dropped().rbegin()->id();
  for (auto left = entry_of(pack_.partial_counts(), row); left != 0; --left)
    update.add_partial(last_id - pack_.partial(partial_++));
  for (auto left = entry_of(pack_.covered_counts(), row); left != 0; --left, ++covered_) {
    v1::Burial& burial = *update.add_covered();
    burial.set_id(last_id - pack_.covered(covered_));
    burial.set_by(last_id - entry_of(pack_.covered_by(), covered_));
  }
}

void PackReader::read_chip(v1::Chip& chip) {
  const int row = chips_++;
  chip.set_id(pack_.first_id() + static_cast<std::uint64_t>(row));
  chip.set_z(pack_.first_z() + static_cast<std::uint64_t>(row));
  chip.set_x(pack_.xs(row) / kStepsPerUnit);
  chip.set_y(pack_.ys(row) / kStepsPerUnit);
  chip.set_radius(entry_of(pack_.radii(), row) / kStepsPerUnit);
  chip.set_value(entry_of(pack_.values(), row));
  if (const auto owner = static_cast<int>(entry_of(pack_.owners(), row)); owner != 0)
    chip.set_owner(pack_.texts(owner - 1));
  if (const auto tag = static_cast<int>(entry_of(pack_.tags(), row)); tag != 0)
    chip.set_tag(pack_.texts(tag - 1));
  chip.set_state(static_cast<v1::State>(entry_of(pack_.states(), row)));
  chip.set_zone(entry_of(pack_.zones(), row));
  for (auto left = entry_of(pack_.contact_counts(), row); left != 0; --left, ++contacts_) {
    v1::ZoneContact& contact = *chip.add_contacts();
    contact.set_zone(pack_.contact_zones(contacts_));
    contact.set_contact(static_cast<v1::Contact>(entry_of(pack_.contacts(), contacts_)));
  }
}

}  // namespace baize::client
