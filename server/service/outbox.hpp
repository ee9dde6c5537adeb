#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "service/mail.hpp"

namespace baize::service {

v1::ServerMessage refusal_message(std::uint64_t id, const v1::Refusal& refusal);

// Replies that wait for the commit of everything that their requests saw.
class Outbox {
 public:
  // Where the reply to this request goes. `news` is for a Watch or an Unwatch.
  std::string& add(const Submission& submission, const Submission::Item& item,
                   std::shared_ptr<WatchNews> news = nullptr);

  bool empty() const { return letters_.empty(); }

  void send();
  // Sends refusals in place of the replies.
  void refuse(const v1::Refusal& of_commands, const v1::Refusal& of_queries, Observer& observer);

 private:
  struct Asked {
    std::uint64_t id;
    bool is_command;
  };
  struct Letter {
    std::shared_ptr<Mailbox> to;
    Delivery delivery;
  };

  std::vector<Letter> letters_;
  // In the order of the replies.
  std::vector<Asked> asked_;
};

}  // namespace baize::service
