#include "service/service.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "baize/wire/framing.hpp"
#include "service/live_table.hpp"
#include "table/queries.hpp"
#include "table/refusal.hpp"

namespace baize::service {
namespace {

// Read from the store at a time, between commits.
constexpr std::size_t kListedAtOnce = 1'000;

// Adds one read's worth of tables, and moves `after` on. Says whether the page is whole. A page's
// name must not give away a table that the grant does not cover, so a full page is whole only at
// the next table that it does.
bool fill_page(store::Store& store, const Grant& grant, std::string& after, std::size_t count,
               Milliseconds now, v1::TablePage& page) {
  const std::optional<std::string> start = skip_uncovered(grant, after);
  if (!start) return true;
  const std::vector<store::Listed> found = store.list(*start, kListedAtOnce);
  for (const store::Listed& listed : found) {
    if (!covers(grant, listed.table)) continue;
    if (static_cast<std::size_t>(page.tables_size()) == count) {
      page.set_next_page(page.tables().rbegin()->name());
      return true;
    }
    v1::TableEntry& entry = *page.add_tables();
    // A damaged entry must not hide the table.
    if (!entry.ParseFromString(listed.listing)) entry.Clear();
    entry.set_name(listed.table);
    // A table that is not in memory is sealed as it loads, before anything can reach it.
    if (entry.round().deadline() != 0 && entry.round().deadline() <= now)
      entry.mutable_round()->set_sealed(true);
  }
  if (found.empty()) return true;
  after = found.back().table;
  return false;
}

}  // namespace

Service::Service(Runtime& runtime, store::Store& store, const Limits& limits,
                 ServiceOptions options)
    : context_(runtime, store, limits, std::move(options)) {
  if (context_.cluster != nullptr) {
    tenure_.emplace(context_, [this] { review_tables(); });
  } else {
    for (auto found = store.list("", kListedAtOnce); !found.empty();
         found = store.list(found.back().table, kListedAtOnce)) {
      for (const store::Listed& listed : found) context_.census.correct(listed.table, true);
    }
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

void Service::review_tables() {
  const std::lock_guard lock(mutex_);
  for (const auto& [name, table] : tables_) table->review();
}

void Service::list_tables(Submission submission) {
  std::string after = submission.items.front().request->list_tables().page();
  continue_listing(std::move(submission), std::move(after), {});
}

// Each read is a task of its own, so that a long search holds up no commit.
void Service::continue_listing(Submission submission, std::string after, v1::TablePage page) {
  context_.runtime.store_strand().post([this, submission = std::move(submission),
                                        after = std::move(after),
                                        page = std::move(page)]() mutable {
    const Submission::Item& item = submission.items.front();
    const std::size_t count =
        std::min({table::page_entries(item.request->list_tables().page_size(), context_.limits),
                  kListedAtOnce, context_.limits.page_bytes() / (kTableNameBytes + kRowBytes)});
    v1::ServerMessage message;
    v1::Reply& reply = *message.mutable_reply();
    reply.set_id(item.request->id());
    try {
      if (!fill_page(context_.store, *submission.grant, after, count, context_.runtime.wall_time(),
                     page)) {
        continue_listing(std::move(submission), std::move(after), std::move(page));
        return;
      }
      *reply.mutable_tables() = std::move(page);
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
