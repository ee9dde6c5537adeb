#include "service/sessions/session_channel.hpp"

#include "base/assert.hpp"

namespace baize::service {

void SessionChannel::deliver(ReplyBatch replies) {
  {
    const std::lock_guard lock(mutex_);
    replies_.push_back(std::move(replies));
  }
  if (!is_waking_.exchange(true)) strand_->post([self = shared_from_this()] { self->hand_over(); });
}

void SessionChannel::wake() {
  if (is_waking_.exchange(true)) return;
  strand_->dispatch([self = shared_from_this()] { self->hand_over(); });
}

v1::Refusal SessionChannel::why_cut_off() const {
  const std::lock_guard lock(mutex_);
  BAIZE_ASSERT(reason_ != nullptr);
  return *reason_;
}

void SessionChannel::cut_off(v1::Refusal reason) {
  {
    const std::lock_guard lock(mutex_);
    if (!reason_) reason_ = std::make_unique<v1::Refusal>(reason);
  }
  is_cut_off_ = true;
  post_close(std::move(reason));
}

void SessionChannel::evict(v1::Refusal reason) {
  is_evicted_ = true;
  post_close(std::move(reason));
}

void SessionChannel::post_close(v1::Refusal reason) {
  strand_->post([self = shared_from_this(), reason = std::move(reason)] {
    if (self->is_attached_) self->handlers_.on_close(reason);
  });
}

void SessionChannel::post_after(Milliseconds delay, Task task) {
  strand_->post_after(delay, [self = shared_from_this(), task = std::move(task)] {
    if (self->is_attached_) task();
  });
}

void SessionChannel::hand_over() {
  is_waking_ = false;
  std::vector<ReplyBatch> replies;
  {
    const std::lock_guard lock(mutex_);
    replies.swap(replies_);
  }
  if (is_attached_) handlers_.on_replies(replies);
}

}  // namespace baize::service
