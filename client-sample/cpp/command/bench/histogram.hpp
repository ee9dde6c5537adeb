#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace baize::command {

// Any number of durations in constant space, each to a microsecond or to 1 part in 128.
class Histogram {
 public:
  void add(std::chrono::nanoseconds duration) {
    const auto microseconds = static_cast<std::uint64_t>(
        std::max<std::int64_t>(0, std::chrono::ceil<std::chrono::microseconds>(duration).count()));
    const std::size_t width = std::bit_width(microseconds);
    const std::size_t shift = std::max(width, kBits + 1) - (kBits + 1);
    ++buckets_[(shift << kBits) + (microseconds >> shift)];
    ++count_;
    most_ = std::max(most_, microseconds);
  }

  std::uint64_t count() const { return count_; }

  // What at least this share of the durations do not exceed, rounded up. 1 gives the longest.
  double milliseconds(double share) const {
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
    std::size_t bucket = 0;
    for (std::uint64_t seen = buckets_[0]; seen < rank;) seen += buckets_[++bucket];
    const std::size_t shift = std::max<std::size_t>(bucket >> kBits, 1) - 1;
    const std::uint64_t top = ((bucket - (shift << kBits) + 1) << shift) - 1;
    return static_cast<double>(std::min(top, most_)) / 1000;
  }

 private:
  // Each doubling is cut into 2^kBits buckets.
  static constexpr std::size_t kBits = 7;

  std::vector<std::uint64_t> buckets_ = std::vector<std::uint64_t>(std::size_t{64} << kBits);
  std::uint64_t count_ = 0;
  std::uint64_t most_ = 0;
};

}  // namespace baize::command
