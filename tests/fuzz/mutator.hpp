#pragma once

#include <google/protobuf/message.h>

namespace baize::fuzz {

// Both draw on a few names and a coarse grid, so that requests meet the tables, zones and chips
// that others made, and circles are often identical, nested or tangent.

// Adds, removes, repeats or changes a field at any depth.
void mutate(google::protobuf::Message& message, unsigned int seed);
// Copies a part of `donor` over, or in among, the parts of that type in `message`.
void cross(google::protobuf::Message& message, google::protobuf::Message& donor, unsigned int seed);

}  // namespace baize::fuzz
