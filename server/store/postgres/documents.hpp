#pragma once

// The documents in a PostgreSQL store. Store describes what the calls do.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "store/documents.hpp"
#include "store/postgres/session.hpp"

namespace baize::store::postgres {

// Documents and expiries as a statement takes them, with one array for each column of their tables.
struct DocumentColumns {
  void add(const std::string& table, const DocumentChanges& changes);

  Array names{Array::Of::kText};
  Array keys{Array::Of::kBytea};
  Array checksums{Array::Of::kBigint};
  Array contents{Array::Of::kBytea};

  Array expiry_names{Array::Of::kText};
  Array first_keys{Array::Of::kBytea};
  Array end_keys{Array::Of::kBytea};
  Array times{Array::Of::kBigint};
};

// This needs no fence, since a document never changes and is asked for only once it is durable.
std::vector<Document> read_documents(Session& session, const std::string& table,
                                     const KeyRange& keys, std::size_t enough_bytes);

// Any number of nodes may purge at once.
bool purge_documents(Session& session, std::uint64_t time);

}  // namespace baize::store::postgres
