#include "store/checksum.hpp"

#include <xxhash.h>

#include "store/store.hpp"

namespace baize::store {
namespace {

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace

std::uint64_t record_checksum(std::string_view table, std::uint64_t index,
                              std::string_view record) {
  return hash(record, hash(table, index));
}

std::uint64_t document_checksum(std::string_view table, const Document& document) {
  return hash(document.bytes, hash(document.key, hash(table, 0)));
}

void check_document(std::string_view table, const Document& document, std::uint64_t checksum) {
  if (document_checksum(table, document) != checksum)
    throw Damaged("a document fails its checksum");
}

std::uint64_t head_checksum(std::string_view table, std::initializer_list<std::uint64_t> numbers,
                            std::string_view listing) {
  std::uint64_t seed = hash(table, 0);
  for (const std::uint64_t number : numbers) {
    XXH64_canonical_t big_endian;
    XXH64_canonicalFromHash(&big_endian, number);
    seed = XXH3_64bits_withSeed(&big_endian, sizeof big_endian, seed);
  }
  return hash(listing, seed);
}

}  // namespace baize::store
