#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulation/fake_database.hpp"
#include "simulation/fake_lease.hpp"
#include "store/store.hpp"

namespace baize::tests {

// One process's store in a FakeDatabase. It follows the steps of store::PostgresStore, fails at the
// scenario's odds, and throws std::logic_error if the service breaks the store's contract.
class FakeSharedStore : public store::Store {
 public:
  FakeSharedStore(Stage& stage, FakeDatabase& database)
      : stage_(stage), database_(database), lease_(stage, database) {}

  FakeLease& lease() { return lease_; }
  // Makes every call fail until then. The lease has a connection of its own.
  void cut_off(Milliseconds until) { cut_until_ = until; }
  // A real process can be paused inside a call, after the store's look at the lease. A task cannot,
  // so this has the first call that now waits on the store's strand go by the lease as it is now.
  void check_lease_early(service::Strand& store_strand);

  store::Head take(const std::string& table) override;
  void release(const std::string& table) override;
  void discard(const std::string& table) override;
  std::vector<std::string> read(const std::string& table, std::uint64_t first,
                                std::size_t enough_bytes) override;
  std::vector<std::size_t> commit(std::span<const store::Write> writes) override;
  std::vector<store::Listed> list(const std::string& after, std::size_t count) override;
  void purge(std::uint64_t time) override;
  std::vector<store::Document> read_documents(const std::string& table, const store::KeyRange& keys,
                                              std::size_t enough_bytes) override;
  bool purge_documents(std::uint64_t time) override;
  store::Cluster* cluster() override { return &lease_; }

 private:
  // Gives the term in which the call starts, or 0 if it cannot reach the database.
  std::uint64_t try_call();
  // The same, but throws store::Failure in place of 0.
  std::uint64_t start_call();
  void fail_at(std::size_t odds, std::string_view event);
  FakeDatabase::Hold& hold_of(const std::string& table);

  Stage& stage_;
  FakeDatabase& database_;
  FakeLease lease_;
  Milliseconds cut_until_ = 0;
  std::optional<std::uint64_t> early_term_;
  std::map<std::string, FakeDatabase::Hold> held_;
};

}  // namespace baize::tests
