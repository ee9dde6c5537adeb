#include <google/protobuf/util/json_util.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "access/forge.hpp"
#include "fuzz/targets.hpp"
#include "net/http_reader.hpp"
#include "net/json_reader.hpp"
#include "net/request_route.hpp"
#include "service/sessions/service.hpp"
#include "support/faulty_store.hpp"
#include "support/simulated_runtime.hpp"
#include "table/refusal.hpp"

namespace baize::fuzz {
namespace {

namespace http = boost::beast::http;
using net::HttpReader;

// These are low enough for a short input to reach each.
constexpr std::size_t kHeaderBytes = 512;

Limits small_http_limits() {
  Limits limits;
  limits.frame_bytes = 3 * kKibibyte;
  limits.player_frame_bytes = 256;
  limits.chips_per_command = 40;
  limits.request_burst = 6;
  limits.work_per_second = limits.anonymous_work_per_second = 1'000;
  return limits;
}

// A fuzzer cannot sign a token, so an input names one with a word.
void sign_token(net::HttpRequest& request) {
  static const std::array<std::pair<std::string_view, std::string>, 3> tokens{
      {{"dealer", tests::forge(R"({"role":"dealer","tables":["*"],"exp":1800000000})")},
       {"player", tests::forge(R"({"role":"player","sub":"ann","tables":["t"],"exp":1800000000})")},
       {"watcher", tests::forge(R"({"role":"watcher","tables":["t"],"exp":1800000000})")}}};
  for (const auto& [word, token] : tokens) {
    if (std::string_view(request[http::field::authorization]) == word)
      request.set(http::field::authorization, "Bearer " + token);
  }
}

// Protobuf's own reader is the more lenient, so it must agree on whatever ours accepts.
void compare_with_protobuf(const std::string& json) {
  v1::Request ours;
  try {
    net::read_json(json, ours);
  } catch (const table::Refused&) {
    return;
  }
  v1::Request theirs;
  const std::string bytes = ours.SerializeAsString();
  require(theirs.ParseFromString(bytes), "a request that was read can be stored");
  // The two differ harmlessly over the sign of zero and over escapes. Protobuf also refuses a few
  // spellings, such as a byte order mark.
  if (json.find("-0") != std::string::npos || json.find('\\') != std::string::npos) return;
  if (!google::protobuf::util::JsonStringToMessage(json, &theirs).ok()) return;
  require(theirs.ShortDebugString() == ours.ShortDebugString(), "JSON means what protobuf says");
}

void check_page(const net::Page& page) {
  v1::Reply reply;
  require(page.type == "application/json"
              ? google::protobuf::util::JsonStringToMessage(page.body, &reply).ok()
              : reply.ParseFromString(page.body),
          "every answer is a Reply");
  require((page.status == 200) == !reply.has_refusal(), "only an accepted request gets 200");
}

// One connection to a service, which gets its input a few bytes at a time.
class HttpClient {
 public:
  explicit HttpClient(std::string_view input) : input_(input), piece_(1 + input.size() % 97) {}
  ~HttpClient() { runtime_.drop_tasks(); }
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  // Tells whether any request was accepted.
  bool run() {
    while (read_header() && serve()) reader_.start_next();
    require(service_.buffers().bytes() == 0, "a request leaves no buffer behind");
    return has_accepted_;
  }

 private:
  bool feed() {
    if (input_.empty()) return false;
    reader_.append(input_.substr(0, piece_));
    input_.remove_prefix(std::min(piece_, input_.size()));
    return true;
  }

  bool read_header() {
    HttpReader::Status status = reader_.read_header();
    while (status == HttpReader::Status::kIncomplete && feed()) status = reader_.read_header();
    return reader_.path() == net::kRequestPath && status == HttpReader::Status::kComplete;
  }

  // Tells whether the connection may carry another request.
  bool serve() {
    sign_token(reader_.request());
    net::RequestRoute route(service_, reader_, false);
    bool has_changed = false;
    route.admit(runtime_.make_strand(), [&has_changed] { has_changed = true; });
    while (route.needs_body()) {
      route.read_body();
      if (route.needs_body() && !feed()) return false;
    }
    const std::string& body = reader_.request().body();
    require(route.grant() != nullptr || body.empty(), "a stranger's body is not read");
    require(body.size() <= service_.limits().frame_bytes, "a body is within its limit");
    compare_with_protobuf(body);

    // An anonymous watcher may have to wait for its turn.
    for (int second = 0; second < 60 && !has_changed && !route.refusal(); ++second)
      runtime_.pass(1'000);
    require(has_changed || route.refusal(), "the connection is told of the answer");
    const std::optional<net::Page> page = route.take_page();
    require(page.has_value(), "every request is answered");
    check_page(*page);
    has_accepted_ = has_accepted_ || page->status == 200;
    return !route.refusal();
  }

  std::string_view input_;
  const std::size_t piece_;
  tests::FaultyStore store_;
  tests::SimulatedRuntime runtime_{1};
  service::Service service_{runtime_, store_, small_http_limits(), {{tests::kSecret}}};
  HttpReader reader_{kHeaderBytes};
  bool has_accepted_ = false;
};

}  // namespace

// The input is the bytes of an HTTP connection. If it starts with a brace, each of its lines is the
// JSON of a dealer's request instead, so that changing one does not spoil a Content-Length.
bool run_http(std::string_view input) {
  spdlog::set_level(spdlog::level::off);
  const google::protobuf::LogSilencer silencer;
  if (!input.starts_with('{')) return HttpClient(input).run();
  std::string requests;
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
    requests += "POST /v1/request HTTP/1.1\r\nAuthorization: dealer\r\n";
    requests += "Content-Type: application/json\r\nContent-Length: " + std::to_string(line.size());
    requests.append("\r\n\r\n").append(line);
  }
  return HttpClient(requests).run();
}

}  // namespace baize::fuzz
