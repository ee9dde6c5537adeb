#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace baize::table {

struct Allowance {
  std::string owner;
  std::uint64_t value = 0;
};

// How much each owner may stake on the table in this round. An allowance of 0 takes no room.
class Allowances {
 public:
  std::uint64_t of(std::string_view owner) const {
    const auto found = by_owner_.find(owner);
    return found == by_owner_.end() ? 0 : found->second;
  }

  void set(const Allowance& allowance) {
    if (allowance.value == 0) {
      by_owner_.erase(allowance.owner);
    } else {
      by_owner_[allowance.owner] = allowance.value;
    }
  }

  std::size_t size() const { return by_owner_.size(); }

  // Calls visit(owner, value) for each, in no order.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [owner, value] : by_owner_) visit(owner, value);
  }

 private:
  // This lets a view be looked up without making a string of it.
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  boost::unordered_flat_map<std::string, std::uint64_t, Hash, std::equal_to<>> by_owner_;
};

}  // namespace baize::table
