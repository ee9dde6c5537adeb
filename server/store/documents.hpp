#pragma once

// Besides its journal, a table name has documents. A journal is read whole when its table loads,
// while a document is read only when a request needs it. Each has a key, and keys are sorted as
// bytes. A document is written once, and stays until an expiry that covers it is purged.

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace baize::store {

struct Document {
  std::string key;
  std::string bytes;

  bool operator==(const Document&) const = default;
};

// The keys from `first` up to, but without, `end`.
struct KeyRange {
  std::string first;
  std::string end;
};

// From this time on, the documents in the range may be erased.
struct Expiry {
  KeyRange keys;
  std::uint64_t time = 0;
};

// What one write does to a name's documents. No two of its documents have the same key, and no two
// of its expiries the same first key.
struct DocumentChanges {
  std::vector<Document> added;
  std::vector<Expiry> expiries;
  // This is the size of the added documents together.
  std::size_t bytes = 0;

  void add(std::string key, std::string content) {
    bytes += content.size();
    added.push_back({std::move(key), std::move(content)});
  }
};

}  // namespace baize::store
