#include "service/tables/settlement.hpp"

#include <algorithm>
#include <cstddef>

namespace baize::service {
namespace {

constexpr std::size_t kOpeningsKept = 100;

// Gives a time before which no try of the command can have been applied, if one is known.
std::optional<Milliseconds> earliest_try(const v1::Request& request, const v1::Reply& reply,
                                         const Openings& openings) {
  if (request.key().first_sent() != 0) return request.key().first_sent();
  const v1::Conditions& conditions = request.conditions();
  const bool is_for_this_life = conditions.epoch() == 0 || conditions.epoch() == reply.epoch();
  return is_for_this_life ? openings.find(conditions.round()) : std::nullopt;
}

// An epoch never comes back, a round that was sealed or replaced never opens again, and its outcome
// never changes.
bool lasts(const v1::Request& request, const v1::Reply& reply) {
  const v1::Code code = reply.refusal().code();
  const std::uint64_t round = request.conditions().round();
  if (code == v1::CODE_SEALED || code == v1::CODE_WRONG_ROUND)
    return round != 0 && round <= reply.round();
  return code == v1::CODE_WRONG_EPOCH || code == v1::CODE_ALREADY_ANNOUNCED;
}

}  // namespace

void Openings::follow(const stored::Entry& entry) {
  if (entry.life() != 0 || entry.deleted()) times_.clear();
  // A clock can go back, and give a key a time before the opening of its round.
  if (entry.has_key() && !times_.empty())
    times_.rbegin()->second = std::min(times_.rbegin()->second, entry.key().time());
  if (entry.has_opening()) times_[entry.opening().round()] = entry.opening().time();
  if (times_.size() > kOpeningsKept) times_.erase(times_.begin());
}

std::optional<Milliseconds> Openings::find(std::uint64_t round) const {
  const auto found = times_.find(round);
  return found == times_.end() ? std::nullopt : std::optional(found->second);
}

v1::Settles what_is_settled(const v1::Request& request, const v1::Reply& reply,
                            const Openings& openings, Milliseconds remembered_from) {
  const std::optional<Milliseconds> earliest = earliest_try(request, reply, openings);
  if (!earliest || *earliest < remembered_from || reply.refusal().code() == v1::CODE_KEY_FORGOTTEN)
    return v1::SETTLES_NOTHING;
  return lasts(request, reply) ? v1::SETTLES_FOR_GOOD : v1::SETTLES_SO_FAR;
}

}  // namespace baize::service
