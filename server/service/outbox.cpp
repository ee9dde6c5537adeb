#include "service/outbox.hpp"

#include <utility>

#include "baize/wire/framing.hpp"
#include "service/requests.hpp"

namespace baize::service {

v1::ServerMessage refusal_message(std::uint64_t id, const v1::Refusal& refusal) {
  v1::ServerMessage message;
  message.mutable_reply()->set_id(id);
  *message.mutable_reply()->mutable_refusal() = refusal;
  return message;
}

std::string& Outbox::add(const Submission& submission, const Submission::Item& item,
                         std::shared_ptr<WatchNews> news) {
  if (letters_.empty() || letters_.back().to != submission.from || letters_.back().delivery.news) {
    letters_.push_back({submission.from, {{}, 0, 0, nullptr, submission.since}});
  }
  Delivery& delivery = letters_.back().delivery;
  delivery.news = std::move(news);
  if (item.ticket == 0) {
    ++delivery.requests;
    delivery.weight += item.weight;
    asked_.push_back({item.request->id(), kind_of(*item.request) == Kind::kCommand});
  }
  return delivery.frames;
}

void Outbox::send() {
  for (Letter& letter : letters_) letter.to->deliver(std::move(letter.delivery));
  letters_.clear();
  asked_.clear();
}

void Outbox::refuse(const v1::Refusal& of_commands, const v1::Refusal& of_queries,
                    Observer& observer) {
  auto asked = asked_.begin();
  for (Letter& letter : letters_) {
    Delivery& delivery = letter.delivery;
    delivery.frames.clear();
    for (std::size_t index = 0; index < delivery.requests; ++index, ++asked) {
      const v1::Refusal& refusal = asked->is_command ? of_commands : of_queries;
      wire::append_frame(delivery.frames, refusal_message(asked->id, refusal));
      observer.refused(refusal.code());
    }
    if (delivery.news && delivery.news->kind != WatchNews::Kind::kEnded) {
      delivery.news->kind = WatchNews::Kind::kNotStarted;
      delivery.news->refusal = of_queries;
    }
  }
  send();
}

}  // namespace baize::service
