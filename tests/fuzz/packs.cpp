#include "baize/client/mirror.hpp"
#include "baize/wire/checksum.hpp"
#include "fuzz/targets.hpp"

namespace baize::fuzz {
namespace {

using client::Mirror;

// The table is at sequence 1, and has one zone and the exposed chip 1.
Mirror small_table(bool include_covered) {
  v1::SnapshotPart part;
  require(parse("sequence: 1 last: true chips { id: 1 z: 1 radius: 1 state: STATE_EXPOSED } "
                "summary { counts { exposed: 1 } zones { number: 1 } totals { zone: 1 } }",
                part),
          "the snapshot can be read");
  part.mutable_summary()->set_checksum(
      wire::chip_hash({.id = 1, .z = 1, .radius = 10'000, .state = v1::STATE_EXPOSED}));
  Mirror mirror(include_covered);
  require(mirror.apply(part) == Mirror::Step::kApplied, "the snapshot is sound");
  return mirror;
}

// Gives whether the mirror took the whole pack.
bool unpack(const v1::Pack& pack, bool include_covered) {
  Mirror mirror = small_table(include_covered);
  Mirror plain = small_table(include_covered);
  client::PackReader reader(pack);
  v1::Update update;
  do {
    if (mirror.apply(reader, update) == Mirror::Step::kMismatch) {
      require(!mirror.valid(), "a mirror that has failed says so");
      require(!reader.is_malformed() || mirror.sequence() == 1, "a malformed pack is not applied");
      return false;
    }
    require(plain.apply(update) == Mirror::Step::kApplied, "an unpacked update stands alone");
  } while (reader.has_next());
  require(plain.checksum() == pack.checksum(), "a pack is taken only with the right checksum");
  return true;
}

}  // namespace

// The input is a pack in protobuf's text format, or else in binary.
bool run_packs(std::string_view input) {
  v1::Pack pack;
  if (!parse(input, pack) && !pack.ParseFromArray(input.data(), static_cast<int>(input.size())))
    return false;
  // A mirror stops at the first update that does not fit it, so the reader also runs alone.
  v1::Update update;
  for (client::PackReader reader(pack); reader.has_next();) reader.read(update);
  const bool with_covered = unpack(pack, true);
  return unpack(pack, false) && with_covered;
}

}  // namespace baize::fuzz
