#include "watches.hpp"

#include <utility>

#include "inspect.hpp"

namespace baize::client::detail {
namespace {

// Past this, new snapshots plainly do not help, and asking on would only load the server.
constexpr unsigned kMaxMismatchesInARow = 3;

v1::Request unwatch_request(const std::string& table) {
  v1::Request request;
  request.set_table(table);
  request.mutable_unwatch();
  return request;
}

}  // namespace

std::shared_ptr<const Mirror> Watches::watch(const std::string& table, WatchHandlers handlers,
                                             WatchOptions options) {
  const auto watch =
      std::make_shared<Watch>(Watch{std::move(handlers), Mirror(options.include_covered)});
  start(table, *watch);
  watches_[table] = watch;
  return {watch, &watch->mirror};
}

void Watches::unwatch(const std::string& table) {
  const auto node = watches_.extract(table);
  if (node) submit(unwatch_request(table));
}

void Watches::disconnected(const Node& node) {
  for (const auto& [table, watch] : watches_) {
    if (watch->running_on == &node) start(table, *watch);
  }
}

void Watches::start(const std::string& table, Watch& watch) {
  watch.running_on = nullptr;
  watch.mirror.discard_parts();
  v1::Request request;
  request.set_table(table);
  request.mutable_watch()->set_include_covered(watch.mirror.includes_covered());
  if (watch.mirror.valid()) *request.mutable_watch()->mutable_after() = watch.mirror.cursor();
  submit(std::move(request));
}

void Watches::submit(v1::Request request) {
  const std::string table = request.table();
  std::uint64_t& id = requests_[table];
  pipeline_.cancel(id);
  id = pipeline_.add(std::move(request),
                     [this, table](const Result& result) { on_result(table, result); });
}

void Watches::on_result(const std::string& table, const Result& result) {
  const auto request = requests_.find(table);
  if (request == requests_.end() || request->second != result.reply.id()) return;
  requests_.erase(request);

  const auto found = watches_.find(table);
  if (found == watches_.end()) return;
  if (pipeline_.closed()) {
    end(table, *pipeline_.closed());
  } else if (result.accepted()) {
    found->second->running_on = pipeline_.answering();
  } else if (result.refusal().retryable()) {
    start(table, *found->second);
  } else {
    end(table, result.refusal());
  }
}

std::shared_ptr<Watches::Watch> Watches::running(const Node& node, const std::string& table) const {
  const auto found = watches_.find(table);
  return found != watches_.end() && found->second->running_on == &node ? found->second : nullptr;
}

void Watches::on_message(const Node& from, const v1::SnapshotPart& part) {
  const auto watch = running(from, part.table());
  if (!watch || !took(part.table(), *watch, watch->mirror.apply(part))) return;
  if (watch->handlers.on_snapshot) watch->handlers.on_snapshot(watch->mirror);
}

void Watches::on_message(const Node& from, const v1::Update& update) {
  const auto watch = running(from, update.table());
  if (watch && took(update.table(), *watch, watch->mirror.apply(update))) report(*watch, update);
}

bool Watches::take_next(const Node& from, PackReader& pack) {
  const std::string& table = pack.pack().table();
  const auto watch = running(from, table);
  if (!watch || !took(table, *watch, watch->mirror.apply(pack, unpacked_))) return false;
  report(*watch, unpacked_);
  return pack.has_next();
}

void Watches::report(Watch& watch, const v1::Update& update) {
  watch.mismatches_in_a_row = 0;
  watch.endings_in_a_row = 0;
  if (watch.handlers.on_update) watch.handlers.on_update(watch.mirror, update);
}

void Watches::on_message(const Node& from, const v1::CaughtUp& caught_up) {
  const auto watch = running(from, caught_up.table());
  if (!watch || !took(caught_up.table(), *watch, watch->mirror.apply(caught_up))) return;
  watch->mismatches_in_a_row = 0;
  if (watch->handlers.on_caught_up) watch->handlers.on_caught_up(watch->mirror);
}

void Watches::on_message(const Node& from, const v1::WatchEnded& ended, Time now) {
  const auto watch = running(from, ended.table());
  if (!watch) return;
  if (ended.reason().retryable()) {
    start(ended.table(), *watch);
    pipeline_.delay(requests_.at(ended.table()), ended.reason(), ++watch->endings_in_a_row, now);
  } else {
    end(ended.table(), ended.reason());
  }
}

// Whether the mirror moved on. After a mismatch, asks for a snapshot.
bool Watches::took(const std::string& table, Watch& watch, Mirror::Step step) {
  if (step != Mirror::Step::kMismatch) return step == Mirror::Step::kApplied;
  if (++watch.mismatches_in_a_row <= kMaxMismatchesInARow) {
    start(table, watch);
  } else {
    submit(unwatch_request(table));
    end(table, refusal(v1::CODE_MALFORMED_FRAME,
                       "the server's snapshots keep failing their own checksum"));
  }
  return false;
}

void Watches::end(const std::string& table, const v1::Refusal& reason) {
  const auto node = watches_.extract(table);
  if (node.mapped()->handlers.on_ended) node.mapped()->handlers.on_ended(reason);
}

}  // namespace baize::client::detail
