#include "records/large_replies.hpp"

#include <utility>

#include "records/keys.hpp"
#include "records/lookup.hpp"
#include "records/recorder.hpp"
#include "store/store.hpp"

namespace baize::records {

void set_aside_if_large(const v1::ChangeResult& result, Milliseconds key_life, stored::Key& key,
                        store::DocumentChanges& documents) {
  constexpr std::size_t kLargeBytes = 512;
  if (key.result().size() <= kLargeBytes) return;
  const std::string name = reply_key(key.epoch(), key.sequence());
  documents.add(name, std::move(*key.mutable_result()));
  documents.expiries.push_back({only(name), key.time() + key_life + kGraceTime});

  v1::ChangeResult rest;
  rest.set_first_id(result.first_id());
  rest.set_removed_count(result.removed_count());
  rest.set_removed_value(result.removed_value());
  rest.set_removed_truncated(!result.removed().empty());
  rest.set_stakes_truncated(!result.stakes().empty());
  rest.set_earlier_allowances_truncated(!result.earlier_allowances().empty());
  rest.set_deadline(result.deadline());
  key.set_result(rest.SerializeAsString());
  key.set_has_document(true);
}

void restore_result(const ReadDocuments& read, WorkMeter& work, v1::Reply& reply) {
  try {
    const auto found = read(only(reply_key(reply.epoch(), reply.sequence())), 0);
    if (found.empty()) return;
    work.scan(found.front().bytes.size());
    v1::ChangeResult whole;
    parse(found.front().bytes, whole);
    *reply.mutable_change() = std::move(whole);
  } catch (const store::Damaged&) {
    // The command was applied, and a refusal would say otherwise.
  }
}

}  // namespace baize::records
