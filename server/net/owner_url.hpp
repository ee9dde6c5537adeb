#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "baize/v1/baize.pb.h"

namespace baize::net {

// Gives the URL of `path` on the HTTP port of the node that serves a table. `is_secure` says that
// the client came over TLS. Such a client gets an https URL or none, since it will send its token
// there. There is none either if the node has no HTTP port, or if it advertises a URL that does not
// end in /ws, which says nothing of where its other paths are.
std::optional<std::string> owner_url(const v1::Node& owner, std::string_view path, bool is_secure);

}  // namespace baize::net
