#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "baize/client/options.hpp"
#include "baize/client/pack_reader.hpp"
#include "baize/client/session.hpp"
#include "baize/v1/baize.pb.h"
#include "credentials.hpp"
#include "nodes.hpp"

namespace baize::client::detail {

// One connection to one node, from dialling to its end: the hello, pings, renewals and frames.
class Connection {
 public:
  // Each of these may run the user's handlers, which may end any connection.
  class Listener {
   public:
    virtual ~Listener() = default;
    // A renewal is answered with a welcome too.
    virtual void on_welcome(Connection& connection, const v1::Welcome& welcome) = 0;
    // This is for the replies to the pipeline's requests, and the messages of watches.
    virtual void on_message(Connection& connection, v1::ServerMessage& message) = 0;
    // This is called for each update of a pack, until it gives false.
    virtual bool on_pack(Connection& connection, PackReader& pack) = 0;
    // The listener must call `end`.
    virtual void on_lost(Connection& connection, v1::Refusal reason) = 0;
  };

  // What all of a client's connections share.
  struct Shared {
    const Options& options;
    const Random& random;
    const Nodes& nodes;
    const std::string& client_name;
    std::string& token;
    Listener& listener;
  };

  Connection(std::uint64_t number, Node& node, const Shared& shared, Time now);

  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] Node& node() const { return node_; }
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool is_welcomed() const { return is_welcomed_; }
  // It has brought more than its welcome.
  [[nodiscard]] bool is_proven() const { return is_proven_; }

  // These four only take note.
  void opened() { has_just_opened_ = true; }
  void received(std::string_view bytes);
  void closed(v1::Refusal reason) { closed_by_ = std::move(reason); }
  void token_changed() { credentials_.token_changed(); }

  // These three act on that, and are called in this order. They do nothing once it has ended.
  void greet(Time now);
  // Takes a frame, or the next update of a pack. Gives false if there was none.
  bool read_frame(Time now);
  void run_timers(Time now);
  [[nodiscard]] Time next_timer() const;

  void end() { has_ended_ = true; }

 private:
  [[nodiscard]] bool has_alternative() const;
  [[nodiscard]] Time next_check() const;
  void check_on_server(Time now);
  void renew(Time now);
  bool may_send(const std::string& token);
  void heard(Time now);
  void take(v1::ServerMessage& message, Time now);
  void read_pack();
  void take_renewal(const v1::Reply& reply, Time now);
  void welcomed(const v1::Welcome& welcome, Time now);
  void lose(v1::Refusal reason);

  const std::uint64_t number_;
  Node& node_;
  const Shared& shared_;
  Credentials credentials_;

  bool has_just_opened_ = false;
  bool is_welcomed_ = false;
  bool is_proven_ = false;
  bool has_ended_ = false;
  std::optional<v1::Refusal> closed_by_;

  // When to give up the attempt, to ping, or to give up on the ping.
  Time timer_;
  Time heard_at_{};
  // How long the ping that is out may take, if one is.
  std::optional<Duration> ping_timeout_;

  std::string input_;
  std::size_t input_read_ = 0;
  bool has_input_grown_ = false;
  std::uint32_t frame_bytes_ = 0;
  // The latest pack is kept here, so that a handler which throws loses none of its other updates.
  v1::Pack pack_;
  std::optional<PackReader> pack_reader_;
};

}  // namespace baize::client::detail
