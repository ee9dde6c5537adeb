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

void fill_page(store::Store& store, const std::string& after, std::size_t count,
               v1::TablePage& page) {
  std::vector<store::Listed> found = store.list(after, count + 1);
  if (found.size() > count) {
    found.pop_back();
    page.set_next_page(found.back().table);
  }
  for (const store::Listed& listed : found) {
    v1::TableEntry& entry = *page.add_tables();
    // A damaged entry must not hide the table.
    if (!entry.ParseFromString(listed.listing)) entry.Clear();
    entry.set_name(listed.table);
  }
}

}  // namespace

Service::Service(Runtime& runtime, store::Store& store, const Limits& limits)
    : context_(runtime, store, limits) {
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

void Service::list_tables(const v1::Request& request, std::size_t weight,
                          std::shared_ptr<Mailbox> to) {
  const Limits& limits = context_.limits;
  const std::size_t count =
      std::min({table::page_entries(request.list_tables().page_size(), limits), kListedAtOnce,
                limits.page_bytes() / (kTableNameBytes + kRowBytes)});
  context_.runtime.store_strand().post([this, id = request.id(),
                                        after = request.list_tables().page(), count, weight,
                                        to = std::move(to)] {
    v1::ServerMessage message;
    v1::Reply& reply = *message.mutable_reply();
    reply.set_id(id);
    try {
      fill_page(context_.store, after, count, *reply.mutable_tables());
    } catch (const store::Failure& failure) {
      spdlog::error("the tables cannot be listed: {}", failure.what());
      *reply.mutable_refusal() =
          table::make_refusal(v1::CODE_UNAVAILABLE, "the store is failing; try again soon");
    }
    Delivery delivery{{}, 1, weight, nullptr};
    wire::append_frame(delivery.frames, message);
    to->deliver(std::move(delivery));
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
