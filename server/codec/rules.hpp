#pragma once

// The protocol and the journal give a player's rights, the house rules and a round the same names,
// so both use these functions.

#include "table/game.hpp"
#include "table/zones.hpp"

namespace baize::codec {

template <typename Message>
table::PlayerRights read_rights(const Message& message) {
  return {message.may_place(), message.may_throw(), message.may_move(), message.may_remove(),
          message.may_pick()};
}

template <typename Message>
void write_rights(const table::PlayerRights& rights, Message& out) {
  out.set_may_place(rights.may_place);
  out.set_may_throw(rights.may_throw);
  out.set_may_move(rights.may_move);
  out.set_may_remove(rights.may_remove);
  out.set_may_pick(rights.may_pick);
}

template <typename Message>
void write_rules(const table::ZoneRules& rules, Message& out) {
  out.set_min(rules.min);
  out.set_max(rules.max);
  out.set_max_total(rules.max_total);
  if (!rules.group.empty()) out.set_group(rules.group);
}

template <typename Message>
void write_rules(const table::Settings& settings, Message& out) {
  out.set_max(settings.max);
  out.set_max_total(settings.max_total);
  out.set_allowances(settings.has_allowances);
  out.set_record_days(settings.record_days);
}

template <typename Message>
void write_round(const table::Round& round, Message& out) {
  out.set_number(round.number);
  out.set_sealed(round.is_sealed);
  out.set_deadline(round.deadline);
  if (round.result) out.set_result(*round.result);
  out.set_voided(round.is_void);
}

}  // namespace baize::codec
