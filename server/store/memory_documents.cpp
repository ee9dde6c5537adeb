#include "store/memory_documents.hpp"

namespace baize::store {

void MemoryDocuments::apply(const std::string& table, const DocumentChanges& changes) {
  if (changes.added.empty() && changes.expiries.empty()) return;
  const std::lock_guard lock(mutex_);
  OfName& name = names_[table];
  for (const auto& [key, bytes] : changes.added) name.documents[key] = bytes;
  for (const auto& [keys, time] : changes.expiries) expiries_.emplace(time, std::pair(table, keys));
  name.expiries += changes.expiries.size();
}

std::vector<Document> MemoryDocuments::read(const std::string& table, const KeyRange& keys,
                                            std::size_t enough_bytes) const {
  const std::lock_guard lock(mutex_);
  std::vector<Document> found;
  const auto name = names_.find(table);
  if (name == names_.end()) return found;
  const auto& documents = name->second.documents;
  std::size_t bytes = 0;
  for (auto next = documents.lower_bound(keys.first);
       next != documents.end() && next->first < keys.end; ++next) {
    found.push_back({next->first, next->second});
    bytes += next->second.size();
    if (bytes >= enough_bytes) break;
  }
  return found;
}

bool MemoryDocuments::purge(std::uint64_t time) {
  constexpr int kExpiriesAtOnce = 256;
  const std::lock_guard lock(mutex_);
  for (int count = 0; count < kExpiriesAtOnce; ++count) {
    if (expiries_.empty() || expiries_.begin()->first > time) return false;
    const auto [table, keys] = expiries_.extract(expiries_.begin()).mapped();
    OfName& name = names_.at(table);
    name.documents.erase(name.documents.lower_bound(keys.first),
                         name.documents.lower_bound(keys.end));
    if (--name.expiries == 0 && name.documents.empty()) names_.erase(table);
  }
  return true;
}

void MemoryDocuments::discard(const std::string& table) {
  const std::lock_guard lock(mutex_);
  names_.erase(table);
  std::erase_if(expiries_, [&table](const auto& entry) { return entry.second.first == table; });
}

bool MemoryDocuments::has_expiries(const std::string& table) const {
  const std::lock_guard lock(mutex_);
  const auto name = names_.find(table);
  return name != names_.end() && name->second.expiries != 0;
}

std::size_t MemoryDocuments::size() const {
  const std::lock_guard lock(mutex_);
  std::size_t count = 0;
  for (const auto& [table, name] : names_) count += name.documents.size();
  return count;
}

}  // namespace baize::store
