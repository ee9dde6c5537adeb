#pragma once

// Compares tables, mirrors and other messages.

#include "baize/client/mirror.hpp"
#include "baize/v1/baize.pb.h"

namespace baize::tests {

// What a mirror holds, in the form that TestClient::look gives.
v1::SnapshotPart picture_of(const client::Mirror& mirror);
v1::SnapshotPart without_covered(v1::SnapshotPart table);
// Whether the mirror equals the table in all that it is meant to hold.
bool shows(const client::Mirror& mirror, const v1::SnapshotPart& table);

bool same(const google::protobuf::Message& left, const google::protobuf::Message& right);

}  // namespace baize::tests
