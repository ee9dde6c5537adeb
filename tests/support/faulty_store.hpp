#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "store/memory_store.hpp"

namespace baize::tests {

enum class CommitFault : std::uint8_t { kNone, kLost, kFailsButApplies, kLeavesOutFirst };

// A store in memory that fails when told to, and throws std::logic_error if the service breaks the
// store's contract.
class FaultyStore : public store::MemoryStore {
 public:
  // Asked at each commit.
  std::function<CommitFault()> commit_fault = [] { return CommitFault::kNone; };
  // Asked at each take and read.
  std::function<bool()> load_fails = [] { return false; };
  // Told of each write as it becomes durable.
  std::function<void(const store::Write&)> on_durable = [](const store::Write&) {};
  std::uint64_t generation = 0;

  store::Head take(const std::string& table) override {
    if (load_fails()) throw store::Failure("the disk is away");
    names_.insert(table);
    store::Head head = MemoryStore::take(table);
    if (head.records != 0) head.generation = generation;
    return head;
  }

  void release(const std::string& table) override {
    names_.erase(table);
    MemoryStore::release(table);
  }

  // One record at a time, which is the least that the contract allows.
  std::vector<std::string> read(const std::string& table, std::uint64_t first,
                                std::size_t /*enough_bytes*/) override {
    require_taken(table);
    if (load_fails()) throw store::Failure("the disk is away");
    return MemoryStore::read(table, first, 0);
  }

  std::vector<std::size_t> commit(std::span<const store::Write> writes) override {
    for (const store::Write& write : writes) {
      require_taken(write.table);
      if (std::ranges::count(writes, write.table, &store::Write::table) != 1)
        throw std::logic_error("one commit writes twice to " + write.table);
    }
    const CommitFault fault = commit_fault();
    if (fault == CommitFault::kLost) throw store::Failure("the disk is full");
    std::vector<std::size_t> left_out;
    if (fault == CommitFault::kLeavesOutFirst) left_out.push_back(0);
    writes = writes.subspan(left_out.size());
    if (!MemoryStore::commit(writes).empty())
      throw std::logic_error("a write does not follow the stored records");
    for (const store::Write& write : writes) on_durable(write);
    if (fault == CommitFault::kFailsButApplies) throw store::Failure("the sync failed");
    return left_out;
  }

  std::vector<store::Document> read_documents(const std::string& table, const store::KeyRange& keys,
                                              std::size_t enough_bytes) override {
    if (load_fails()) throw store::Failure("the disk is away");
    return MemoryStore::read_documents(table, keys, enough_bytes);
  }

  // Makes a document of the store's only table vanish.
  void lose(const std::string& table, const std::string& key) {
    store::Write write{table, MemoryStore::take(table).records, {}, list("", 1).at(0).listing, 0};
    write.documents.expiries.push_back({{key, key + '\0'}, 0});
    MemoryStore::commit({&write, 1});
    purge_documents(0);
  }

  // What the end of the process does.
  void release_all() {
    while (!names_.empty()) release(std::string(*names_.begin()));
  }

 private:
  void require_taken(const std::string& table) const {
    if (!names_.contains(table)) throw std::logic_error(table + " is used without being taken");
  }

  std::set<std::string> names_;
};

}  // namespace baize::tests
