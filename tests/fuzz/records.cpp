#include <optional>
#include <utility>
#include <vector>

#include "codec/replay.hpp"
#include "fuzz/targets.hpp"
#include "service/tables/table_state.hpp"
#include "store/memory_documents.hpp"
#include "store/store.hpp"
#include "support/simulated_runtime.hpp"

namespace baize::fuzz {
namespace {

constexpr Milliseconds kNow = tests::SimulatedRuntime::kStart;

std::vector<v1::Request> read_requests(std::initializer_list<const char*> texts) {
  std::vector<v1::Request> requests;
  for (const char* text : texts) require(parse(text, requests.emplace_back()), "a request parses");
  return requests;
}

// A table that was loaded, and the records that it would have in the store.
class Loaded {
 public:
  Loaded(std::vector<std::string> records, store::MemoryDocuments& documents)
      : records_(std::move(records)), documents_(documents) {
    service::StoredState stored(limits_);
    for (const std::string& record : records_) stored.replay(record, 0);
    state_.emplace("t", std::move(stored), 0, limits_, counter_, runtime_);
  }

  std::string ask(const v1::Request& request) {
    v1::Reply reply;
    std::string updates;
    stored::Record record;
    store::DocumentChanges changes;
    if (state_->needs_migration()) {
      service::Outcome migration{reply, *record.add_entries(), changes, updates};
      state_->migrate(migration);
    }
    service::Outcome outcome{reply, *record.add_entries(), changes, updates};
    WorkMeter work;
    state_->answer({request, dealer_, 0, kNow, work}, outcome);
    records_.push_back(record.SerializeAsString());
    documents_.apply("t", changes);
    try {
      const records::ReadDocuments read = [this](const store::KeyRange& keys, std::size_t bytes) {
        return documents_.read("t", keys, bytes);
      };
      if (outcome.finish) outcome.finish(read, work, reply);
    } catch (const table::Refused& refused) {
      return refused.what();
    } catch (const store::Damaged& damage) {
      return damage.what();
    }
    return reply.SerializeAsString();
  }

  std::string look() {
    static const std::vector<v1::Request> queries = read_requests(
        {"get_summary {}", "list_chips {}", "get_totals {}", "get_totals { round: 1 }",
         "list_rounds {}", "list_bets {}", "hit { probe { circle { radius: 2 } } }"});
    std::string replies = state_->listing();
    for (const v1::Request& query : queries) replies += ask(query);
    return replies;
  }

  const std::vector<std::string>& journal() const { return records_; }
  std::vector<std::string> snapshot() { return state_->save(kNow); }

 private:
  const Limits limits_;
  const service::Grant dealer_{{"", v1::ROLE_DEALER, {"*"}, 0, 0}, {}};
  tests::SimulatedRuntime runtime_{1};
  service::TableCounter counter_;
  std::vector<std::string> records_;
  store::MemoryDocuments& documents_;
  std::optional<service::TableState> state_;
};

}  // namespace

// Records are either called damaged, or give a table that works and can be stored again.
bool run_records(std::string_view input) {
  static const std::vector<v1::Request> commands = read_requests({
      "key { name: 'a' } change { drops { at {} radius: 1 value: 1 } }",
      "key { name: 'b' counter: 2 lowest_unanswered: 2 } change { drops { zone: 'a' radius: 1 } }",
      "change { moves { id: 2 to { x: 1 } } }",
      "change { remove { ids: 1 } }",
      "set_zones { zones { name: 'b' shape { rect { width: 2 height: 2 } } budget: 1 } }",
      "seal {}",
      "change { remove { matching { owner: 'ann' } } }",
      "remove_zones { names: 'a' }",
      "open_round { milliseconds: 1 }",
  });
  stored::Record record;
  const bool is_text = parse(input, record);
  store::MemoryDocuments documents;
  std::optional<Loaded> table;
  try {
    table.emplace(std::vector{is_text ? record.SerializeAsString() : std::string(input)},
                  documents);
  } catch (const codec::Damaged&) {
    return false;
  }
  const std::string loaded = table->look();
  require(Loaded(table->snapshot(), documents).look() == loaded, "a snapshot holds the table");
  for (const v1::Request& command : commands) table->ask(command);
  require(Loaded(table->journal(), documents).look() == table->look(),
          "the journal holds the table");
  return true;
}

}  // namespace baize::fuzz
