#pragma once

// Builders of the common requests. Each returns a plain message, so a key, conditions, a note or
// more chips can be added before it is sent.

#include <cstdint>
#include <string>
#include <vector>

#include "baize/v1/baize.pb.h"

namespace baize::client {

v1::Shape point(double x, double y);
v1::Shape circle(double x, double y, double radius);
v1::Shape rect(double x, double y, double width, double height);
v1::Zone zone(std::string name, v1::Shape shape, std::int32_t priority = 0,
              v1::Contact accepts = v1::CONTACT_CENTER);

// A chip to place with its centre at (x, y).
struct Placement {
  double x = 0;
  double y = 0;
  double radius = 0;
  std::uint64_t value = 0;
  std::string owner{};
  std::string tag{};
};

void add_drop(v1::Change& change, Placement chip);
void add_move(v1::Change& change, std::uint64_t id, double x, double y);

v1::Request create_table(std::string table, const std::vector<v1::Zone>& zones = {});
v1::Request delete_table(std::string table);
v1::Request change(std::string table, v1::Change edits = {});
v1::Request place(std::string table, Placement chip);
v1::Request move_chip(std::string table, std::uint64_t id, double x, double y);
v1::Request remove_chips(std::string table, const std::vector<std::uint64_t>& ids);
v1::Request remove_matching(std::string table, v1::Filter filter);
v1::Request remove_all(std::string table);
v1::Request set_zones(std::string table, const std::vector<v1::Zone>& zones);
v1::Request remove_zones(std::string table, const std::vector<std::string>& names);

v1::Request list_tables();
v1::Request get_summary(std::string table);
v1::Request list_chips(std::string table, v1::Filter filter = {},
                       const std::vector<v1::State>& states = {});
v1::Request hit(std::string table, v1::Shape probe);
v1::Request get_totals(std::string table);
v1::Request ping();

}  // namespace baize::client
