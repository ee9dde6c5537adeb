#include "records/keys.hpp"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "base/assert.hpp"

namespace baize::records {
namespace {

using NumberBytes = std::array<unsigned char, 8>;

std::string make_key(char letter, std::initializer_list<std::uint64_t> numbers) {
  std::string key(1, letter);
  for (const std::uint64_t number : numbers) {
    NumberBytes bytes{};
    boost::endian::store_big_u64(bytes.data(), number);
    key.append(bytes.begin(), bytes.end());
  }
  return key;
}

std::uint64_t last_number_in(std::string_view key) {
  NumberBytes bytes{};
  BAIZE_ASSERT(key.size() > bytes.size());
  std::copy(key.end() - bytes.size(), key.end(), bytes.begin());
  return boost::endian::load_big_u64(bytes.data());
}

}  // namespace

std::string round_key(std::uint64_t serial) { return make_key('r', {~serial}); }

store::KeyRange round_keys(std::uint64_t newest, std::uint64_t oldest) {
  return {round_key(newest), round_key(oldest - 1)};
}

// The keys must sort as the rows do, by zone and then owner. So two zero bytes end the zone's name,
// and a zero byte within the name is followed by a one.
std::string totals_key(std::uint64_t serial, std::string_view zone, std::string_view owner) {
  std::string key = make_key('t', {serial});
  for (const char byte : zone) {
    key += byte;
    if (byte == '\0') key += '\1';
  }
  return key.append(2, '\0').append(owner);
}

// No text in UTF-8 has this byte.
std::string last_totals_key(std::uint64_t serial) { return make_key('t', {serial}) + '\xFF'; }

store::KeyRange totals_keys(std::uint64_t serial) {
  return {make_key('t', {serial}), make_key('t', {serial + 1})};
}

std::string bets_key(std::uint64_t serial, std::uint64_t end_row) {
  return make_key('b', {serial, end_row});
}

store::KeyRange bets_keys(std::uint64_t serial) {
  return {bets_key(serial, 0), bets_key(serial + 1, 0)};
}

std::string epoch_key(std::uint64_t epoch) { return make_key('e', {epoch}); }

std::string reply_key(std::uint64_t epoch, std::uint64_t sequence) {
  return make_key('k', {epoch, sequence});
}

store::KeyRange only(const std::string& key) { return {key, key + '\0'}; }

std::uint64_t serial_in(std::string_view key_of_round) { return ~last_number_in(key_of_round); }

std::uint64_t end_row_in(std::string_view key_of_bets) { return last_number_in(key_of_bets); }

}  // namespace baize::records
