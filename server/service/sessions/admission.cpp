#include "service/sessions/admission.hpp"

#include <algorithm>
#include <utility>

#include "baize/wire/framing.hpp"
#include "codec/refusal.hpp"
#include "geometry/shapes.hpp"
#include "service/sessions/access.hpp"

namespace baize::service {

using codec::refuse;
using table::Field;

Grant check_hello(const v1::Request& first, Service& service) {
  const Field field("hello");
  if (!first.has_hello()) refuse(v1::CODE_HELLO_REQUIRED, "the first request must be a hello");
  const v1::Hello& hello = first.hello();
  if (hello.version() != wire::kProtocolVersion) {
    refuse(v1::CODE_UNSUPPORTED_VERSION, "this server speaks version 1", field.child("version"),
           wire::kProtocolVersion);
  }
  table::require_at_most(hello.client().size(), service.limits().text_bytes, "bytes",
                         field.child("client"));
  return authenticate(hello.token(), service.keyring(), service.runtime().wall_time(),
                      service.limits(), field.child("token"));
}

Admission::Admission(Service& service, Grant grant, std::string client,
                     std::shared_ptr<SessionChannel> channel)
    : service_(service),
      channel_(std::move(channel)),
      client_(std::move(client)),
      grant_(std::make_shared<const Grant>(std::move(grant))) {
  // A watcher has no commands to hold back, and must not close the connections of others: it may
  // share the empty subject with dealers.
  if (grant_->role == v1::ROLE_WATCHER) client_.clear();
  // This comes first, so that a dead connection gives up its place to its own client's next try.
  if (!client_.empty()) service.clients().claim(grant_->subject, client_, channel_);
  if (is_dealer()) return;
  try {
    share_ = service.subjects().admit(grant_->subject, channel_, service.runtime().steady_time());
  } catch (const table::Refused&) {
    service.clients().leave(grant_->subject, client_, *channel_);
    throw;
  }
}

Admission::~Admission() {
  if (!is_dealer()) service_.subjects().dismiss(share_);
  // A named client's next session will find nothing to supersede. So what this one has sent, and no
  // table has run yet, must be kept from running now. A watcher's requests would only be wasted.
  if (!client_.empty() || grant_->role == v1::ROLE_WATCHER) channel_->cut_off(superseded());
  if (!client_.empty()) service_.clients().leave(grant_->subject, client_, *channel_);
}

// Each anonymous watcher has a rate limit of its own, so without this a crowd could keep the
// threads busy with requests that never reach a table.
// The request is charged for before it waits, so sessions that wait wake one after another.
Milliseconds Admission::wait_for_turn(Milliseconds steady_time) {
  // Reading a request and writing its reply cost as much work as this.
  constexpr std::uint64_t kWorkPerRequest = 128;
  if (!grant_->is_anonymous() || std::exchange(has_waited_, false)) return 0;
  share_.work->charge(kWorkPerRequest, steady_time);
  const Milliseconds wait = share_.work->time_in_debt(steady_time);
  has_waited_ = wait != 0;
  return wait;
}

void Admission::renew(const std::string& token, const std::vector<std::string>& watched) {
  const Field root("renew");
  const Field field = root.child("token");
  Grant grant = authenticate(token, service_.keyring(), service_.runtime().wall_time(),
                             service_.limits(), field);
  if (grant.subject != grant_->subject || grant.role != grant_->role) {
    refuse(v1::CODE_BAD_TOKEN, "has another subject or role; use it on a new connection", field);
  }
  for (const std::string& table : watched) {
    if (!covers(grant, table))
      refuse(v1::CODE_FORBIDDEN, "does not cover table \"" + table + "\"; unwatch that first",
             field);
  }
  grant_ = std::make_shared<const Grant>(std::move(grant));
}

std::size_t Admission::request_bytes() const {
  const Limits& limits = service_.limits();
  return is_dealer() ? limits.frame_bytes : std::min(limits.frame_bytes, limits.player_frame_bytes);
}

// Anyone can get to be a watcher, so what one can make the server hold is small.
std::size_t Admission::max_weight() const {
  return is_dealer() ? 8 * service_.limits().frame_bytes : 2 * service_.limits().page_bytes();
}

void Admission::write_welcome(v1::Welcome& welcome) const {
  welcome.set_version(wire::kProtocolVersion);
  welcome.set_server_version(BAIZE_VERSION);
  welcome.set_time(service_.runtime().wall_time());
  welcome.set_role(grant_->role);
  welcome.set_subject(grant_->subject);
  welcome.set_expires(grant_->expires);
  for (const auto feature : {v1::FEATURE_TIMED_KEYS, v1::FEATURE_POLYGONS, v1::FEATURE_HOUSE_RULES,
                             v1::FEATURE_RECORDS, v1::FEATURE_PACKS})
    welcome.add_features(feature);

  // The settings keep every limit within 32 bits.
  const auto narrow = [](std::uint64_t limit) { return static_cast<std::uint32_t>(limit); };
  const Limits& limits = service_.limits();
  v1::Limits& out = *welcome.mutable_limits();
  out.set_request_bytes(narrow(request_bytes()));
  out.set_frame_bytes(narrow(limits.frame_bytes));
  out.set_chips_per_command(narrow(limits.command_chips(!is_dealer())));
  out.set_chips_per_table(narrow(limits.chips_per_table));
  out.set_crowd(narrow(limits.crowd));
  out.set_zones_per_table(narrow(limits.zones_per_table));
  out.set_points_per_shape(narrow(limits.points_per_shape));
  out.set_points_per_table(narrow(limits.points_per_table));
  out.set_page_size(narrow(limits.page_size));
  out.set_watches(narrow(limits.watches));
  out.set_requests_in_flight(narrow(limits.requests_in_flight));
  out.set_silence_milliseconds(narrow(limits.silence_milliseconds));
  out.set_key_milliseconds(narrow(limits.key_milliseconds));
  out.set_text_bytes(narrow(limits.text_bytes));
  out.set_result_bytes(narrow(limits.result_bytes()));
  out.set_note_bytes(narrow(limits.note_bytes));
  out.set_radius(geometry::to_units(is_dealer() ? geometry::kMaxRadius : limits.player_radius));
  if (is_dealer()) return;
  out.set_requests_per_second(narrow(limits.requests_per_second));
  out.set_request_burst(narrow(limits.request_burst));
}

}  // namespace baize::service
