#include "simulation/auditor.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "codec/fingerprint.hpp"
#include "records/keys.hpp"

namespace baize::tests {
namespace {

// Whether all who have reported on this sequence number agree.
template <typename Seen>
bool agrees(std::map<std::uint64_t, Seen>& by_sequence, std::uint64_t sequence, const Seen& seen) {
  return by_sequence.try_emplace(sequence, seen).first->second == seen;
}

void add_spots(const stored::Fact& fact, std::vector<v1::Point>& spots) {
  const auto& numbers = fact.dropped().numbers();
  for (int index = 0; index < numbers.size(); index += 6) {
    spots.emplace_back().set_x(static_cast<double>(numbers[index]) / 10'000);
    spots.back().set_y(static_cast<double>(numbers[index + 1]) / 10'000);
  }
}

// `life.model` is as the command left it.
void follow_record(Auditor::Life& life, const Model& before, const v1::Request& command,
                   const stored::Key& key, std::uint64_t time) {
  v1::Bet sender;
  sender.set_sequence(key.sequence());
  sender.set_time(time);
  sender.set_subject(key.subject());
  sender.set_key(key.name());
  sender.set_counter(key.counter());
  life.records.follow(before, life.model, command, key.epoch(), sender);
  life.seals.insert(life.model.seals().begin(), life.model.seals().end());
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken: " + std::string(promise));
}

Auditor::Command* Auditor::enrol(v1::Request command, const std::string& player) {
  if (player.empty()) command.set_note(std::to_string(commands_.size()));
  Command*& added = by_player_and_fingerprint_[{player, codec::fingerprint(command)}];
  if (added != nullptr) return nullptr;
  added = &commands_.emplace_back();
  added->request = std::move(command);
  added->player = player;
  return added;
}

Auditor::Sending Auditor::on_send(const std::string& table, Command* command) {
  if (command != nullptr) ++command->sendings;
  Sending sending{table, command, current(table), {}};
  for (const auto& [epoch, life] : lives_) {
    if (life.table == table) sending.shown[epoch] = life.shown;
  }
  return sending;
}

void Auditor::on_result(const Sending& sending, const client::Result& result) {
  const v1::Reply& reply = result.reply;
  if (result.refusal().code() == v1::CODE_TABLE_NOT_FOUND) {
    require(sending.life == nullptr || sending.life->is_deleted,
            "a table is said to be missing only once its deletion is durable");
  }
  if (const auto shown = sending.shown.find(reply.epoch());
      shown != sending.shown.end() && !reply.repeated_key()) {
    require(reply.sequence() >= shown->second, "a request sees all that was shown before it");
  }
  if (sending.command == nullptr) return;

  for (const auto& [words, event] :
       {std::pair("work for a player's request", "command over the cap on work"),
        std::pair("a player who holds more", "command kept from the reserve")}) {
    if (result.refusal().message().find(words) == std::string::npos) continue;
    require(!sending.command->player.empty(), "a dealer is held to no share");
    ++events_[event];
  }
  switch (result.outcome) {
    case client::Outcome::kAccepted:
      on_accepted(*sending.command, reply);
      break;
    case client::Outcome::kRefused:
    case client::Outcome::kUnreachable:
      ++sending.command->refusals;
      ++events_["command refused"];
      break;
    case client::Outcome::kUnknown:
      ++events_["client gave up in doubt"];
      break;
  }
}

Auditor::Try Auditor::on_try(v1::Request request, const std::string& player) {
  if (!request.has_key()) return {nullptr, false, 0, player};
  Command* command = by_player_and_fingerprint_.at({player, codec::fingerprint(request)});
  const Milliseconds first_sent = request.key().first_sent();
  if (first_sent != 0 && !command->applications.empty() && request.key().counter() != 0)
    ++events_["applied command sent again with its time"];
  return {command, first_sent != 0, command->applications.size(), player};
}

// A round belongs to one life of a table, so a claim that rests on a round is about that life.
void Auditor::on_refusal(const Try& attempt, const v1::Reply& reply) {
  if (is_for_house_rule(reply.refusal())) check_breach(*attempt.command, reply);
  const v1::Settles claim = reply.refusal().settles();
  if (claim == v1::SETTLES_NOTHING) return;
  require(attempt.command != nullptr, "only the refusal of a keyed command settles anything");
  ++events_[v1::Settles_Name(claim)];
  if (!attempt.has_time) ++events_["settled by the opening of a round"];
  for (const stored::Key& key :
       std::span(attempt.command->applications).first(attempt.applications)) {
    require(!attempt.has_time && key.epoch() != reply.epoch(),
            "a refusal never denies that an earlier try was applied");
  }
  const v1::Code code = reply.refusal().code();
  const bool is_about_round =
      code == v1::CODE_SEALED || code == v1::CODE_WRONG_ROUND || code == v1::CODE_ALREADY_ANNOUNCED;
  if (claim == v1::SETTLES_FOR_GOOD)
    attempt.command->ruled_out.insert(is_about_round ? reply.epoch() : 0);
}

void Auditor::check_breach(const Command& command, const v1::Reply& reply) {
  const std::map<std::uint64_t, Model>& models = lives_.at(reply.epoch()).models;
  const auto model = models.find(reply.sequence());
  require(model != models.end() &&
              is_tightest(reply.refusal(),
                          model->second.breaches(command.request.change(), command.player)),
          "no bet that fits is refused, and a refusal gives the true room");
}

void Auditor::on_accepted(const Command& command, const v1::Reply& reply) {
  ++events_["command accepted"];
  const auto is_reported = [&reply](const stored::Key& key) {
    return key.epoch() == reply.epoch() && key.sequence() == reply.sequence() &&
           key.result() == reply.change().SerializeAsString();
  };
  require(std::ranges::any_of(command.applications, is_reported),
          "an acknowledged command was applied as its reply says");
}

void Auditor::on_bets(const Try& attempt, const v1::BetPage& page) {
  const auto& rows =
      lives_.at(page.round().epoch()).records.rounds().at(page.round().number()).bets.bets();
  for (const v1::Bet& bet : page.bets()) {
    require(std::ranges::any_of(rows, [&bet](const v1::Bet& row) { return same(row, bet); }),
            "a bet is shown only once it is durable");
    require(attempt.player.empty() || bet.owner() == attempt.player,
            "a player reads no other's bets");
    if (!attempt.player.empty()) ++events_["player read their own bet"];
  }
}

void Auditor::on_durable(const store::Write& write, std::uint64_t time) {
  for (const auto& [key, bytes] : write.documents.added) documents_[key] = bytes;
  std::vector<stored::Key> keys;
  // Where chips landed, by epoch and sequence number. Those of a rewritten journal are under zeros,
  // and end with the drops of its last command.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<v1::Point>> spots;
  for (const std::string& bytes : write.records) {
    stored::Record record;
    require(record.ParseFromString(bytes), "a record can be decoded");
    for (stored::Entry& entry : *record.mutable_entries()) {
      if (entry.has_fact())
        add_spots(entry.fact(), spots[{entry.key().epoch(), entry.key().sequence()}]);
      if (entry.key().has_document()) {
        entry.mutable_key()->set_result(
            documents_.at(records::reply_key(entry.key().epoch(), entry.key().sequence())));
      }
      if (entry.has_key()) keys.push_back(std::move(*entry.mutable_key()));
      if (entry.fact().has_counters()) ++events_["journal rewritten"];
    }
  }
  // A rewritten journal has its keys in no order, old ones among them.
  std::ranges::sort(keys, {},
                    [](const stored::Key& key) { return std::pair(key.time(), key.sequence()); });
  for (const stored::Key& key : keys) {
    const std::vector<stored::Key>& known = lives_[key.epoch()].keys;
    if (key.sequence() > known.size()) {
      const auto own = spots.find({key.epoch(), key.sequence()});
      apply(write.table, key, own != spots.end() ? own->second : spots[{0, 0}]);
    } else {
      require(write.first == 0 && known[key.sequence() - 1].fingerprint() == key.fingerprint(),
              "a durable sequence number is never given to another command");
    }
  }

  const Life* life = current(write.table);
  v1::TableEntry listed;
  require(listed.ParseFromString(write.listing), "a listing can be decoded");
  if (life != nullptr && listed.round().sealed())
    seal_if_due(lives_.at(life->keys.back().epoch()), time);
  require(listed.sequence() == (life == nullptr ? 0 : life->keys.size()),
          "the listing stands where the journal does");
}

void Auditor::seal_if_due(Life& life, std::uint64_t time) {
  if (!life.model.seal_if_due(time)) return;
  ++events_["time limit sealed"];
  stored::Key& key = life.keys.emplace_back();
  key.set_epoch(life.keys.front().epoch());
  key.set_sequence(life.keys.size());
  follow_record(life, life.model, {}, key, time);
}

void Auditor::apply(const std::string& table, const stored::Key& key,
                    std::span<const v1::Point> spots) {
  Life& life = lives_[key.epoch()];
  // So a command that slips in after the time limit leaves a gap.
  seal_if_due(life, key.time());
  require(!life.is_deleted && key.sequence() == life.keys.size() + 1,
          "sequence numbers have no gap, and an epoch is never used again");
  Command& command = *by_player_and_fingerprint_.at({key.subject(), key.fingerprint()});
  const v1::Request& request = command.request;
  require(request.table() == table && request.has_create_table() == life.keys.empty(),
          "a life starts with its table's creation");
  require(request.conditions().epoch() == 0 || request.conditions().epoch() == key.epoch(),
          "a command is applied only under its conditions");
  check_key_is_free(table, command, key);

  const Model before = life.model;
  const std::size_t over_budget = life.model.throws_over_budget();
  const std::optional<v1::ChangeResult> result =
      life.model.apply(request, {key.time(), command.player, spots});
  require(result.has_value(), "an applied command is one that the model accepts");
  v1::ChangeResult stored;
  require(stored.ParseFromString(key.result()), "a remembered result can be decoded");
  const bool is_cut_short = stored.removed_truncated() || stored.stakes_truncated();
  require(is_cut_short ? stored.removed_value() == result->removed_value() : same(stored, *result),
          "a command's result is the model's");
  if (life.model.throws_over_budget() > over_budget) ++events_["throw landed by the budget"];
  if (std::ranges::any_of(request.change().drops(), &v1::Drop::has_zone)) ++events_["throw landed"];
  if (!command.player.empty()) ++events_["player's command applied"];
  if (!command.player.empty() &&
      std::ranges::any_of(result->removed(),
                          [&](const v1::OwnerTotal& row) { return row.owner() != command.player; }))
    ++events_["chip picked"];
  follow_record(life, before, request, key, key.time());
  if (life.model.round().has_result()) ++events_["result announced"];
  if (request.has_replace_settings()) ++events_["settings replaced"];
  if (life.model.settings().allowances() && !request.change().drops().empty() &&
      !life.model.round().sealed())
    ++events_["bet within an allowance"];
  life.models.emplace(key.sequence(), life.model);
  life.table = table;
  life.is_deleted = request.has_delete_table();
  if (life.is_deleted) ++events_["table deleted"];
  life.keys.push_back(key);
  command.applications.push_back(key);
}

void Auditor::check_key_is_free(const std::string& table, const Command& command,
                                const stored::Key& key) {
  if (key.counter() != 0 || command.request.key().first_sent() != 0)
    require(command.applications.empty(), "a command is applied once at most");
  if (key.counter() != 0) return;
  std::uint64_t& taken = named_keys_[{table, key.subject(), key.name()}];
  require(key.time() > taken + key_life_, "a named key holds for its whole life");
  if (std::exchange(taken, key.time()) != 0) ++events_["named key expired"];
}

Auditor::Life& Auditor::show(std::uint64_t epoch, std::uint64_t sequence) {
  const auto life = lives_.find(epoch);
  require(life != lives_.end() && sequence <= life->second.keys.size(),
          "nothing is shown before it is durable");
  life->second.shown = std::max(life->second.shown, sequence);
  return life->second;
}

void Auditor::show_checksum(std::uint64_t epoch, std::uint64_t sequence, std::uint32_t checksum) {
  require(agrees(show(epoch, sequence).checksums, sequence, checksum),
          "a sequence number has one checksum");
}

void Auditor::on_output(const v1::ServerMessage& message) {
  const v1::Reply& reply = message.reply();
  if (reply.epoch() != 0) show(reply.epoch(), reply.sequence());
  if (reply.has_summary())
    show_checksum(reply.epoch(), reply.sequence(), reply.summary().checksum());
  if (reply.repeated_key()) ++events_["key repeated"];
  if (reply.has_refusal()) ++events_[v1::Code_Name(reply.refusal().code())];
  if (message.has_goodbye()) ++events_[v1::Code_Name(message.goodbye().code())];
  if (message.has_ping()) ++events_["server pinged"];
  if (message.has_caught_up()) show(message.caught_up().epoch(), message.caught_up().sequence());

  const v1::SnapshotPart& part = message.snapshot();
  if (part.has_summary()) {
    show_checksum(part.epoch(), part.sequence(), part.summary().checksum());
    if (!part.last()) ++events_["snapshot in parts"];
  }
  if (message.has_update()) on_update_sent(message.update(), false);
  if (!message.has_pack()) return;
  client::PackReader pack(message.pack());
  require(!pack.is_malformed(), "a pack is well formed");
  if (message.pack().times_size() > 1) ++events_["pack of several updates"];
  for (v1::Update update; pack.has_next();) {
    pack.read(update);
    on_update_sent(update, true);
  }
}

// An update from a pack has no checksum yet. `on_update` sees the one that its client works out.
void Auditor::on_update_sent(const v1::Update& update, bool is_packed) {
  const auto [first, is_new] =
      was_packed_.try_emplace({update.table(), update.sequence(), update.time()}, is_packed);
  if (first->second != is_packed) ++events_["update sent both packed and plain"];
  const auto is_its_cause = [&update](const stored::Key& key) {
    return key.sequence() == update.sequence() &&
           (key.name().empty() ? update.round().sealed() : key.time() == update.time());
  };
  if (update.note().empty()) {
    // It comes from a player or a time limit, and does not say which life of its table it is of.
    const auto has_its_cause = [&](const auto& entry) {
      return entry.second.table == update.table() &&
             std::ranges::any_of(entry.second.keys, is_its_cause);
    };
    require(std::ranges::any_of(lives_, has_its_cause),
            "an update is sent only once it is durable");
    require(update.round().deadline() <= update.time(), "a time limit never seals early");
    return;
  }
  const auto& applications = commands_.at(std::stoul(update.note())).applications;
  const auto cause = std::ranges::find_if(applications, is_its_cause);
  require(cause != applications.end(), "an update is sent only once its command is durable");
  show(cause->epoch(), update.sequence());
  if (!is_packed) show_checksum(cause->epoch(), update.sequence(), update.checksum());
}

void Auditor::on_update(const client::Mirror& mirror, const v1::Update& update) {
  Life& life = show(mirror.epoch(), update.sequence());
  require(agrees(life.updates, update.sequence(), update.SerializeAsString()),
          "a sequence number has one update");
  show_checksum(mirror.epoch(), update.sequence(), update.checksum());
}

void Auditor::on_picture(const client::Mirror& mirror) {
  Life& life = show(mirror.epoch(), mirror.sequence());
  require(agrees(life.pictures, mirror.sequence(),
                 without_covered(picture_of(mirror)).SerializeAsString()),
          "mirrors at one sequence number show one picture");
}

const Auditor::Life* Auditor::current(const std::string& table) const {
  const Life* found = nullptr;
  for (const auto& [epoch, life] : lives_) {
    if (life.table != table || life.is_deleted) continue;
    require(found == nullptr, "a table has one life at a time");
    found = &life;
  }
  return found;
}

void Auditor::check_table(const std::string& name, const v1::SnapshotPart& table) const {
  const Life* life = current(name);
  require((life == nullptr) == (table.epoch() == 0), "a table is there if it is in the store");
  if (life == nullptr) return;
  require(table.epoch() == life->keys.back().epoch() && table.sequence() == life->keys.size(),
          "a table stands where its journal does");
  const std::string difference = life->model.difference(table);
  require(difference.empty(), "a table is what its commands make of it" + difference);
}

void Auditor::check_refusals() const {
  for (const Command& command : commands_) {
    require(command.applications.size() <= command.sendings - command.refusals,
            "a refused command is never applied");
    for (const stored::Key& key : command.applications) {
      require(!command.ruled_out.contains(0) && !command.ruled_out.contains(key.epoch()),
              "a command that was refused for good is never applied");
    }
  }
}

}  // namespace baize::tests
