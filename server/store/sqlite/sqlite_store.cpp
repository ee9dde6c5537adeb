#include "store/sqlite/sqlite_store.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <random>
#include <utility>

#include "base/assert.hpp"
#include "store/checksum.hpp"

namespace baize::store {
namespace {

using sqlite::Blob;
using sqlite::Rows;

// A record's id is its table's number and then its index, so a table's records lie together, in
// order, with no second index to write.
constexpr unsigned kIndexBits = 28;
constexpr std::uint64_t kLastIndex = (std::uint64_t{1} << kIndexBits) - 1;
constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

}  // namespace

std::uint64_t SqliteStore::Row::checksum(std::string_view table) const {
  return head_checksum(table, {number, records, generation, written_at}, listing);
}

std::uint64_t SqliteStore::Row::id(std::uint64_t index) const {
  return (number << kIndexBits) + index;
}

SqliteStore::SqliteStore(const std::filesystem::path& file, Purpose purpose)
    : file_(file), reader_(file) {
  // After a failed sync, Linux shows bytes that it will never save. If the server then died, they
  // are a commit in the log, and every later commit would be lost with them.
  database_.rewrite_log();
  sync_log();
  if (purpose == Purpose::kServe && is_backup()) renew_generations();
}

std::uint64_t SqliteStore::purged_through() {
  Rows rows = find_purged_.query();
  if (!rows.next()) throw Damaged("the row that describes the store is missing");
  return rows.number(0);
}

std::set<std::string> SqliteStore::names() { return names_after("", kAll); }

SqliteStore::Entry SqliteStore::entry(const std::string& table) const {
  const Row& row = taken_.at(table).value();
  return {row.listing, row.written_at};
}

void SqliteStore::transact(const std::function<void()>& work) {
  try {
    database_.transact(work);
  } catch (...) {
    is_log_synced_ = false;
    throw;
  }
}

// Makes one small commit, which is synced. That makes durable all that the log shows, and
// overwrites the start of a failed commit, which a restart would otherwise find and accept.
void SqliteStore::sync_log() {
  transact([this] {
    database_.execute("UPDATE store SET settlings = settlings + 1");
    if (database_.changed_rows() != 1) throw Damaged("the row that describes the store is missing");
  });
  is_log_synced_ = true;
}

void SqliteStore::renew_generations() {
  std::random_device random;
  transact([&] {
    for (const std::string& table : names()) {
      std::optional<Row> row = find_if_undamaged(table);
      if (!row) continue;
      row->generation = std::uniform_int_distribution<std::uint64_t>(1)(random);
      put_head(table, *row);
    }
    database_.execute("UPDATE store SET is_backup = 0");
  });
}

SqliteStore::Row SqliteStore::find(const std::string& table) {
  Rows name = find_name_.query(table);
  Rows head = find_head_.query(table);
  const bool has_name = name.next();
  if (has_name != head.next())
    throw Damaged(has_name ? "its head row is missing" : "its name row is missing");
  if (!has_name) return {};
  Row row{head.number(0), head.number(1), head.number(2), head.number(3),
          std::string(head.bytes(4))};
  if (row.checksum(table) != head.number(5)) throw Damaged("its head row fails its checksum");
  if (row.number != name.number(0)) throw Damaged("its name row and its head row disagree");
  return row;
}

std::optional<SqliteStore::Row> SqliteStore::find_if_undamaged(const std::string& table) {
  try {
    return find(table);
  } catch (const Damaged&) {
    // The damage is reported when the table is taken.
    return std::nullopt;
  }
}

Head SqliteStore::take(const std::string& table) {
  // A name is taken twice only after trouble, and then the cache may hold a page that was misread.
  if (taken_.contains(table)) database_.execute("PRAGMA shrink_memory");
  std::optional<Row>& taken = taken_[table];
  taken.reset();
  if (!is_log_synced_) sync_log();
  Row row = find(table);
  if (row.number != 0 && has_record_.query(row.id(row.records)).next())
    throw Damaged("it has more records than its head row says");
  if (unwritable_.contains(table)) {
    // A trial write throws Damaged again if the damage is still there.
    database_.transact(
        [&] {
          apply({table, 0, {""}, {}, 0}, row);
        },
        sqlite::Database::Ending::kRollBack);
    unwritable_.erase(table);
  }
  taken = std::move(row);
  return {taken->records, taken->generation, 0, purged_through()};
}

void SqliteStore::discard(const std::string& table) {
  // Records stay where they are if the number that finds them cannot be trusted, or if they lie on
  // a broken page. They do no harm there, since a number is never given out again.
  try {
    transact([&] {
      forget(table, find(table));
      documents_.discard(table);
    });
  } catch (const Damaged&) {
    transact([&] {
      forget(table, Row());
      documents_.discard(table);
    });
  }
  taken_.at(table).reset();
  unwritable_.erase(table);
}

std::vector<std::string> SqliteStore::read(const std::string& table, std::uint64_t first,
                                           std::size_t enough_bytes) {
  const Row& row = taken_.at(table).value();
  BAIZE_ASSERT(first < row.records);
  Rows rows = find_records_.query(row.id(first), row.id(kLastIndex));
  std::vector<std::string> found;
  std::size_t bytes = 0;
  std::uint64_t index = first;
  do {
    if (!rows.next() || rows.number(0) != row.id(index))
      throw Damaged("record " + std::to_string(index) + " is missing");
    const std::string& record = found.emplace_back(rows.bytes(2));
    if (record_checksum(table, index, record) != rows.number(1))
      throw Damaged("record " + std::to_string(index) + " fails its checksum");
    bytes += record.size();
  } while (++index < row.records && bytes < enough_bytes);
  return found;
}

std::vector<std::size_t> SqliteStore::commit(std::span<const Write> writes) {
  std::vector<std::optional<Row>> rows(writes.size());
  const Write* current = nullptr;
  try {
    transact([&] {
      for (std::size_t index = 0; index < writes.size(); ++index) {
        current = &writes[index];
        if (fits(*current)) rows[index] = apply(*current, *taken_.at(current->table));
      }
      current = nullptr;
    });
  } catch (const Damaged&) {
    if (current == nullptr) throw;
    // A broken page in one table's way must not fail the others, commit after commit.
    unwritable_.insert(current->table);
    taken_.at(current->table).reset();
    return commit(writes);
  }

  std::vector<std::size_t> left_out;
  for (std::size_t index = 0; index < writes.size(); ++index) {
    if (rows[index]) {
      taken_.at(writes[index].table) = std::move(rows[index]);
    } else {
      left_out.push_back(index);
    }
  }
  return left_out;
}

bool SqliteStore::fits(const Write& write) const {
  const auto taken = taken_.find(write.table);
  return taken != taken_.end() && taken->second &&
         (write.first == 0 || write.first == taken->second->records) &&
         write.first + write.records.size() <= kLastIndex;
}

SqliteStore::Row SqliteStore::apply(const Write& write, const Row& before) {
  Row row{before.number, write.first, before.generation, write.written_at, write.listing};
  if (row.number == 0) {
    add_name_.run(write.table);
    row.number = database_.last_row();
    add_head_.run(write.table, row.number);
  } else if (write.first == 0) {
    // The old records are removed first, so that the new ones reuse their pages.
    remove_records_.run(row.id(0), row.id(kLastIndex));
  }
  for (const std::string& record : write.records) {
    add_record_.run(row.id(row.records), record_checksum(write.table, row.records, record),
                    Blob{record});
    ++row.records;
  }
  documents_.apply(write.table, write.documents);
  put_head(write.table, row);
  return row;
}

void SqliteStore::put_head(const std::string& table, const Row& row) {
  put_head_.run(row.records, row.generation, row.written_at, Blob{row.listing}, row.checksum(table),
                table);
  if (database_.changed_rows() != 1) throw Damaged("its head row is missing");
}

// Reads both `names` and `heads`, so that damage to one of them hides no table.
std::set<std::string> SqliteStore::names_after(const std::string& after, std::size_t count) {
  std::set<std::string> names;
  bool is_one_damaged = false;
  for (sqlite::Statement* statement : {&list_names_, &list_heads_}) {
    try {
      Rows rows = statement->query(after);
      for (std::size_t seen = 0; seen < count && rows.next(); ++seen) {
        // On a damaged page a name can be out of order, and paging from it would never end.
        if (rows.bytes(0) > after) names.emplace(rows.bytes(0));
      }
    } catch (const Damaged&) {
      if (std::exchange(is_one_damaged, true)) throw;
    }
  }
  while (names.size() > count) names.erase(std::prev(names.end()));
  return names;
}

std::vector<Listed> SqliteStore::list(const std::string& after, std::size_t count) {
  std::vector<Listed> found;
  std::string last = after;
  while (found.size() < count) {
    const std::set<std::string> names = names_after(last, count - found.size());
    if (names.empty()) break;
    for (const std::string& table : names) {
      std::optional<Row> row = find_if_undamaged(table);
      if (!row) {
        found.push_back({table, {}});
      } else if (!row->listing.empty()) {
        found.push_back({table, std::move(row->listing)});
      }
    }
    last = *names.rbegin();
  }
  return found;
}

void SqliteStore::purge(std::uint64_t time) {
  const std::uint64_t latest = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string> expired;
  for (Rows rows = list_expired_.query(std::min(time, latest)); rows.next();) {
    if (std::string table(rows.bytes(0)); !taken_.contains(table))
      expired.push_back(std::move(table));
  }
  if (expired.empty()) return;
  transact([&] {
    for (const std::string& table : expired) {
      // A damaged table is kept, because the damage may be all that makes it look deleted.
      const std::optional<Row> row = find_if_undamaged(table);
      if (!row) continue;
      forget(table, *row);
      raise_purged_.run(row->written_at);
    }
  });
}

std::vector<Document> SqliteStore::read_documents(const std::string& table, const KeyRange& keys,
                                                  std::size_t enough_bytes) {
  return reader_.read(table, keys, enough_bytes);
}

bool SqliteStore::purge_documents(std::uint64_t time) {
  if (!documents_.has_expired(time)) return false;
  try {
    transact([&] { documents_.purge(time); });
  } catch (const Damaged&) {
    // A broken page must not keep all later documents from being purged.
    constexpr std::uint64_t kDay = 86'400'000;
    transact([&] { documents_.postpone_last(time + kDay); });
    throw;
  }
  return true;
}

void SqliteStore::forget(const std::string& table, const Row& row) {
  if (row.number != 0) remove_records_.run(row.id(0), row.id(kLastIndex));
  remove_head_.run(table);
  remove_name_.run(table);
}

}  // namespace baize::store
