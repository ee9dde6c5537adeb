#include "store/factory/copy.hpp"

#include <string>

#include "store/checksum.hpp"
#include "store/postgres/documents.hpp"
#include "store/postgres/schema.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace baize::store::postgres {
namespace {

constexpr std::size_t kCopiedBytes = std::size_t{4} << 20U;

void copy_records(Store& source, const std::string& table, std::uint64_t count, Session& target) {
  for (std::uint64_t index = 0; index < count;) {
    Array positions(Array::Of::kBigint), checksums(Array::Of::kBigint), records(Array::Of::kBytea);
    for (const std::string& record : source.read(table, index, kCopiedBytes)) {
      positions.add(index);
      checksums.add(record_checksum(table, index++, record));
      records.add(record);
    }
    target.run(
        "INSERT INTO baize.records "
        "SELECT $1::text, * FROM unnest($2::bigint[], $3::bigint[], $4::bytea[])",
        {table, positions.bytes(), checksums.bytes(), records.bytes()});
  }
}

void copy_documents(SqliteStore& source, const std::string& table, Session& target) {
  // Every key starts with a letter.
  KeyRange rest{"", "\xFF"};
  for (DocumentChanges piece;
       !(piece.added = source.read_documents(table, rest, kCopiedBytes)).empty();) {
    DocumentColumns columns;
    columns.add(table, piece);
    target.run(
        "INSERT INTO baize.documents "
        "SELECT * FROM unnest($1::text[], $2::bytea[], $3::bigint[], $4::bytea[])",
        {columns.names.bytes(), columns.keys.bytes(), columns.checksums.bytes(),
         columns.contents.bytes()});
    rest.first = piece.added.back().key + '\0';
  }
  DocumentColumns columns;
  columns.add(table, {{}, source.expiries(table)});
  target.run(
      "INSERT INTO baize.expiries "
      "SELECT * FROM unnest($1::text[], $2::bytea[], $3::bytea[], $4::bigint[])",
      {columns.expiry_names.bytes(), columns.first_keys.bytes(), columns.end_keys.bytes(),
       columns.times.bytes()});
}

}  // namespace

std::uint64_t copy_file(const std::filesystem::path& file, const Url& url) {
  // Opening a missing or empty file would turn it into a new store.
  if (!std::filesystem::exists(file) ||
      (std::filesystem::is_regular_file(file) && std::filesystem::is_empty(file))) {
    throw Failure("the file is missing or empty; give --copy-from the server's SQLite file");
  }
  SqliteStore source(file, SqliteStore::Purpose::kCopy);
  // Copying a backup restores it, so its tables need a new generation.
  const std::uint64_t new_generation = source.is_backup() ? random_number() : 0;

  Session target = open_session(url);
  prepare_schema(target);
  begin_exclusive(target);
  // A deleted table counts for as long as its records are kept, which is for a day or more.
  const Rows held = target.run(
      "SELECT FROM baize.heads WHERE listing <> '' UNION ALL SELECT FROM baize.expiries "
      "WHERE to_timestamp(time / 1000) > now() + interval '1 hour' LIMIT 1");
  if (!held.empty()) throw Failure("the database holds tables already; copy into a new one");
  target.execute(
      "TRUNCATE baize.documents, baize.expiries; DELETE FROM baize.heads; DELETE FROM "
      "baize.records");
  target.run("UPDATE baize.store SET purged_through = $1::bigint",
             {bigint(source.purged_through())});

  std::uint64_t listed = 0;
  for (const std::string& table : source.names()) {
    try {
      const Head head = source.take(table);
      const SqliteStore::Entry entry = source.entry(table);
      target.run(
          "INSERT INTO baize.heads (name, records, generation, written_at, listing) "
          "VALUES ($1::text, $2::bigint, $3::bigint, $4::bigint, $5::bytea)",
          {table, bigint(head.records),
           bigint(new_generation != 0 ? new_generation : head.generation), bigint(entry.written_at),
           entry.listing});
      copy_records(source, table, head.records, target);
      copy_documents(source, table, target);
      source.release(table);
      if (!entry.listing.empty()) ++listed;
    } catch (const Damaged& damage) {
      throw Failure("table " + table + " is damaged (" + damage.what() +
                    "), so nothing was copied; see docs/durability.md");
    }
  }
  target.execute("COMMIT");
  return listed;
}

}  // namespace baize::store::postgres
