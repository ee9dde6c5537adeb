#include "simulation/actor.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "baize/wire/framing.hpp"

namespace baize::tests {

using client::Mirror;
using std::chrono::milliseconds;

Actor::Actor(Stage& stage, const client::Options& options, std::string player)
    : stage_(stage),
      player_(std::move(player)),
      token_(stage.server.token(player_)),
      session_(options, [&random = stage.random] {
        return random.below(std::numeric_limits<std::size_t>::max());
      }) {}

void Actor::send(const v1::Request& request, Auditor::Command* command) {
  under_way_[++sent_] = command;
  session_.send(request,
                [this, number = sent_, sending = stage_.auditor.on_send(request.table(), command)](
                    const client::Result& result) {
                  require(under_way_.erase(number) == 1, "a request ends once");
                  stage_.auditor.on_result(sending, result);
                });
}

void Actor::watch(const std::string& table, bool include_covered) {
  Watch& watch = watches_[table] = {};
  client::WatchHandlers handlers;
  handlers.on_snapshot = [this, &watch](const Mirror&) { on_snapshot(watch); };
  handlers.on_caught_up = [this, &watch](const Mirror&) { on_caught_up(watch); };
  handlers.on_update = [this](const Mirror& mirror, const v1::Update& update) {
    stage_.auditor.on_update(mirror, update);
  };
  handlers.on_ended = [this, table](const v1::Refusal& reason) {
    require(reason.code() == v1::CODE_TABLE_NOT_FOUND, "a watch ends only with its table");
    watches_.erase(table);
  };
  watch.mirror = session_.watch(table, std::move(handlers), {include_covered});
}

void Actor::unwatch(const std::string& table) {
  session_.unwatch(table);
  watches_.erase(table);
}

void Actor::on_snapshot(Watch& watch) {
  stage_.auditor.on_picture(*watch.mirror);
  watch.had_snapshot = true;
  if (watch.connection == connection_) ++stage_.events["snapshot in place of updates"];
}

void Actor::on_caught_up(Watch& watch) {
  watch.connection = connection_;
  if (std::exchange(watch.had_snapshot, false)) return;
  stage_.auditor.on_picture(*watch.mirror);
  ++stage_.events["watch resumed from its cursor"];
}

std::unique_ptr<Link> Actor::disconnect() {
  if (link_) session_.closed("the connection broke");
  return std::move(link_);
}

void Actor::expect_stragglers() {
  for (const auto& [number, command] : under_way_) {
    if (command != nullptr) command->has_straggler = true;
  }
}

bool Actor::step() {
  const auto at_client = [this] {
    if (next_advance() > stage_.now()) return read();
    advance();
    return true;
  };
  const auto at_server = [this] { return link_ && link_->step(); };
  return stage_.random.one_in(2) ? at_client() || at_server() : at_server() || at_client();
}

void Actor::advance() {
  session_.advance(milliseconds(stage_.now()));
  require(session_.state() != client::ConnectionState::kClosed, "a client never has to give up");
  for (const auto& [table, watch] : watches_)
    require(watch.mirror->mismatches() == 0, "a mirror never fails its checksum");

  if (session_.wanted_connection() != connection_) {
    connection_ = session_.wanted_connection();
    link_ = nullptr;
    if (connection_ == 0) return;
    if (stage_.now() < connects_from_) {
      session_.closed("the network is down");
    } else {
      link_ = std::make_unique<Link>(stage_);
      session_.opened();
      greet();
    }
  }
  std::string output;
  session_.take_output(output);
  if (link_) link_->write(output);
}

// Passes the session's hello on, with this actor's token in it.
void Actor::greet() {
  session_.advance(milliseconds(stage_.now()));
  std::string output;
  session_.take_output(output);
  v1::Request hello;
  require(hello.ParseFromString(std::string(wire::peek_frame(output, output.size()).message)) &&
              hello.has_hello(),
          "a session starts with a hello");
  hello.mutable_hello()->set_token(token_);
  link_->write(frame(hello));
}

bool Actor::read() {
  if (!link_ || stage_.now() < reads_from_) return false;
  if (link_->is_over()) return disconnect() != nullptr;
  const std::string bytes = link_->read();
  session_.received(bytes);
  return !bytes.empty();
}

Milliseconds Actor::next_advance() const {
  const client::Time time = session_.next_advance();
  if (time == client::kNever) return kNever;
  return static_cast<Milliseconds>(
      std::chrono::ceil<milliseconds>(std::max(time, client::Time::zero())).count());
}

Milliseconds Actor::next_step() const {
  return std::min({next_advance(), link_ ? link_->next_tick() : kNever,
                   reads_from_ > stage_.now() ? reads_from_ : kNever});
}

bool Actor::is_at_rest() const {
  const auto is_current = [this](const auto& entry) {
    const Auditor::Life* life = stage_.auditor.current(entry.first);
    const Mirror& mirror = *entry.second.mirror;
    return life != nullptr && mirror.valid() && mirror.epoch() == life->keys.back().epoch() &&
           mirror.sequence() == life->keys.size() && !life->model.is_running_out();
  };
  return under_way_.empty() && session_.unfinished() == 0 &&
         std::ranges::all_of(watches_, is_current);
}

void Actor::check_mirror(const std::string& name, const v1::SnapshotPart& table) const {
  const auto watch = watches_.find(name);
  if (watch == watches_.end()) return;
  const Mirror& mirror = *watch->second.mirror;
  require(shows(mirror, table), "a mirror equals the live table");
  ++stage_.events["mirror compared with its table"];
}

}  // namespace baize::tests
