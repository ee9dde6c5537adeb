// Uses everything that the installed headers declare, and prints what comes of it. Each release
// keeps a copy, which must compile and print the same with every later library.

#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "baize/client/client.hpp"
#include "baize/client/session.hpp"
#include "baize/wire/address.hpp"
#include "baize/wire/checksum.hpp"
#include "baize/wire/framing.hpp"
#include "baize/wire/text.hpp"

namespace {

namespace client = baize::client;
namespace v1 = baize::v1;
namespace wire = baize::wire;
using std::chrono::milliseconds;
using std::chrono::seconds;

template <typename... Values>
void print(const char* title, const Values&... values) {
  std::cout << title << ':';
  ((std::cout << ' ' << values), ...);
  std::cout << '\n';
}

void print_result(const char* title, const client::Result& result) {
  print(title, result.accepted(), result.outcome == client::Outcome::kAccepted,
        result.outcome == client::Outcome::kRefused,
        result.outcome == client::Outcome::kUnreachable,
        result.outcome == client::Outcome::kUnknown, result.reply.sequence(),
        v1::Code_Name(result.refusal().code()));
}

void print_mirror(const client::Mirror& mirror) {
  print("mirror", mirror.valid(), mirror.includes_covered(), mirror.mismatches(), mirror.sequence(),
        mirror.checksum(), mirror.cursor().epoch() == mirror.epoch(), mirror.zones().size(),
        mirror.totals().size(), mirror.counts().value(), mirror.round().number(),
        mirror.settings().players().may_place(), mirror.find(1) != nullptr);
  const client::Mirror::Chips& chips = mirror.chips();
  for (const v1::Chip& chip : chips) {
    print("chip", chip.id(), chip.x(), chip.y(), chip.radius(), chip.value(), chip.owner(),
          chip.tag(), v1::State_Name(chip.state()),
          client::Mirror::BottomFirst()(*chips.begin(), chip));
  }
}

void use_wire() {
  const wire::Address address = wire::parse_address("[::1]:7340").value_or(wire::Address());
  print("address", address.host, address.port, wire::to_string(address),
        address == wire::Address{.host = "::1", .port = 7340}, wire::kDefaultAddress,
        wire::parse_address("no port").has_value(), wire::split_addresses("a:1,b:2").at(1));
  constexpr std::uint32_t kHash = wire::chip_hash(wire::ChipDigest{.id = 1,
                                                                   .z = 2,
                                                                   .x = -15000,
                                                                   .y = 20000,
                                                                   .radius = 5000,
                                                                   .value = 25,
                                                                   .state = 1,
                                                                   .zone = 3});
  print("hash", kHash);
  print("text", wire::is_utf8("zoë"), wire::is_utf8("\xFF"), wire::printable("a\n\xFF"));

  using Status = wire::Frame::Status;
  std::string bytes;
  const std::size_t length = wire::append_frame(bytes, client::get_summary("t"));
  const wire::Frame frame = wire::peek_frame(bytes, 100);
  print("frame", wire::kProtocolVersion, wire::kLongestPrefix, length, frame.length,
        frame.message.size(), frame.consumed, frame.status == Status::kComplete,
        wire::peek_frame("", 100).status == Status::kIncomplete,
        wire::peek_frame(bytes, 1).status == Status::kTooLarge,
        wire::peek_frame("\xFF\xFF\xFF\xFF\xFF\xFF", 100).status == Status::kMalformed);
}

void use_mirror() {
  using Step = client::Mirror::Step;
  client::Mirror mirror(true);
  v1::SnapshotPart part;
  part.set_epoch(1);
  part.set_sequence(1);
  part.mutable_summary();
  print("a first part", mirror.apply(part) == Step::kCollecting);
  mirror.discard_parts();
  part.set_last(true);
  print("a whole snapshot", mirror.apply(part) == Step::kApplied);
  v1::CaughtUp caught_up;
  caught_up.set_epoch(1);
  caught_up.set_sequence(1);
  print("caught up", mirror.apply(caught_up) == Step::kApplied);
  v1::Update update;
  update.set_sequence(3);
  print("a gap", mirror.apply(update) == Step::kMismatch);
  const client::Mirror moved = std::move(mirror);
  print_mirror(moved);
}

std::string welcome_frame() {
  v1::ServerMessage message;
  v1::Welcome& welcome = *message.mutable_reply()->mutable_welcome();
  welcome.set_version(wire::kProtocolVersion);
  welcome.set_subject("ann");
  welcome.mutable_limits()->set_request_bytes(1000);
  welcome.mutable_limits()->set_frame_bytes(1000);
  welcome.mutable_limits()->set_requests_in_flight(10);
  std::string bytes;
  wire::append_frame(bytes, message);
  return bytes;
}

// Nothing here touches the network: the program plays the part of a session's driver.
void use_session() {
  const client::Random random = [] { return std::uint64_t{42}; };
  client::Session first(client::Options{.token = "old"}, random);
  client::Session session = std::move(first);
  session.on_connection([](client::ConnectionState state, const v1::Refusal&) {
    if (state == client::ConnectionState::kWaiting) print("session", "waits");
  });
  session.set_token("new");
  session.send(client::ping(), [](const client::Result& result) { print_result("ping", result); });
  session.watch("t", {}, {});
  session.unwatch("t");
  session.advance(client::Time());
  print("session", session.wanted_connection(), session.unfinished(),
        session.state() == client::ConnectionState::kConnecting,
        session.next_advance() != client::kNever);
  session.opened();
  session.advance(client::Time());
  std::string output;
  session.take_output(output);
  v1::Request hello;
  print("hello", hello.ParseFromString(std::string(wire::peek_frame(output, 1000).message)));
  print("token", hello.hello().token());
  session.received(welcome_frame());
  session.advance(client::Time());
  print("subject", session.welcome().subject());
  session.closed("the cable was cut");
  session.advance(client::Time());
  session.close();
  session.advance(client::Time());

  client::Session several({}, random, {"node.invalid:7340"});
  several.advance(client::Time());
  const client::Session::Wanted wanted = several.wanted_connections().at(0);
  several.opened(wanted.number);
  several.advance(client::Time());
  several.take_output(wanted.number, output);
  several.received(wanted.number, welcome_frame());
  several.closed(wanted.number, "the certificate is wrong", "tls");
  several.abandon();
  print("several", wanted.number, wanted.address, !output.empty());
}

void use_commands(client::Client& server) {
  const auto call = [&server](const char* title, v1::Request request) {
    print_result(title, server.call(std::move(request)));
  };
  const client::Placement placement{
      .x = 2, .y = 2, .radius = 1, .value = 5, .owner = "ann", .tag = "placed"};
  const client::Throw thrown{
      .zone = "dot", .radius = 1, .value = 25, .owner = "bob", .tag = "thrown"};
  call("place", client::with_key(client::place("tour", placement), "first"));
  call("throw", client::in_open_round(client::throw_chip("tour", thrown), 1));
  v1::Change edits;
  client::add_drop(edits, placement);
  client::add_throw(edits, thrown);
  client::add_move(edits, 2, 2.5, 2);
  call("change", client::with_note(client::change("tour", edits), "three at once"));
  call("move", client::if_exposed(client::move_chip("tour", 1, 0, 0)));
  call("remove", client::in_epoch(client::remove_chips("tour", {4}), 1));
  call("set zones", client::set_zones("tour", {client::zone("side", client::circle(2, 2, 1))}));
  call("remove zones", client::remove_zones("tour", {"dot"}));
  call("seal", client::in_round(client::seal("tour"), 1));
  call("open",
       client::open_round("tour", client::Opening{.time_limit = seconds(3600), .clear = false}));
}

void use_queries(client::Client& server) {
  v1::Filter filter;
  filter.set_owner("ann");
  const client::PageHandler on_page = [](const v1::Reply& page) {
    print("page", page.chips().chips_size(), page.totals().totals_size(),
          page.tables().tables_size());
  };
  v1::Request chips = client::list_chips("tour", filter, {v1::STATE_EXPOSED, v1::STATE_COVERED});
  chips.mutable_list_chips()->set_page_size(1);
  for (const v1::Request& query : {chips, client::hit("tour", client::point(2, 2)),
                                   client::get_totals("tour", 1), client::list_tables()}) {
    print_result("query", server.call_paged(query, on_page));
  }
  const client::ResultHandler on_result = [](const client::Result& result) {
    print_result("sent", result);
  };
  server.send_paged(client::list_chips("tour"), on_page, on_result);
  server.send(client::remove_matching("tour", filter), on_result);
  server.send(client::remove_all("tour"));
  print("unfinished", server.unfinished());
  server.run_until([&server] { return server.unfinished() == 0; });
}

void use_house_rules(client::Client& server) {
  const auto call = [&server](const char* title, v1::Request request) {
    client::Result result = server.call(std::move(request));
    print_result(title, result);
    return std::move(result.reply);
  };
  const std::vector<client::Vertex> ring = {{.x = 0, .y = 0}, {9, 0}, {0, 9}};
  v1::Zone dragon = client::zone("dragon", client::polygon(ring));
  dragon.set_max(50);
  v1::Settings settings;
  *settings.mutable_bounds() = client::polygon_of_rings({ring, {{20, 0}, {29, 0}, {20, 9}}});
  call("create", client::create_table("rules"));
  call("replace all", client::replace_settings("rules", settings, {dragon}));
  settings.set_allowances(true);
  call("replace settings", client::replace_settings("rules", settings));
  call("open with grants", client::open_round("rules", {.grants = {{"ann", 30}}}));
  const client::Grant grant{.owner = "ann", .value = 100, .expected = 30};
  call("grant", client::grant_allowances("rules", 2, {grant}));

  const v1::Request bet = client::with_stakes(
      client::throw_chip("rules", {.zone = "dragon", .radius = 1, .value = 40, .owner = "ann"}));
  print("stakes", call("bet", bet).change().stakes_size());
  print("room", call("bet too much", bet).refusal().room());
  print("stake", call("allowance", client::get_allowance("rules", "ann")).allowance().stake());
  const client::TotalsFilter filter{.zone = "dragon", .owner = "ann"};
  print("rows", call("totals", client::get_totals("rules", 0, filter)).totals().totals_size());
  call("delete", client::delete_table("rules"));
}

void use_records(client::Client& server) {
  const auto call = [&server](const char* title, v1::Request request) {
    client::Result result = server.call(std::move(request));
    print_result(title, result);
    return std::move(result.reply);
  };
  v1::Settings settings;
  settings.set_record_days(30);
  const std::uint64_t epoch = call("create", client::create_table("kept", {}, settings)).epoch();
  call("bet",
       client::with_key(client::place("kept", {.radius = 1, .value = 5, .owner = "ann"}), "kept"));
  call("seal", client::seal("kept"));
  call("announce", client::announce("kept", 1, "dragon"));
  print("first", call("void", client::void_round("kept", 1)).refusal().announced().result());
  const v1::Reply opened = call("open", client::open_round("kept", {.time_limit = seconds(3600)}));
  print("deadline", opened.change().deadline() != 0);
  call("delete", client::delete_table("kept"));

  const client::RoundsFilter rounds{.epoch = epoch, .all_epochs = false};
  print("rounds", call("list", client::list_rounds("kept", rounds)).rounds().rounds_size());
  const client::BetsFilter bets{.owner = "ann", .key = "kept", .epoch = epoch};
  print("bets", call("list", client::list_bets("kept", 1, bets)).bets().bets_size());
  print("rows",
        call("totals", client::get_totals("kept", 1, {.epoch = epoch})).totals().totals_size());
}

void use_client(const std::string& address) {
  client::Options options{.request_timeout = client::kForever,
                          .connect_timeout = seconds(60),
                          .retry_first_connection = false,
                          .ping_interval = seconds(60),
                          .ping_timeout = seconds(60),
                          .failover_timeout = seconds(60),
                          .shortest_pause = milliseconds(10),
                          .longest_pause = client::Duration(seconds(1)),
                          .token = "unused",
                          .fresh_token = [] { return std::string(); },
                          .tls = client::Tls{.ca_file = "ca.pem"}};
  options.tls = std::nullopt;
  client::EventLoop loop;
  client::Client first(loop, address, options);
  client::Client server = std::move(first);
  const client::ConnectionHandler on_connection = [](client::ConnectionState state,
                                                     const v1::Refusal&) {
    if (state == client::ConnectionState::kConnected) print("client", "connected");
  };
  server.on_connection(on_connection);
  server.set_token("ignored");
  const std::vector<v1::Zone> zones = {
      client::zone("banker", client::rect(0, 0, 10, 5)),
      client::zone("dot", client::point(20, 0), 1, v1::CONTACT_TOUCH)};
  print_result("create", server.call(client::create_table("tour", zones, v1::Settings())));
  print("role", v1::Role_Name(server.welcome().role()));

  int snapshots = 0;
  int updates = 0;
  bool has_caught_up = false;
  std::optional<v1::Code> end;
  const client::WatchHandlers handlers{
      .on_snapshot = [&](const client::Mirror&) { ++snapshots; },
      .on_update = [&](const client::Mirror&, const v1::Update&) { ++updates; },
      .on_caught_up = [&](const client::Mirror&) { has_caught_up = true; },
      .on_ended = [&](const v1::Refusal& reason) { end = reason.code(); }};
  const std::shared_ptr<const client::Mirror> mirror =
      server.watch("tour", handlers, client::WatchOptions{.include_covered = true});
  loop.run_until([&] { return has_caught_up; }, seconds(60));
  use_commands(server);
  const std::uint64_t sequence = server.call(client::get_summary("tour")).reply.sequence();
  server.run_until([&] { return mirror->sequence() == sequence; }, seconds(60));
  print_mirror(*mirror);
  use_queries(server);
  print_result("delete", server.call(client::delete_table("tour")));
  server.run_until([&] { return end.has_value(); }, seconds(60));
  print("watch", snapshots, updates, v1::Code_Name(end.value_or(v1::CODE_UNSPECIFIED)));

  use_house_rules(server);
  use_records(server);

  server.unwatch("tour");
  server.poll();
  server.run_for(milliseconds(1));
  loop.poll();
  loop.run_for(milliseconds(1));
  server.close();
  print("closed", server.state() == client::ConnectionState::kClosed);
}

}  // namespace

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "Usage: tour HOST:PORT\n";
    return 2;
  }
  try {
    v1::Refusal refusal;
    refusal.set_message("is\nwrong");
    refusal.set_field("table");
    print("refusal", client::describe(refusal));
    use_wire();
    use_mirror();
    use_session();
    use_client(words[1]);
  } catch (const std::exception& error) {
    std::cerr << "tour: " << error.what() << '\n';
    return 1;
  }
}
