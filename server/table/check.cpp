#include "table/check.hpp"

#include <string>

#include "table/check_allowances.hpp"
#include "table/check_chips.hpp"
#include "table/check_layout.hpp"
#include "table/refusal.hpp"

namespace baize::table {
namespace {

void check_round(const Round& round, const Command& command, const Context& context) {
  const Conditions& conditions = command.conditions;
  const Field field("conditions");
  // One of these that came late would otherwise hand out money, or settle bets, in another round.
  const bool is_grant = std::holds_alternative<GrantAllowances>(command.body);
  if ((is_grant || std::holds_alternative<Announce>(command.body)) && conditions.round == 0)
    refuse(Code::kInvalidArgument, "must name the round that the command is for",
           field.child("round"));
  if (conditions.round != 0 && conditions.round != round.number) {
    refuse(Code::kWrongRound,
           "the table is in round " + std::to_string(round.number) + ", not " +
               std::to_string(conditions.round),
           field.child("round"));
  }
  if (round.is_sealed && (conditions.is_open || context.player != nullptr || is_grant)) {
    refuse(Code::kSealed, "round " + std::to_string(round.number) + " is sealed",
           conditions.is_open ? field.child("open") : Field());
  }
}

void require_all_exposed(const Table& table, const Plan& plan) {
  const Field conditions("conditions");
  const Field field = conditions.child("exposed");
  for (const Slot slot : plan.clears ? table.slots() : plan.removed)
    require_exposed(table, slot, field);
  for (const Plan::Move& move : plan.moves) require_exposed(table, move.slot, field);
}

Plan check_announcement(const Round& round, const Announce& command) {
  const Field root("announce");
  if (!command.result && !command.is_void)
    refuse(Code::kInvalidArgument, "needs a result, or `voided` set to true", root);
  if (command.result && command.result->empty())
    refuse(Code::kInvalidArgument, "is empty", root.child("result"));

  const std::string name = "round " + std::to_string(round.number);
  Plan plan;
  if (round.is_announced()) {
    if (round.result == command.result) return plan;
    refuse(Code::kAlreadyAnnounced,
           name + (round.is_void ? " is void already" : " has a result already"), root);
  }
  if (command.result && !round.is_sealed)
    refuse(Code::kNotSealed, name + " is still open; seal it first", root.child("result"));
  plan.round = Round{round.number, true, round.deadline, {}, command.is_void};
  if (command.result) plan.round->result = *command.result;
  return plan;
}

// Checks the body of a command. The compiler asks for an overload for each kind.
struct BodyCheck {
  const Table& table;
  const Context& context;
  const Limits& limits = context.limits;

  Plan operator()(const ChangeChips& command) const { return check_chips(table, command, context); }

  Plan operator()(const CreateTable& command) const { return check_layout(table, command, limits); }
  Plan operator()(const SetZones& command) const { return check_layout(table, command, limits); }
  Plan operator()(const RemoveZones& command) const { return check_layout(table, command, limits); }
  Plan operator()(const ReplaceSettings& command) const {
    return check_layout(table, command, limits);
  }
  Plan operator()(const GrantAllowances& command) const {
    return check_grants(table, command, limits);
  }

  Plan operator()(const DeleteTable& /*command*/) const {
    Plan plan;
    plan.clears = true;
    plan.deletes = true;
    return plan;
  }

  Plan operator()(const OpenRound& command) const {
    const Milliseconds deadline = command.time_limit == 0 ? 0 : context.time + command.time_limit;
    Plan plan;
    plan.clears = command.clears;
    plan.round = Round{table.game().round.number + 1, false, deadline};
    plan.allowances = check_opening(table, command, limits);
    return plan;
  }

  Plan operator()(const SealRound& /*command*/) const { return plan_seal(table); }

  Plan operator()(const Announce& command) const {
    return check_announcement(table.game().round, command);
  }
};

}  // namespace

Plan check(const Table& table, const Command& command, const Context& context) {
  require_at_most(command.note.size(), context.limits.note_bytes, "bytes", Field("note"));
  check_round(table.game().round, command, context);
  Plan plan = std::visit(BodyCheck{table, context}, command.body);
  if (command.conditions.is_exposed) require_all_exposed(table, plan);
  plan.note = command.note;
  // The check of a change of chips has listed its deltas already, at far less cost.
  plan.compares_stakes = context.lists_deltas && (plan.clears || plan.zone_edit) &&
                         !std::holds_alternative<ChangeChips>(command.body);
  return plan;
}

Plan plan_seal(const Table& table) {
  const Round& round = table.game().round;
  Plan plan;
  if (!round.is_sealed) plan.round = Round{round.number, true, round.deadline};
  return plan;
}

}  // namespace baize::table
