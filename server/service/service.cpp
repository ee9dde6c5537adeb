#include "service/service.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "baize/wire/framing.hpp"
#include "service/live_table.hpp"
#include "table/queries.hpp"
#include "table/refusal.hpp"

namespace baize::service {
namespace {

// Read from the store at a time, between commits.
constexpr std::size_t kListedAtOnce = 1'000;

// A page's name must not give away a table that the grant does not cover, so this reads on to the
// next table that it does.
void fill_page(store::Store& store, const Grant& grant, std::string after, std::size_t count,
               Milliseconds now, v1::TablePage& page) {
  for (auto found = store.list(after, kListedAtOnce); !found.empty();
       found = store.list(after, kListedAtOnce)) {
    for (const store::Listed& listed : found) {
      if (!covers(grant, listed.table)) continue;
      if (static_cast<std::size_t>(page.tables_size()) == count) {
        page.set_next_page(page.tables().rbegin()->name());
        return;
      }
      v1::TableEntry& entry = *page.add_tables();
      // A damaged entry must not hide the table.
      if (!entry.ParseFromString(listed.listing)) entry.Clear();
      entry.set_name(listed.table);
      // A table that is not in memory is sealed as it loads, before anything can reach it.
      if (entry.round().deadline() != 0 && entry.round().deadline() <= now)
        entry.mutable_round()->set_sealed(true);
    }
    after = found.back().table;
  }
}

}  // namespace

Service::Service(Runtime& runtime, store::Store& store, const Limits& limits,
                 ServiceOptions options)
    : context_(runtime, store, limits, std::move(options)) {
  for (auto found = store.list("", kListedAtOnce); !found.empty();
       found = store.list(found.back().table, kListedAtOnce)) {
    for (const store::Listed& listed : found) context_.census.add(listed.table);
  }
  runtime.store_strand().post([this] { purge(); });
}

void Service::submit(const std::string& table, Submission submission) {
  // Held throughout, so that the table cannot retire between being found and getting its mail.
  const std::lock_guard lock(mutex_);
  std::shared_ptr<LiveTable>& live = tables_[table];
  if (!live)
    live = std::make_shared<LiveTable>(context_, table,
                                       [this](LiveTable& idle) { return retire(idle); });
  live->submit(std::move(submission));
}

bool Service::retire(LiveTable& table) {
  const std::lock_guard lock(mutex_);
  if (table.has_mail()) return false;
  // Under the lock, so that it comes before the name is taken again.
  context_.runtime.store_strand().post(
      [this, name = table.name()] { context_.store.release(name); });
  tables_.erase(table.name());
  return true;
}

void Service::list_tables(Submission submission) {
  context_.runtime.store_strand().post([this, submission = std::move(submission)] {
    const Submission::Item& item = submission.items.front();
    const v1::ListTables& query = item.request->list_tables();
    const std::size_t count =
        std::min({table::page_entries(query.page_size(), context_.limits), kListedAtOnce,
                  context_.limits.page_bytes() / (kTableNameBytes + kRowBytes)});
    v1::ServerMessage message;
    v1::Reply& reply = *message.mutable_reply();
    reply.set_id(item.request->id());
    try {
      fill_page(context_.store, *submission.grant, query.page(), count,
                context_.runtime.wall_time(), *reply.mutable_tables());
    } catch (const store::Failure& failure) {
      spdlog::error("the tables cannot be listed: {}", failure.what());
      *reply.mutable_refusal() =
          table::make_refusal(v1::CODE_UNAVAILABLE, "the store is failing; try again soon");
      context_.observer->store_failed();
      context_.observer->refused(v1::CODE_UNAVAILABLE);
    }
    Outbox outbox;
    wire::append_frame(outbox.add(submission, item), message);
    outbox.send();
  });
}

std::size_t Service::tables_in_memory() const {
  const std::lock_guard lock(mutex_);
  return tables_.size();
}

// A deleted table's name stays in the store for as long as its keys live.
void Service::purge() {
  try {
    context_.store.purge(context_.runtime.wall_time());
  } catch (const store::Failure& failure) {
    spdlog::warn("deleted tables cannot be purged yet: {}", failure.what());
  }
  context_.runtime.store_strand().post_after(context_.limits.key_milliseconds, [this] { purge(); });
}

}  // namespace baize::service
