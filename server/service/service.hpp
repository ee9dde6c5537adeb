#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "service/context.hpp"
#include "service/mail.hpp"
#include "service/tenure.hpp"

namespace baize::service {

class LiveTable;

// All tables, as connections see them. Any thread may call it. It must outlive the last task that
// the runtime runs.
class Service {
 public:
  // Reads the store's list of tables, so it may throw store::Failure. A store that has a cluster
  // must have joined it.
  Service(Runtime& runtime, store::Store& store, const Limits& limits, ServiceOptions options = {});

  Context& context() { return context_; }

  // Loads the table if it is not in memory.
  void submit(const std::string& table, Submission submission);

  // Answers one ListTables, with the tables that its grant covers.
  void list_tables(Submission submission);

  std::size_t tables_in_memory() const;

 private:
  bool retire(LiveTable& table);
  void continue_listing(Submission submission, std::string after, v1::TablePage page);
  void purge();
  void review_tables();

  Context context_;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<LiveTable>> tables_;
  std::optional<Tenure> tenure_;
};

}  // namespace baize::service
