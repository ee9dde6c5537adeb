#include "baselines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace baize::bench {
namespace {

struct Point {
  double x;
  double y;
};

struct Disc {
  Point center;
  double radius;
  std::uint32_t z;
};

double square(double value) { return value * value; }
double distance_squared(Point a, Point b) { return square(a.x - b.x) + square(a.y - b.y); }

bool holds(const Disc& disc, Point point) {
  return distance_squared(disc.center, point) < square(disc.radius);
}

bool overlap(const Disc& a, const Disc& b) {
  return distance_squared(a.center, b.center) < square(a.radius + b.radius);
}

// For discs that overlap. Identical ones give NaN, which no disc holds.
std::array<Point, 2> crossings(const Disc& a, const Disc& b) {
  const double dx = b.center.x - a.center.x;
  const double dy = b.center.y - a.center.y;
  const double inverse = 1 / (dx * dx + dy * dy);
  const double along = 0.5 + 0.5 * (square(a.radius) - square(b.radius)) * inverse;
  const double across = std::sqrt(square(a.radius) * inverse - along * along);
  const Point middle{a.center.x + along * dx, a.center.y + along * dy};
  return {{{middle.x - across * dy, middle.y + across * dx},
           {middle.x + across * dy, middle.y - across * dx}}};
}

// Whether a crossing of the rims `first` and `second` is in none of the other lids.
bool is_free(Point point, const std::vector<Disc>& lids, std::uint32_t first,
             std::uint32_t second) {
  return std::none_of(lids.begin(), lids.end(), [&](const Disc& lid) {
    return holds(lid, point) && lid.z != first && lid.z != second;
  });
}

// Cells one chip wide, so that a chip's neighbours are in the nine cells around its centre.
class Grid {
 public:
  explicit Grid(double side)
      : width_(static_cast<std::size_t>(side / kCellSide) + 3), cells_(width_ * width_) {}

  void add(const Disc& disc) { cells_[cell_of(disc)].push_back(disc); }

  void erase(const Disc& disc) {
    std::erase_if(cells_[cell_of(disc)], [&](const Disc& other) { return other.z == disc.z; });
  }

  // Finds the discs from `least_z` up that overlap `disc`. It reads none of the lower ones.
  void find(const Disc& disc, std::uint32_t least_z, std::vector<Disc>& found) const {
    found.clear();
    const std::size_t middle = cell_of(disc);
    for (const std::size_t row : {middle, middle - width_, middle + width_}) {
      for (const std::size_t index : {row, row - 1, row + 1}) {
        const std::vector<Disc>& cell = cells_[index];
        for (auto other = cell.rbegin(); other != cell.rend() && other->z >= least_z; ++other) {
          if (overlap(disc, *other)) found.push_back(*other);
        }
      }
    }
  }

 private:
  static constexpr double kCellSide = 2;

  std::size_t cell_of(const Disc& disc) const {
    const auto place = [](double value) { return static_cast<std::size_t>(value / kCellSide) + 1; };
    return place(disc.center.y) * width_ + place(disc.center.x);
  }

  std::size_t width_;
  std::vector<std::vector<Disc>> cells_;
};

class Direct {
 public:
  explicit Direct(std::size_t count) { first_pair_.reserve(count + 1); }

  void add(const Disc& dropped, const Grid& all) {
    all.find(dropped, 0, found_);
    for (const Disc& lower : found_) pairs_.push_back({crossings(dropped, lower), lower.z});
    first_pair_.push_back(pairs_.size());
  }

  bool still_shows(const Disc& chip, const Disc& dropped, const Grid& all) {
    all.find(chip, chip.z + 1, found_);
    found_.push_back(dropped);
    // The new rim comes first, as its crossings are the likeliest to be free.
    for (auto upper = found_.rbegin(); upper != found_.rend(); ++upper) {
      for (std::size_t index = first_pair_[upper->z]; index < first_pair_[upper->z + 1]; ++index) {
        const Pair& pair = pairs_[index];
        if (pair.lower_z < chip.z) continue;
        for (const Point point : pair.points) {
          if ((pair.lower_z == chip.z || holds(chip, point)) &&
              is_free(point, found_, upper->z, pair.lower_z)) {
            return true;
          }
        }
      }
    }
    return false;
  }

 private:
  struct Pair {
    std::array<Point, 2> points;
    std::uint32_t lower_z;
  };

  // The pairs in which chip z is the upper are those from first_pair_[z] to first_pair_[z + 1].
  std::vector<Pair> pairs_;
  std::vector<std::size_t> first_pair_{0};
  std::vector<Disc> found_;
};

class Cached {
 public:
  explicit Cached(std::size_t count) { corners_.reserve(count); }

  void add(const Disc& /*dropped*/, const Grid& /*all*/) {
    std::vector<Point>& corners = corners_.emplace_back();
    if (spare_.empty()) {
      corners.reserve(kUsualCorners);
    } else {
      corners.swap(spare_.back());
      spare_.pop_back();
    }
  }

  bool still_shows(const Disc& chip, const Disc& dropped, const Grid& all) {
    std::vector<Point>& corners = corners_[chip.z];
    std::erase_if(corners, [&](Point corner) { return holds(dropped, corner); });

    // Only a chip that overlaps both can make or hide a new corner.
    all.find(chip, chip.z + 1, lids_);
    std::erase_if(lids_, [&](const Disc& lid) { return !overlap(lid, dropped); });
    for (const Point point : crossings(dropped, chip)) {
      if (is_free(point, lids_, dropped.z, chip.z)) corners.push_back(point);
    }
    for (const Disc& lid : lids_) {
      for (const Point point : crossings(dropped, lid)) {
        if (holds(chip, point) && is_free(point, lids_, dropped.z, lid.z)) corners.push_back(point);
      }
    }

    if (!corners.empty()) return true;
    spare_.emplace_back().swap(corners);
    return false;
  }

 private:
  static constexpr std::size_t kUsualCorners = 8;

  std::vector<std::vector<Point>> corners_;
  // The buffers of covered chips, for new chips to use.
  std::vector<std::vector<Point>> spare_;
  std::vector<Disc> lids_;
};

template <typename Method>
std::size_t cover(std::span<const geometry::Circle> chips, double side) {
  Method method(chips.size());
  Grid all(side);
  Grid visible(side);
  std::vector<Disc> neighbours;
  std::size_t covered = 0;
  std::uint32_t z = 0;
  for (const geometry::Circle& circle : chips) {
    const Disc dropped{{geometry::to_units(circle.x), geometry::to_units(circle.y)},
                       geometry::to_units(circle.radius),
                       z++};
    method.add(dropped, all);
    visible.find(dropped, 0, neighbours);
    for (const Disc& chip : neighbours) {
      if (method.still_shows(chip, dropped, all)) continue;
      visible.erase(chip);
      ++covered;
    }
    all.add(dropped);
    visible.add(dropped);
  }
  return covered;
}

}  // namespace

std::size_t cover_direct(std::span<const geometry::Circle> chips, double side) {
  return cover<Direct>(chips, side);
}

std::size_t cover_cached(std::span<const geometry::Circle> chips, double side) {
  return cover<Cached>(chips, side);
}

}  // namespace baize::bench
