#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace baize::net {

using HttpRequest = boost::beast::http::request<boost::beast::http::string_body>;

}  // namespace baize::net
