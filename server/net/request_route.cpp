#include "net/request_route.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <utility>

#include "base/assert.hpp"
#include "codec/refusal.hpp"
#include "net/http_status.hpp"
#include "net/json_reader.hpp"
#include "net/json_writer.hpp"
#include "net/owner_url.hpp"

namespace baize::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::iequals;
using codec::make_refusal;

constexpr std::string_view kJsonType = "application/json";
constexpr std::string_view kBinaryType = "application/x-protobuf";

// JSON costs far more than binary, so its sender is charged a unit of work for this many bytes.
constexpr std::size_t kReadBytesPerUnit = 4;
constexpr std::size_t kWrittenBytesPerUnit = 16;

// Gives the Content-Type without parameters such as a charset.
std::string media_type(const HttpRequest& request) {
  const std::string_view field = request[http::field::content_type];
  return boost::algorithm::trim_copy(std::string(field.substr(0, field.find(';'))));
}

// Gives the token of `Authorization: Bearer TOKEN`, or nothing unless there is exactly one.
std::string bearer_token(const HttpRequest& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view field = request[http::field::authorization];
  if (request.count(http::field::authorization) != 1 ||
      !boost::algorithm::istarts_with(field, kScheme)) {
    return {};
  }
  return boost::algorithm::trim_copy(std::string(field.substr(kScheme.size())));
}

}  // namespace

RequestRoute::RequestRoute(service::Service& service, HttpReader& reader, bool uses_tls)
    : service_(service),
      reader_(reader),
      is_secure_(uses_tls || iequals(reader.request()["X-Forwarded-Proto"], "https")) {
  // A browser sends none of these types to another origin without asking first, and the server
  // never says yes. So the types that a form can send, such as text/plain, must not be added here.
  const std::string type = media_type(reader.request());
  if (iequals(type, kJsonType)) format_ = Format::kJson;
  if (iequals(type, kBinaryType) || iequals(type, "application/protobuf"))
    format_ = Format::kBinary;
}

void RequestRoute::admit(std::shared_ptr<service::Strand> strand, service::Task on_change) {
  const HttpRequest& request = reader_.request();
  if (request.method() != http::verb::post) {
    refuse(make_refusal(v1::CODE_INVALID_ARGUMENT, "/v1/request takes a POST alone"), 405);
    return;
  }
  try {
    exchange_.emplace(service_, std::move(strand), bearer_token(request), std::move(on_change));
  } catch (const table::Refused& refused) {
    refuse(codec::to_message(refused.refusal()));
    return;
  }
  if (!format_) {
    refuse(make_refusal(v1::CODE_MALFORMED_FRAME,
                        "the Content-Type must be application/json or application/x-protobuf"));
  }
}

bool RequestRoute::expects_continue() const {
  const HttpRequest& request = reader_.request();
  return request.version() == 11 && iequals(request[http::field::expect], "100-continue");
}

void RequestRoute::read_body() {
  BAIZE_ASSERT(exchange_ && needs_body());
  const std::size_t limit = exchange_->request_bytes();
  const HttpReader::Status status = reader_.read_body(limit);
  const std::string& body = reader_.request().body();
  exchange_->set_held(body.capacity());
  switch (status) {
    case HttpReader::Status::kIncomplete:
      break;
    case HttpReader::Status::kTooLarge:
      refuse(make_refusal(v1::CODE_FRAME_TOO_LARGE,
                          "the limit is " + std::to_string(limit) + " bytes for a request's body",
                          {}, static_cast<double>(limit)));
      break;
    case HttpReader::Status::kMalformed:
      refuse(make_refusal(v1::CODE_MALFORMED_FRAME, reader_.problem()));
      break;
    case HttpReader::Status::kComplete:
      is_sent_ = true;
      exchange_->send(body.size(), [this](v1::Request& request) { decode(request); });
      break;
  }
}

void RequestRoute::decode(v1::Request& request) {
  const std::string& body = reader_.request().body();
  if (format_ == Format::kJson) {
    // The charge comes first, since a body that is refused has taken work too.
    exchange_->charge(body.size() / kReadBytesPerUnit);
    read_json(body, request);
  } else if (!request.ParseFromString(body)) {
    codec::refuse(v1::CODE_MALFORMED_FRAME,
                  "the body is not a baize.v1.Request, or has text that is not UTF-8");
  }
}

void RequestRoute::refuse(v1::Refusal refusal, std::optional<unsigned> status) {
  BAIZE_ASSERT(needs_body());
  service_.observer()->refused(refusal.code());
  refusal_ = std::move(refusal);
  status_ = status;
}

std::optional<v1::Refusal> RequestRoute::eviction() const {
  return exchange_ ? exchange_->eviction() : std::nullopt;
}

std::optional<Page> RequestRoute::take_page() {
  if (refusal_) return make_page(codec::refusal_reply(0, *refusal_).reply());
  BAIZE_ASSERT(is_sent_);
  std::optional<v1::Reply> reply = exchange_->take_reply();
  if (!reply) return std::nullopt;
  Page page = make_page(std::move(*reply));
  if (format_ == Format::kJson) exchange_->charge(page.body.size() / kWrittenBytesPerUnit);
  exchange_->set_held(reader_.request().body().capacity() + page.body.size());
  return page;
}

Page RequestRoute::make_page(v1::Reply reply) {
  Page page;
  if (reply.has_refusal()) page.status = status_.value_or(status_of(reply.refusal().code()));
  if (page.status == 401) page.fields.emplace_back("WWW-Authenticate", "Bearer");
  if (page.status == 405) page.fields.emplace_back("Allow", "POST");
  if (page.status == 421) {
    v1::Refusal& refusal = *reply.mutable_refusal();
    if (const auto url = owner_url(refusal.owner(), kRequestPath, is_secure_)) {
      page.fields.emplace_back("Location", *url);
      refusal.mutable_message()->append("; send the request to " + *url);
    } else {
      refusal.mutable_message()->append(", which advertises no HTTP address that will do");
    }
  }
  const bool is_binary = format_ == Format::kBinary;
  page.type = is_binary ? kBinaryType : kJsonType;
  page.body = is_binary ? reply.SerializeAsString() : write_json(reply) + '\n';
  return page;
}

}  // namespace baize::net
