#pragma once

#include <cstdint>
#include <memory>

#include "service/context.hpp"

namespace baize::service {

// What a node of a cluster must do with no request to prompt it: notice that its lease has lapsed,
// and count the tables that other nodes create and delete.
class Tenure {
 public:
  // The store has a cluster. Calls `on_change` when tables that were taken before may be lost.
  Tenure(Context& context, Task on_change);

 private:
  void check_lease();
  void count_tables();

  Context& context_;
  const Task on_change_;
  // Not the store's, which may be waiting for the database.
  const std::shared_ptr<Strand> strand_;
  std::uint64_t term_;
  bool has_trouble_ = false;
};

}  // namespace baize::service
