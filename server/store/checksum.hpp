#pragma once

// Stores keep these numbers, so they can never change.

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace baize::store {

// Bound to the record's place, so that one from another table or index does not pass.
std::uint64_t record_checksum(std::string_view table, std::uint64_t index, std::string_view record);

// Of the row that describes a table: its name, its numbers and its listing.
std::uint64_t head_checksum(std::string_view table, std::initializer_list<std::uint64_t> numbers,
                            std::string_view listing);

}  // namespace baize::store
