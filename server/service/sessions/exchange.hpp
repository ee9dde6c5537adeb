#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"
#include "service/runtime.hpp"
#include "service/sessions/admission.hpp"
#include "service/sessions/buffer_budget.hpp"
#include "service/sessions/reply_buffer.hpp"
#include "service/sessions/router.hpp"
#include "service/sessions/service.hpp"
#include "service/sessions/session_channel.hpp"
#include "service/sessions/watches.hpp"

namespace baize::service {

// A session of one request and its reply, for a transport on which every request brings its own
// token. While it lives it counts as one connection of the token's subject, and it draws on the
// same share as the subject's other sessions. Call it, and destroy it, on its strand alone.
class Exchange {
 public:
  // Fills in an empty request from what the transport has read, or throws Refused.
  using Decode = std::function<void(v1::Request&)>;

  // Throws Refused if the token is bad, or if there is no room for its subject. The exchange calls
  // `on_change` when it has its reply or is evicted. That handler must not destroy it.
  Exchange(Service& service, std::shared_ptr<Strand> strand, const std::string& token,
           Task on_change);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  const Grant& grant() const { return *admission_.grant(); }
  // This bounds the size of the request.
  std::size_t request_bytes() const { return admission_.request_bytes(); }

  // Sends the request, which takes up `bytes` on the transport. Call this once. Decoding takes
  // time, so `decode` is not called for a subject that is over its share.
  void send(std::size_t bytes, Decode decode);
  // Gives the reply once, when it has come.
  std::optional<v1::Reply> take_reply();

  // Charges the subject for work that the transport has done for it.
  void charge(std::uint64_t work);
  // Says how many bytes of the request or of its reply the transport holds now.
  void set_held(std::size_t bytes);
  // This is set once the server needs the exchange's place or memory. The connection must close.
  const std::optional<v1::Refusal>& eviction() const { return eviction_; }

 private:
  void decode_and_route(std::size_t bytes, const Decode& decode);
  std::optional<v1::Refusal> why_not_now(Milliseconds steady_time);
  void accept_replies(std::vector<ReplyBatch>& batches);
  void count_buffers();

  Service& service_;
  const Task on_change_;
  const std::shared_ptr<SessionChannel> channel_;
  Admission admission_;
  ReplyBuffer replies_;
  // The router needs this. It stays empty, since an exchange refuses to watch.
  Watches watches_;
  Router router_;
  // This is set unless the client is a dealer.
  std::optional<BufferBudget::Account> buffer_account_;
  std::size_t held_bytes_ = 0;
  std::optional<v1::Refusal> eviction_;
};

}  // namespace baize::service
