#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "store/memory_documents.hpp"
#include "store/store.hpp"

namespace baize::store {

// Keeps tables for as long as the process lives. The store's thread alone uses its members, but
// for the documents.
class MemoryStore : public Store {
 public:
  Head take(const std::string& table) override;
  void release(const std::string& table) override { taken_.erase(table); }
  void discard(const std::string& table) override;
  std::vector<std::string> read(const std::string& table, std::uint64_t first,
                                std::size_t enough_bytes) override;
  std::vector<std::size_t> commit(std::span<const Write> writes) override;
  std::vector<Listed> list(const std::string& after, std::size_t count) override;
  void purge(std::uint64_t time) override;
  std::vector<Document> read_documents(const std::string& table, const KeyRange& keys,
                                       std::size_t enough_bytes) override {
    return documents_.read(table, keys, enough_bytes);
  }
  bool purge_documents(std::uint64_t time) override { return documents_.purge(time); }

  std::size_t count_documents() const { return documents_.size(); }

 private:
  struct Table {
    std::vector<std::string> records;
    std::string listing;
    std::uint64_t written_at = 0;
  };

  std::map<std::string, Table> tables_;
  std::set<std::string> taken_;
  std::uint64_t purged_through_ = 0;
  MemoryDocuments documents_;
};

}  // namespace baize::store
