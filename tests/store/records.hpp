#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "store/store.hpp"

namespace baize::store {

using Records = std::vector<std::string>;
using Writes = std::vector<Write>;

// Takes the name.
inline Records read_all(Store& store, const std::string& table) {
  const Head head = store.take(table);
  Records all;
  while (all.size() < head.records) {
    for (std::string& record : store.read(table, all.size(), 1 << 20))
      all.push_back(std::move(record));
  }
  return all;
}

// Takes the name, and adds to a listed table.
inline void append(Store& store, const std::string& table, Records records) {
  const std::uint64_t first = store.take(table).records;
  EXPECT_TRUE(store.commit(Writes{{table, first, std::move(records), "listed", 0}}).empty());
}

inline std::vector<std::string> names(const std::vector<Listed>& found) {
  std::vector<std::string> all;
  all.reserve(found.size());
  for (const Listed& listed : found) all.push_back(listed.table);
  return all;
}

}  // namespace baize::store
