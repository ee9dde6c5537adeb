#pragma once

#include <chrono>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "store/cluster.hpp"
#include "store/postgres/lease.hpp"
#include "store/postgres/session.hpp"
#include "store/store.hpp"

namespace baize::store {

// Keeps tables in a PostgreSQL database that several nodes share. Taking a name gives its row a new
// fencing token, called its fence. Every read and write is conditional on that fence, so whatever
// clocks and leases do, no two nodes both add to a table. Calls fail at once while the lease is not
// in force.
class PostgresStore : public Store, private Cluster {
 public:
  PostgresStore(const postgres::Url& url, std::chrono::milliseconds lease);

  Head take(const std::string& table) override;
  void release(const std::string& table) override;
  void discard(const std::string& table) override;
  std::vector<std::string> read(const std::string& table, std::uint64_t first,
                                std::size_t enough_bytes) override;
  std::vector<std::size_t> commit(std::span<const Write> writes) override;
  std::vector<Listed> list(const std::string& after, std::size_t count) override;
  void purge(std::uint64_t time) override;
  std::vector<Document> read_documents(const std::string& table, const KeyRange& keys,
                                       std::size_t enough_bytes) override;
  bool purge_documents(std::uint64_t time) override;
  Cluster* cluster() override { return this; }

 private:
  struct Held {
    std::uint64_t fence = 0;
    // The position of record 0.
    std::uint64_t start = 0;
    std::uint64_t records = 0;
  };

  void join(const Node& self) override;
  void leave() override { lease_.end(); }
  std::uint64_t term() const override { return lease_.term(); }
  std::string trouble() const override { return lease_.trouble(); }
  std::size_t count_listed() override;

  postgres::Session::Settings session_settings(const char* purpose);
  postgres::Rows claim(const std::string& table);
  // Runs a query on names that this node has not taken, and waits until what it read is durable.
  postgres::Rows query_durable(const char* sql, std::initializer_list<std::string_view> parameters);

  const std::string description_;
  // Any thread may use the lease, which has a mutex of its own.
  postgres::Lease lease_;
  // This node's id, encoded as a statement's parameter.
  const std::string node_;
  // Set by `join`, before any name is taken, and constant from then on.
  std::string address_;
  // Used on the store's thread alone.
  postgres::Session session_;
  // Used on the thread that reads documents alone. It connects when it is first needed.
  postgres::Session reader_;
  // The names that this node has taken. Used on the store's thread alone.
  std::unordered_map<std::string, Held> held_;
};

}  // namespace baize::store
