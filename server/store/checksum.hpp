#pragma once

// Checksums are stored, so the way that they are computed can never change.

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "store/documents.hpp"

namespace baize::store {

// The checksum of a record. It covers the table's name and the index too, so that a record which
// belongs elsewhere does not pass.
std::uint64_t record_checksum(std::string_view table, std::uint64_t index, std::string_view record);

// The checksum of a document, with its key and its table's name.
std::uint64_t document_checksum(std::string_view table, const Document& document);
// Throws Damaged unless that is the document's checksum.
void check_document(std::string_view table, const Document& document, std::uint64_t checksum);

// The checksum of the row that describes a table: its name, its numbers and its listing.
std::uint64_t head_checksum(std::string_view table, std::initializer_list<std::uint64_t> numbers,
                            std::string_view listing);

}  // namespace baize::store
