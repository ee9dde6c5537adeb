#include "simulation/link.hpp"

#include <functional>
#include <utility>

#include "baize/wire/framing.hpp"

namespace baize::tests {

Link::Link(Stage& stage, std::shared_ptr<Process> process)
    : stage_(stage),
      process_(std::move(process)),
      window_(stage.random.one_in(2) ? 200 : 64 * kKibibyte),
      passes_packs_(!stage.random.one_in(3)) {}

Link::~Link() {
  if (session_ && session_->is_evicted()) ++stage_.events["session evicted"];
}

bool Link::is_over() const {
  return process_->state() == Process::State::kEnded || (session_ && session_->is_evicted()) ||
         (session_ && session_->is_finished() && to_client_.empty());
}

bool Link::step() {
  if (!process_->is_running()) return false;
  if (!session_) session_ = process_->server().accept([this] { has_output_ = true; });
  if (process_->state() == Process::State::kStopping && !std::exchange(was_dismissed_, true)) {
    dismiss();
    return true;
  }
  if (stage_.now >= next_tick_) {
    next_tick_ = stage_.now + session_->tick();
    require(next_tick_ > stage_.now, "a session's next tick is in the future");
    return true;
  }
  return stage_.random.one_in(2) ? upload() || download() : download() || upload();
}

void Link::write_audited(std::string_view frames, const std::string& player) {
  while (!frames.empty()) {
    const wire::Frame frame = wire::peek_frame(frames, frames.size());
    v1::Request request;
    require(frame.status == wire::Frame::Status::kComplete &&
                request.ParseFromArray(frame.message.data(), static_cast<int>(frame.length)),
            "a client sends whole messages");
    if (request.has_watch() && !passes_packs_) request.mutable_watch()->clear_packs();
    wire::append_frame(to_server_, request);
    Auditor::Try& attempt = tries_[request.id()];
    attempt = stage_.auditor.on_try(std::move(request), player);
    frames.remove_prefix(frame.consumed);
  }
}

void Link::dismiss() {
  v1::Refusal reason;
  reason.set_code(v1::CODE_SHUTTING_DOWN);
  reason.set_retryable(true);
  session_->close(std::move(reason));
}

bool Link::upload() {
  if (to_server_.empty() || !session_->wants_input()) return false;
  session_->receive(cut(to_server_));
  if (!session_->wants_input() && !session_->goodbye()) ++stage_.events["server stopped reading"];
  return true;
}

bool Link::download() {
  if (!has_output_ || to_client_.size() >= window_) return false;
  has_output_ = false;
  std::string output;
  session_->produce(output, window_);
  if (output.empty()) return true;
  has_output_ = true;
  audit(output);
  to_client_ += output;
  return true;
}

void Link::audit(const std::string& output) {
  stage_.trace = stage_.trace * 31 + std::hash<std::string>()(output) + stage_.now;
  unaudited_ += output;
  std::string_view rest = unaudited_;
  while (true) {
    const wire::Frame frame = wire::peek_frame(rest, stage_.scenario.limits.frame_bytes);
    if (frame.status == wire::Frame::Status::kIncomplete) break;
    google::protobuf::Arena arena;
    auto& message = *google::protobuf::Arena::CreateMessage<v1::ServerMessage>(&arena);
    require(frame.status == wire::Frame::Status::kComplete &&
                message.ParseFromArray(frame.message.data(), static_cast<int>(frame.length)),
            "the server sends whole messages within its frame limit");
    stage_.auditor.on_output(message);
    if (message.reply().has_bets())
      stage_.auditor.on_bets(tries_[message.reply().id()], message.reply().bets());
    if (message.reply().has_refusal())
      stage_.auditor.on_refusal(tries_[message.reply().id()], message.reply());
    rest.remove_prefix(frame.consumed);
  }
  unaudited_.erase(0, unaudited_.size() - rest.size());
}

std::string Link::cut(std::string& bytes) {
  if (bytes.empty() || !stage_.random.one_in(3)) return std::exchange(bytes, {});
  std::string piece = bytes.substr(0, 1 + stage_.random.below(bytes.size()));
  bytes.erase(0, piece.size());
  return piece;
}

}  // namespace baize::tests
