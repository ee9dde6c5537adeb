#include "simulation/fake_shared_store.hpp"

#include <algorithm>
#include <utility>

namespace baize::tests {

void FakeSharedStore::check_lease_early(service::Strand& store_strand) {
  early_term_ = lease_.term();
  store_strand.post([this] { early_term_.reset(); });
}

std::uint64_t FakeSharedStore::try_call() {
  const std::uint64_t term = std::exchange(early_term_, std::nullopt).value_or(lease_.term());
  return stage_.now < cut_until_ ? 0 : term;
}

std::uint64_t FakeSharedStore::start_call() {
  const std::uint64_t term = try_call();
  if (term == 0) throw store::Failure("this node is out of touch with the database");
  return term;
}

void FakeSharedStore::fail_at(std::size_t odds, std::string_view event) {
  if (stage_.strikes(odds, event)) throw store::Failure(std::string(event));
}

FakeDatabase::Hold& FakeSharedStore::hold_of(const std::string& table) {
  require(held_.contains(table), "a name is taken before it is used");
  return held_.at(table);
}

store::Head FakeSharedStore::take(const std::string& table) {
  const std::uint64_t term = start_call();
  fail_at(stage_.scenario.load_odds, "load failed");
  const std::string owner = database_.owner(table, lease_.node());
  if (owner == lease_.address()) {
    ++stage_.events["table held by the node's last process"];
    throw store::Moved({});
  }
  if (!owner.empty()) throw store::Moved({owner, ""});
  const FakeDatabase::Hold hold = database_.take(table, lease_.node());
  fail_at(stage_.scenario.load_odds, "take failed but applied");
  held_[table] = hold;
  return {hold.records, 0, term, database_.purged_through()};
}

void FakeSharedStore::release(const std::string& table) {
  const auto held = held_.extract(table);
  if (!held || try_call() == 0 || stage_.strikes(stage_.scenario.load_odds / 4, "release lost"))
    return;
  database_.release(table, held.mapped());
}

void FakeSharedStore::discard(const std::string& table) {
  start_call();
  database_.discard(table, hold_of(table));
  held_.erase(table);
}

// One record at a time, which is the least that the contract allows.
std::vector<std::string> FakeSharedStore::read(const std::string& table, std::uint64_t first,
                                               std::size_t /*enough_bytes*/) {
  const FakeDatabase::Hold& hold = hold_of(table);
  start_call();
  fail_at(stage_.scenario.load_odds, "load failed");
  return {database_.read(table, hold, first)};
}

std::vector<std::size_t> FakeSharedStore::commit(std::span<const store::Write> writes) {
  std::vector<FakeDatabase::FencedWrite> fenced;
  for (const store::Write& write : writes) {
    const FakeDatabase::Hold& hold = hold_of(write.table);
    require(std::ranges::count(writes, write.table, &store::Write::table) == 1,
            "a commit writes once to a table");
    require(write.first == 0 || write.first == hold.records, "a write follows the stored records");
    fenced.push_back({hold, write});
  }
  if (start_call() != lease_.term())
    ++stage_.events["node paused between its lease check and its commit"];

  const std::size_t odds = 3 * stage_.scenario.commit_odds;
  fail_at(odds, "shared commit lost");
  if (stage_.strikes(odds, "shared commit late")) {
    // It races the node's next take at once, or another node's later.
    const Milliseconds delay =
        stage_.random.one_in(2) ? 0 : stage_.random.below(2 * stage_.scenario.lease);
    database_.commit_late(stage_.now + delay, std::move(fenced));
    throw store::Failure("the commit timed out");
  }
  std::vector<std::size_t> left_out = database_.commit(fenced);
  fail_at(odds, "shared commit failed but applied");

  for (std::size_t index = 0; index < writes.size(); ++index) {
    const store::Write& write = writes[index];
    if (std::ranges::count(left_out, index) == 0) {
      hold_of(write.table) = fenced[index].hold.after(write);
    } else if (!database_.owner(write.table, lease_.node()).empty()) {
      ++stage_.events["fence lost to another node"];
    }
  }
  return left_out;
}

std::vector<store::Listed> FakeSharedStore::list(const std::string& after, std::size_t count) {
  start_call();
  return database_.list(after, count);
}

void FakeSharedStore::purge(std::uint64_t time) {
  start_call();
  database_.purge(time, lease_.node(), held_);
}

// One document at a time, which is the least that the contract allows.
std::vector<store::Document> FakeSharedStore::read_documents(const std::string& table,
                                                             const store::KeyRange& keys,
                                                             std::size_t /*enough_bytes*/) {
  if (stage_.now < cut_until_ || lease_.term() == 0)
    throw store::Failure("this node is out of touch with the database");
  fail_at(stage_.scenario.load_odds, "load failed");
  return database_.documents().read(table, keys, 0);
}

bool FakeSharedStore::purge_documents(std::uint64_t time) {
  start_call();
  return database_.documents().purge(time);
}

}  // namespace baize::tests
