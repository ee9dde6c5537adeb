#include "service/tables/keys.hpp"

#include <algorithm>
#include <iterator>

#include "codec/refusal.hpp"

namespace baize::service {
namespace {

using codec::refuse;
using table::Field;

// A long reply counts as several keys, so that the limit bounds memory too.
std::size_t room_for(const Keys::Answer& answer) { return 1 + answer.result.size() / 128; }

}  // namespace

const Keys::Answer* Keys::recall(const std::string& subject, const v1::Key& key,
                                 std::uint64_t fingerprint, bool runs_game, Milliseconds now) {
  // A sweep looks at every key, so expired ones may take up room for this share of their life.
  constexpr Milliseconds kSweepsPerLife = 64;
  if (now - last_sweep_ > limits_->key_milliseconds / kSweepsPerLife) sweep(now);

  const auto known = subjects_.find(subject);
  const Answer* answer = known == subjects_.end() ? nullptr : find(known->second, key, now);
  if (answer != nullptr) {
    if (answer->fingerprint == fingerprint) return answer;
    refuse(v1::CODE_KEY_REUSED, "was used for a different command", Field("key"));
  }
  check_time(key, now);
  const std::size_t max_keys = (runs_game ? 2 : 1) * limits_->keys;
  if (known != subjects_.end() && !has_room(known->second, key, max_keys)) {
    refuse(v1::CODE_TOO_MANY_KEYS,
           "the limit is " + std::to_string(max_keys) +
               " keys for a subject on a table; wait for some to expire",
           Field("key"), static_cast<double>(max_keys));
  }
  return nullptr;
}

// A key is accepted no earlier than the time that it states. So a key that is not found was never
// accepted, if all keys since that time are remembered.
void Keys::check_time(const v1::Key& key, Milliseconds now) const {
  if (key.first_sent() == 0) return;
  const Field field("key");
  if (key.first_sent() < remembered_from(now)) {
    refuse(v1::CODE_KEY_TOO_OLD,
           "is so long ago, in milliseconds since 1970, that the server may have applied the "
           "command and forgotten its key",
           field.child("first_sent"), static_cast<double>(remembered_from(now)));
  }
  if (key.first_sent() > now) {
    refuse(v1::CODE_KEY_IN_FUTURE,
           "is " + std::to_string(key.first_sent() - now) + " ms ahead of the server's clock",
           field.child("first_sent"), static_cast<double>(now));
  }
}

Milliseconds Keys::remembered_from(Milliseconds now) const {
  return std::max(forgotten_through_ + 1,
                  now - std::min<Milliseconds>(now, limits_->key_milliseconds));
}

void Keys::note_forgotten(Milliseconds time) {
  forgotten_through_ = std::max(forgotten_through_, time);
  latest_ = std::max(latest_, time);
}

const Keys::Answer* Keys::find(const Subject& subject, const v1::Key& key, Milliseconds now) const {
  const auto series = subject.series.find(key.name());
  if (series == subject.series.end()) return nullptr;
  if (key.counter() != 0 && key.counter() < series->second.lowest_unanswered) {
    const Field field("key");
    refuse(v1::CODE_KEY_FORGOTTEN,
           "is below the lowest unanswered counter that this client has sent",
           field.child("counter"), static_cast<double>(series->second.lowest_unanswered));
  }
  const auto answer = series->second.answers.find(key.counter());
  return answer == series->second.answers.end() || has_expired(answer->second, now)
             ? nullptr
             : &answer->second;
}

// A key that lets the server forget another always has room, or a full client could never go on.
bool Keys::has_room(const Subject& subject, const v1::Key& key, std::size_t max_keys) const {
  if (subject.room < max_keys) return true;
  const auto series = subject.series.find(key.name());
  if (series == subject.series.end()) return false;
  const auto oldest = series->second.answers.lower_bound(1);
  return oldest != series->second.answers.end() && oldest->first < key.lowest_unanswered();
}

void Keys::remember(const stored::Key& key) {
  Subject& subject = subjects_[key.subject()];
  Series& series = subject.series[key.name()];
  series.lowest_unanswered = std::max(series.lowest_unanswered, key.lowest_unanswered());
  series.latest = std::max({series.latest, key.time(), key.latest()});
  latest_ = std::max(latest_, series.latest);
  auto& answers = series.answers;
  for (auto old = answers.lower_bound(1);
       old != answers.end() && old->first < series.lowest_unanswered;) {
    old = forget(subject, series, old);
  }
  if (const auto expired = answers.find(key.counter()); expired != answers.end()) {
    note_forgotten(expired->second.time);
    forget(subject, series, expired);
  }

  const auto added =
      answers.emplace_hint(answers.end(), key.counter(),
                           Answer{key.fingerprint(), key.time(), key.epoch(), key.sequence(),
                                  key.round(), key.result(), key.has_document()});
  subject.room += room_for(added->second);
  room_ += room_for(added->second);
}

Keys::Position Keys::forget(Subject& subject, Series& series, Position answer) {
  subject.room -= room_for(answer->second);
  room_ -= room_for(answer->second);
  return series.answers.erase(answer);
}

void Keys::sweep(Milliseconds now) {
  last_sweep_ = now;
  for (auto& [name, subject] : subjects_) {
    for (auto next = subject.series.begin(); next != subject.series.end();) {
      Series& series = next->second;
      for (auto answer = series.answers.begin(); answer != series.answers.end();) {
        if (has_expired(answer->second, now)) {
          note_forgotten(answer->second.time);
          answer = forget(subject, series, answer);
        } else {
          ++answer;
        }
      }
      if (series.answers.empty()) note_forgotten(series.latest);
      next = series.answers.empty() ? subject.series.erase(next) : std::next(next);
    }
  }
  std::erase_if(subjects_, [](const auto& entry) { return entry.second.series.empty(); });
}

void Keys::save(Milliseconds now, const std::function<void(stored::Key&)>& take) {
  sweep(now);
  for (const auto& [subject_name, subject] : subjects_) {
    for (const auto& [name, series] : subject.series) {
      for (const auto& [counter, answer] : series.answers) {
        stored::Key key;
        key.set_subject(subject_name);
        key.set_name(name);
        key.set_counter(counter);
        key.set_lowest_unanswered(series.lowest_unanswered);
        key.set_fingerprint(answer.fingerprint);
        key.set_time(answer.time);
        if (series.latest > answer.time) key.set_latest(series.latest);
        key.set_epoch(answer.epoch);
        key.set_sequence(answer.sequence);
        key.set_round(answer.round);
        key.set_result(answer.result);
        key.set_has_document(answer.has_document);
        take(key);
      }
    }
  }
}

}  // namespace baize::service
