#pragma once

#include <cstdint>
#include <limits>

namespace baize {

// Counts the work that one request causes. Work is counted and not timed, so the same request on
// the same table always gets the same answer. The unit is one chip that another chip is compared
// with exactly, which takes up to about 0.1 microseconds.
class WorkMeter {
 public:
  // This meter has no cap.
  WorkMeter() = default;
  explicit WorkMeter(std::uint64_t cap) : cap_(cap) {}

  // Each of these counts chips, or things that cost about as much. To scan a chip is to pass over
  // it with a quick test.
  void meet(std::uint64_t chips) { scans_ += chips * kScansPerUnit; }
  void scan(std::uint64_t chips) { scans_ += chips; }
  void encode(std::uint64_t chips) { meet(2 * chips); }
  // Counts the work of another meter, that many times over.
  void add(const WorkMeter& other, std::uint64_t times = 1) { scans_ += times * other.scans_; }

  std::uint64_t units() const { return scans_ / kScansPerUnit; }
  std::uint64_t cap() const { return cap_; }
  bool is_over() const { return units() > cap_; }

 private:
  static constexpr std::uint64_t kScansPerUnit = 32;

  std::uint64_t cap_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t scans_ = 0;
};

}  // namespace baize
