#include "store/memory_store.hpp"

#include <algorithm>

namespace baize::store {

Head MemoryStore::take(const std::string& table) {
  taken_.insert(table);
  const auto found = tables_.find(table);
  return {found == tables_.end() ? 0 : found->second.records.size(), 0, 0, purged_through_};
}

void MemoryStore::discard(const std::string& table) {
  tables_.erase(table);
  documents_.discard(table);
}

std::vector<std::string> MemoryStore::read(const std::string& table, std::uint64_t first,
                                           std::size_t enough_bytes) {
  const std::vector<std::string>& records = tables_.at(table).records;
  std::vector<std::string> found{records.at(first)};
  std::size_t bytes = found.back().size();
  while (++first < records.size() && bytes < enough_bytes)
    bytes += found.emplace_back(records[first]).size();
  return found;
}

std::vector<std::size_t> MemoryStore::commit(std::span<const Write> writes) {
  std::vector<std::size_t> left_out;
  for (std::size_t index = 0; index < writes.size(); ++index) {
    const Write& write = writes[index];
    Table& table = tables_[write.table];
    if (write.first == 0) table.records = {};
    if (write.first != table.records.size()) {
      left_out.push_back(index);
      continue;
    }
    table.records.insert(table.records.end(), write.records.begin(), write.records.end());
    table.listing = write.listing;
    table.written_at = write.written_at;
    documents_.apply(write.table, write.documents);
  }
  return left_out;
}

std::vector<Listed> MemoryStore::list(const std::string& after, std::size_t count) {
  std::vector<Listed> found;
  for (auto next = tables_.upper_bound(after); next != tables_.end() && found.size() < count;
       ++next) {
    if (!next->second.listing.empty()) found.push_back({next->first, next->second.listing});
  }
  return found;
}

void MemoryStore::purge(std::uint64_t time) {
  std::erase_if(tables_, [&](const auto& entry) {
    const auto& [name, table] = entry;
    if (!table.listing.empty() || table.written_at >= time || taken_.contains(name) ||
        documents_.has_expiries(name))
      return false;
    purged_through_ = std::max(purged_through_, table.written_at);
    return true;
  });
}

}  // namespace baize::store
