#include "store/postgres/documents.hpp"

#include <algorithm>
#include <limits>

#include "store/checksum.hpp"

namespace baize::store::postgres {
namespace {

// The sizes are known without fetching the documents, so those past the limit cost little.
constexpr const char* kReadDocuments = R"(
SELECT key, checksum, bytes FROM (
  SELECT *, sum(octet_length(bytes)) OVER (ORDER BY key ROWS UNBOUNDED PRECEDING) AS total
  FROM (SELECT key, checksum, bytes FROM baize.documents
        WHERE name = $1::text AND key >= $2::bytea AND key < $3::bytea
        ORDER BY key LIMIT 128) AS first
) AS sized
WHERE total = octet_length(bytes) OR total - octet_length(bytes) < $4::bigint
ORDER BY key)";

// An expiry goes together with the last of its documents. All parts of the statement see the rows
// as they were before it.
constexpr const char* kPurgeDocuments = R"(
WITH due AS (
  SELECT name, first_key, end_key FROM baize.expiries WHERE time <= $1::bigint
  ORDER BY time LIMIT 64 FOR UPDATE SKIP LOCKED
), chosen AS (
  SELECT due.name, found.key FROM due, LATERAL (
    SELECT key FROM baize.documents
    WHERE name = due.name AND key >= first_key AND key < end_key ORDER BY key LIMIT 64) AS found
  LIMIT 64
), erased AS (
  DELETE FROM baize.documents USING chosen
  WHERE documents.name = chosen.name AND documents.key = chosen.key
), ended AS (
  DELETE FROM baize.expiries USING due
  WHERE expiries.name = due.name AND expiries.first_key = due.first_key AND NOT EXISTS (
    SELECT FROM baize.documents
    WHERE name = due.name AND key >= due.first_key AND key < due.end_key
      AND (name, key) NOT IN (SELECT name, key FROM chosen))
)
SELECT count(*) FROM due)";

}  // namespace

void DocumentColumns::add(const std::string& table, const DocumentChanges& changes) {
  for (const Document& document : changes.added) {
    names.add(table);
    keys.add(document.key);
    checksums.add(document_checksum(table, document));
    contents.add(document.bytes);
  }
  for (const Expiry& expiry : changes.expiries) {
    expiry_names.add(table);
    first_keys.add(expiry.keys.first);
    end_keys.add(expiry.keys.end);
    times.add(expiry.time);
  }
}

std::vector<Document> read_documents(Session& session, const std::string& table,
                                     const KeyRange& keys, std::size_t enough_bytes) {
  const std::size_t enough = std::min<std::size_t>(enough_bytes, std::numeric_limits<int>::max());
  const Rows rows = session.run(kReadDocuments, {table, keys.first, keys.end, bigint(enough)});
  std::vector<Document> found;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    found.push_back({std::string(rows.bytes(row, 0)), std::string(rows.bytes(row, 2))});
    check_document(table, found.back(), rows.number(row, 1));
  }
  return found;
}

bool purge_documents(Session& session, std::uint64_t time) {
  return session.run(kPurgeDocuments, {bigint(time)}).number(0, 0) != 0;
}

}  // namespace baize::store::postgres
