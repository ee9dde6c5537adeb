#include "service/welcome.hpp"

#include "baize/wire/framing.hpp"

namespace baize::service {

void write_welcome(const Limits& limits, Milliseconds now, v1::Welcome& welcome) {
  welcome.set_version(wire::kProtocolVersion);
  welcome.set_server_version(BAIZE_VERSION);
  welcome.set_time(now);

  // The settings keep every limit within 32 bits.
  const auto narrow = [](std::uint64_t limit) { return static_cast<std::uint32_t>(limit); };
  v1::Limits& out = *welcome.mutable_limits();
  out.set_request_bytes(narrow(limits.frame_bytes));
  out.set_frame_bytes(narrow(limits.frame_bytes));
  out.set_chips_per_command(narrow(limits.chips_per_command));
  out.set_chips_per_table(narrow(limits.chips_per_table));
  out.set_crowd(narrow(limits.crowd));
  out.set_zones_per_table(narrow(limits.zones_per_table));
  out.set_page_size(narrow(limits.page_size));
  out.set_watches(narrow(limits.watches));
  out.set_requests_in_flight(narrow(limits.requests_in_flight));
  out.set_silence_milliseconds(narrow(limits.silence_milliseconds));
  out.set_key_milliseconds(narrow(limits.key_milliseconds));
}

}  // namespace baize::service
