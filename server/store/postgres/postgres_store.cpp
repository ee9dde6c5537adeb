#include "store/postgres/postgres_store.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/assert.hpp"
#include "store/checksum.hpp"
#include "store/failure_context.hpp"
#include "store/postgres/documents.hpp"
#include "store/postgres/schema.hpp"

namespace baize::store {
namespace {

using postgres::Array;
using postgres::bigint;

constexpr auto kStatementTimeout = std::chrono::seconds(10);
constexpr const char* kNoLease = "this node has no lease, as it is out of touch with the database";

// This query takes no lock, so redirecting a client never delays the owner's commits.
constexpr const char* kFindOwner = R"(
SELECT heads.fence, nodes.address, nodes.http_address
FROM baize.heads LEFT JOIN baize.nodes ON nodes.id = heads.node AND nodes.id <> $2::bigint
WHERE heads.name = $1::text)";

// The next two statements give the same columns. Each gives no row if another node came first. Each
// is a write, so when it returns, all earlier commits have reached the synchronous standby too.
//
// A name that holds nothing gets a row too, until it is released. Without one, a node could say
// that there is no such table after another had created it.
constexpr const char* kTakeNew = R"(
INSERT INTO baize.heads (name, node) VALUES ($1::text, $2::bigint) ON CONFLICT DO NOTHING
RETURNING fence, start, records, generation,
  (SELECT position FROM baize.records WHERE name = $1 ORDER BY position DESC LIMIT 1),
  (SELECT purged_through FROM baize.store))";

// This statement waits for any commit of the last owner that has locked the row. A commit that
// comes later finds a new fence, and is left out.
constexpr const char* kTakeStored = R"(
UPDATE baize.heads SET node = $2::bigint, fence = nextval('baize.fences')
WHERE name = $1::text AND fence = $3::bigint
RETURNING fence, start, records, generation,
  (SELECT position FROM baize.records WHERE name = $1 ORDER BY position DESC LIMIT 1),
  (SELECT purged_through FROM baize.store))";

// A release need not be synced. If it is lost, the name stays with this node, which serves it.
constexpr const char* kReleaseName = R"(
WITH forgotten AS (
  DELETE FROM baize.heads WHERE name = $1::text AND node = $2::bigint AND fence = $3::bigint
    AND records = 0 AND listing = ''
), freed AS (
  UPDATE baize.heads SET node = NULL WHERE name = $1 AND node = $2 AND fence = $3
    AND NOT (records = 0 AND listing = '')
)
SELECT set_config('synchronous_commit', 'off', true))";

// This statement gives no row if the fence is lost, and then deletes nothing.
constexpr const char* kDiscardName = R"(
WITH forgotten AS (
  DELETE FROM baize.heads WHERE name = $1::text AND node = $2::bigint AND fence = $3::bigint
  RETURNING name
), emptied AS (
  DELETE FROM baize.records USING forgotten WHERE records.name = forgotten.name
), erased AS (
  DELETE FROM baize.documents USING forgotten WHERE documents.name = forgotten.name
), ended AS (
  DELETE FROM baize.expiries USING forgotten WHERE expiries.name = forgotten.name
)
SELECT FROM forgotten)";

// This query gives no row if the fence is lost, and one of nulls if there is no such record.
constexpr const char* kReadRecords = R"(
SELECT position, checksum, bytes FROM baize.heads LEFT JOIN (
  SELECT position, checksum, bytes,
    sum(octet_length(bytes)) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) AS total
  FROM baize.records WHERE name = $1::text AND position >= $4::bigint AND position < $5::bigint
) AS found ON position = $4 OR total - octet_length(bytes) < $6::bigint
WHERE heads.name = $1 AND node = $2::bigint AND fence = $3::bigint
ORDER BY position)";
constexpr std::uint64_t kRecordsAtOnce = 2'048;

// The count of records is part of the condition, so that nothing is added to a table that the
// database has taken back to an earlier moment. IS TRUE has the names looked up in a hash.
constexpr const char* kCommitWrites = R"(
WITH kept AS (
  UPDATE baize.heads
  SET start = w.start, records = w.records, written_at = w.written_at, listing = w.listing
  FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[],
              $8::bigint[], $9::bytea[], $10::bigint[])
    AS w (name, fence, old_start, old_records, start, records, written_at, listing, number)
  WHERE heads.name = w.name AND heads.node = $1::bigint AND heads.fence = w.fence
    AND heads.start = w.old_start AND heads.records = w.old_records
  RETURNING heads.name, w.old_start, w.start, w.number
), replaced AS (
  DELETE FROM baize.records USING kept
  WHERE kept.start > kept.old_start AND records.name = kept.name
    AND position >= kept.old_start AND position < kept.start
), added AS (
  INSERT INTO baize.records
  SELECT * FROM unnest($11::text[], $12::bigint[], $13::bigint[], $14::bytea[]) AS r (name)
  WHERE (r.name IN (SELECT name FROM kept)) IS TRUE
), filed AS (
  INSERT INTO baize.documents
  SELECT * FROM unnest($15::text[], $16::bytea[], $17::bigint[], $18::bytea[]) AS d (name)
  WHERE (d.name IN (SELECT name FROM kept)) IS TRUE
  ON CONFLICT (name, key) DO UPDATE SET checksum = excluded.checksum, bytes = excluded.bytes
), dated AS (
  INSERT INTO baize.expiries
  SELECT * FROM unnest($19::text[], $20::bytea[], $21::bytea[], $22::bigint[]) AS e (name)
  WHERE (e.name IN (SELECT name FROM kept)) IS TRUE
  ON CONFLICT (name, first_key) DO UPDATE SET end_key = excluded.end_key, time = excluded.time
)
SELECT number FROM kept)";

// This node's own names are purged too, unless they are taken ($3). A take or a release that failed
// can leave a row that names this node, although nothing here holds it.
constexpr const char* kPurgeNames = R"(
WITH forgotten AS (
  DELETE FROM baize.heads WHERE name = ANY (ARRAY(
    SELECT name FROM baize.heads
    WHERE listing = '' AND written_at < $1::bigint AND name NOT IN (SELECT unnest($3::text[]))
      AND NOT EXISTS (SELECT FROM baize.nodes WHERE id = node AND id <> $2::bigint)
      AND NOT EXISTS (SELECT FROM baize.expiries WHERE expiries.name = heads.name)
    LIMIT 1000 FOR UPDATE SKIP LOCKED))
  RETURNING name, written_at
), emptied AS (
  DELETE FROM baize.records USING forgotten WHERE records.name = forgotten.name
), raised AS (
  UPDATE baize.store SET purged_through = latest
  FROM (SELECT max(written_at) AS latest FROM forgotten) AS purged WHERE latest > purged_through
)
SELECT count(*) FROM forgotten)";

// A commit can be visible and yet be on the primary alone: when its wait for the standby has been
// cancelled or terminated, or the primary has restarted meanwhile. Only a transaction that writes
// to the log waits for the standby, and it waits for all that is before it in the log. Locking a
// row is such a write, and this lock blocks no other node.
constexpr const char* kAwaitStandby = R"(
SELECT FROM baize.store WHERE current_setting('synchronous_standby_names') <> '' FOR KEY SHARE)";

std::uint64_t within_bigint(std::uint64_t number) {
  return std::min<std::uint64_t>(number, std::numeric_limits<std::int64_t>::max());
}

// Turns any bytes into text that PostgreSQL accepts, and that sorts in the same place among table
// names. That is possible because names are printable ASCII.
std::string as_ascii(const std::string& bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (byte == '\0') break;
    if (static_cast<unsigned char>(byte) >= 0x7F) return text + '\x7F';
    text += byte;
  }
  return text;
}

}  // namespace

PostgresStore::PostgresStore(const postgres::Url& url, std::chrono::milliseconds lease)
    : description_(url.description()),
      lease_(url, lease),
      node_(bigint(lease_.node())),
      session_(url, session_settings("tables")),
      reader_(url, session_settings("documents")) {
  postgres::Session setup = postgres::open_session(url);
  postgres::prepare_schema(setup);
}

postgres::Session::Settings PostgresStore::session_settings(const char* purpose) {
  return {lease_.session_name(purpose), kStatementTimeout,
          [this] { return lease_.term() == 0 ? kNoLease : nullptr; }, postgres::check_schema};
}

void PostgresStore::join(const Node& self) {
  address_ = self.address;
  with_context("cannot use the store " + description_, [&] { lease_.start(self); });
}

postgres::Rows PostgresStore::claim(const std::string& table) {
  // Losing a race means that another node has taken the name, so the next query finds that node.
  constexpr int kMaxRaces = 8;
  for (int races = 0; races < kMaxRaces; ++races) {
    const postgres::Rows found = session_.run(kFindOwner, {table, node_});
    if (!found.empty() && !found.is_null(0, 1)) {
      Node owner{std::string(found.bytes(0, 1)), std::string(found.bytes(0, 2))};
      throw Moved(owner.address == address_ ? Node{} : std::move(owner));
    }
    postgres::Rows taken = found.empty()
                               ? session_.run(kTakeNew, {table, node_})
                               : session_.run(kTakeStored, {table, node_, found.bytes(0, 0)});
    if (!taken.empty()) return taken;
  }
  throw Moved({});
}

Head PostgresStore::take(const std::string& table) {
  // The term is read before the name is taken. If it is still the same later, the lease has covered
  // all the time since the taking.
  const std::uint64_t term = lease_.term();
  if (term == 0) throw Failure(kNoLease);
  const postgres::Rows head = claim(table);
  const Held& held = held_[table] = {head.number(0, 0), head.number(0, 1), head.number(0, 2)};
  if (!head.is_null(0, 4) && head.number(0, 4) >= held.start + held.records)
    throw Damaged("it has more records than its head row says");
  return {held.records, head.number(0, 3), term, head.number(0, 5)};
}

void PostgresStore::release(const std::string& table) {
  const auto held = held_.extract(table);
  if (!held) return;
  try {
    session_.run(kReleaseName, {table, node_, bigint(held.mapped().fence)});
  } catch (const Failure&) {
    // The name stays with this node, so other nodes go on sending its clients here. That is
    // harmless.
  }
}

void PostgresStore::discard(const std::string& table) {
  if (session_.run(kDiscardName, {table, node_, bigint(held_.at(table).fence)}).empty())
    throw Failure("another node has taken it");
  held_.erase(table);
}

std::vector<std::string> PostgresStore::read(const std::string& table, std::uint64_t first,
                                             std::size_t enough_bytes) {
  const Held& held = held_.at(table);
  BAIZE_ASSERT(first < held.records);
  const postgres::Rows rows = session_.run(
      kReadRecords, {table, node_, bigint(held.fence), bigint(held.start + first),
                     bigint(held.start + std::min(held.records, first + kRecordsAtOnce)),
                     bigint(within_bigint(enough_bytes))});
  if (rows.empty()) throw Failure("another node has taken it");
  std::vector<std::string> found;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::uint64_t index = first + row;
    if (rows.is_null(row, 0) || rows.number(row, 0) != held.start + index)
      throw Damaged("record " + std::to_string(index) + " is missing");
    if (record_checksum(table, index, found.emplace_back(rows.bytes(row, 2))) !=
        rows.number(row, 1)) {
      throw Damaged("record " + std::to_string(index) + " fails its checksum");
    }
  }
  return found;
}

std::vector<std::size_t> PostgresStore::commit(std::span<const Write> writes) {
  using Of = Array::Of;
  Array names(Of::kText), fences(Of::kBigint), old_starts(Of::kBigint), old_counts(Of::kBigint),
      starts(Of::kBigint), counts(Of::kBigint), write_times(Of::kBigint), listings(Of::kBytea),
      numbers(Of::kBigint);
  Array record_names(Of::kText), positions(Of::kBigint), checksums(Of::kBigint),
      records(Of::kBytea);
  postgres::DocumentColumns documents;
  std::vector<Held> after(writes.size());
  for (std::size_t number = 0; number < writes.size(); ++number) {
    const Write& write = writes[number];
    const auto found = held_.find(write.table);
    if (found == held_.end() || (write.first != 0 && write.first != found->second.records))
      continue;
    const Held& before = found->second;
    Held& held =
        after[number] = {before.fence, before.start + before.records - write.first, write.first};
    for (const std::string& record : write.records) {
      record_names.add(write.table);
      positions.add(held.start + held.records);
      checksums.add(record_checksum(write.table, held.records++, record));
      records.add(record);
    }
    names.add(write.table);
    fences.add(before.fence);
    old_starts.add(before.start);
    old_counts.add(before.records);
    starts.add(held.start);
    counts.add(held.records);
    write_times.add(within_bigint(write.written_at));
    listings.add(write.listing);
    numbers.add(number);
    documents.add(write.table, write.documents);
  }
  const postgres::Rows kept = session_.run(kCommitWrites, {node_,
                                                           names.bytes(),
                                                           fences.bytes(),
                                                           old_starts.bytes(),
                                                           old_counts.bytes(),
                                                           starts.bytes(),
                                                           counts.bytes(),
                                                           write_times.bytes(),
                                                           listings.bytes(),
                                                           numbers.bytes(),
                                                           record_names.bytes(),
                                                           positions.bytes(),
                                                           checksums.bytes(),
                                                           records.bytes(),
                                                           documents.names.bytes(),
                                                           documents.keys.bytes(),
                                                           documents.checksums.bytes(),
                                                           documents.contents.bytes(),
                                                           documents.expiry_names.bytes(),
                                                           documents.first_keys.bytes(),
                                                           documents.end_keys.bytes(),
                                                           documents.times.bytes()});

  std::vector<bool> is_kept(writes.size());
  for (std::size_t row = 0; row < kept.size(); ++row) is_kept.at(kept.number(row, 0)) = true;
  std::vector<std::size_t> left_out;
  for (std::size_t number = 0; number < writes.size(); ++number) {
    if (is_kept[number]) {
      held_.at(writes[number].table) = after[number];
    } else {
      left_out.push_back(number);
    }
  }
  return left_out;
}

postgres::Rows PostgresStore::query_durable(const char* sql,
                                            std::initializer_list<std::string_view> parameters) {
  postgres::Rows rows = session_.run(sql, parameters);
  session_.run(kAwaitStandby);
  return rows;
}

std::vector<Listed> PostgresStore::list(const std::string& after, std::size_t count) {
  const postgres::Rows rows = query_durable(
      "SELECT name, listing FROM baize.heads WHERE name > $1::text AND listing <> '' "
      "ORDER BY name LIMIT $2::bigint",
      {as_ascii(after), bigint(within_bigint(count))});
  std::vector<Listed> found;
  for (std::size_t row = 0; row < rows.size(); ++row)
    found.push_back({std::string(rows.bytes(row, 0)), std::string(rows.bytes(row, 1))});
  return found;
}

std::size_t PostgresStore::count_listed() {
  return query_durable("SELECT count(*) FROM baize.heads WHERE listing <> ''", {}).number(0, 0);
}

void PostgresStore::purge(std::uint64_t time) {
  Array taken(Array::Of::kText);
  for (const auto& [table, held] : held_) taken.add(table);
  const std::string before = bigint(within_bigint(time));
  while (session_.run(kPurgeNames, {before, node_, taken.bytes()}).number(0, 0) != 0) {
  }
}

std::vector<Document> PostgresStore::read_documents(const std::string& table, const KeyRange& keys,
                                                    std::size_t enough_bytes) {
  return postgres::read_documents(reader_, table, keys, enough_bytes);
}

bool PostgresStore::purge_documents(std::uint64_t time) {
  return postgres::purge_documents(session_, time);
}

}  // namespace baize::store
