#pragma once

#include <span>
#include <vector>

#include "coverage/state.hpp"
#include "geometry/shapes.hpp"

// The answers that the engine must give, worked out slowly from their definitions. Only the plain
// types come from the server: none of its predicates, and none of its reasoning about rims.
namespace baize::tests::direct {

// The state of `chip` under the chips `above`, whose order does not matter.
coverage::State state(const geometry::Circle& chip, std::span<const geometry::Circle> above);

std::vector<coverage::State> states(std::span<const geometry::Circle> bottom_first);

// Whether the two share a point.
bool touches(const geometry::Circle& chip, const geometry::Shape& shape);

}  // namespace baize::tests::direct
