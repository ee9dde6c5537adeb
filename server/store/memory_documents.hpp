#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "store/documents.hpp"

namespace baize::store {

// The documents of all names, in memory. Store describes what the calls do. Any thread may use it.
class MemoryDocuments {
 public:
  void apply(const std::string& table, const DocumentChanges& changes);
  std::vector<Document> read(const std::string& table, const KeyRange& keys,
                             std::size_t enough_bytes) const;
  bool purge(std::uint64_t time);
  void discard(const std::string& table);

  bool has_expiries(const std::string& table) const;
  // Counts the documents of all names.
  std::size_t size() const;

 private:
  struct OfName {
    std::map<std::string, std::string> documents;
    std::size_t expiries = 0;
  };

  // The mutex guards both maps.
  mutable std::mutex mutex_;
  std::map<std::string, OfName> names_;
  // These are each expiry's name and range, by its time.
  std::multimap<std::uint64_t, std::pair<std::string, KeyRange>> expiries_;
};

}  // namespace baize::store
