#include "nodes.hpp"

#include <algorithm>
#include <stdexcept>

#include "baize/wire/address.hpp"
#include "baize/wire/text.hpp"

namespace baize::client::detail {

Nodes::Nodes(const std::vector<std::string>& addresses, const Random& random) {
  for (const std::string& address : addresses) {
    if (named(address) == nullptr)
      throw std::invalid_argument("'" + wire::printable(address) + "' is not HOST:PORT");
  }
  if (nodes_.empty()) nodes_.push_back(std::make_unique<Node>());
  seeds_ = nodes_.size();
  for (const auto& node : nodes_) node->is_seed = true;
  // Clients that have the same list must not all start at one node, which would take every table.
  if (seeds_ > 1) {
    std::rotate(nodes_.begin(), nodes_.begin() + static_cast<std::ptrdiff_t>(random() % seeds_),
                nodes_.end());
  }
}

std::size_t Nodes::count() const {
  return static_cast<std::size_t>(
      std::count_if(begin(), end(), [](const auto& node) { return !node->is_gone; }));
}

bool Nodes::has_dialled_all() const {
  return std::all_of(begin(), end(), [](const auto& node) { return node->was_dialled; });
}

Node* Nodes::named(const std::string& address) {
  const std::optional<wire::Address> parsed = wire::parse_address(address);
  if (!parsed || (!nodes_.empty() && nodes_.front()->address.empty())) return nullptr;
  const std::string text = wire::to_string(*parsed);
  Node* spare = nullptr;
  for (const auto& node : nodes_) {
    if (node->address == text) {
      node->is_gone = false;
      return node.get();
    }
    if (node->is_gone && !node->is_open) spare = node.get();
  }
  // Addresses come and go over a client's life. Whatever still points to the old one is a hint.
  if (spare == nullptr) spare = nodes_.emplace_back(std::make_unique<Node>()).get();
  *spare = {text};
  return spare;
}

Node* Nodes::any_connected() const {
  for (const auto& node : nodes_) {
    if (node->limits) return node.get();
  }
  return nullptr;
}

Node* Nodes::other_than(const Node& node, std::size_t turn) const {
  std::vector<Node*> others;
  for (const auto& other : nodes_) {
    if (other.get() != &node && !other->is_gone) others.push_back(other.get());
  }
  return others.empty() ? nullptr : others[turn % others.size()];
}

Node* Nodes::next_to_dial() {
  for (std::size_t left = nodes_.size(); left > 0; --left) {
    Node& node = *nodes_[dials_++ % nodes_.size()];
    if (!node.is_open && !node.is_gone) return &node;
  }
  return nullptr;
}

Node* Nodes::for_new_table() {
  const std::size_t turn = new_tables_++;
  return turn == 0 || seeds_ == 1 ? nullptr : nodes_[turn % seeds_].get();
}

}  // namespace baize::client::detail
