#include "simulation/fake_database.hpp"

#include <algorithm>
#include <utility>

namespace baize::tests {

void FakeDatabase::enrol(NodeId node, std::uint64_t term, const std::string& address) {
  nodes_[node] = {term, address, stage_.now + stage_.scenario.lease};
}

bool FakeDatabase::renew(NodeId node, std::uint64_t term) {
  const auto row = nodes_.find(node);
  if (row == nodes_.end() || row->second.term != term) return false;
  row->second.expires = stage_.now + stage_.scenario.lease;
  return true;
}

void FakeDatabase::remove_expired_nodes() {
  std::erase_if(nodes_, [this](const auto& entry) { return entry.second.expires < stage_.now; });
}

std::string FakeDatabase::owner(const std::string& table, NodeId asker) const {
  const auto name = names_.find(table);
  if (name == names_.end() || name->second.hold.node == asker) return {};
  const auto node = nodes_.find(name->second.hold.node);
  return node == nodes_.end() ? "" : node->second.address;
}

FakeDatabase::Hold FakeDatabase::take(const std::string& table, NodeId node) {
  Hold& hold = names_[table].hold;
  if (hold.node != 0 && hold.node != node && hold.records != 0) ++stage_.events["table taken over"];
  hold.node = node;
  hold.fence = ++last_fence_;
  return hold;
}

bool FakeDatabase::has_fence(const std::string& table, const Hold& hold) const {
  const auto name = names_.find(table);
  return name != names_.end() && name->second.hold.node == hold.node &&
         name->second.hold.fence == hold.fence;
}

void FakeDatabase::release(const std::string& table, const Hold& hold) {
  if (!has_fence(table, hold)) return;
  NameRow& row = names_.at(table);
  row.hold.node = 0;
  if (row.records.empty() && row.listing.empty()) names_.erase(table);
}

void FakeDatabase::discard(const std::string& table, const Hold& hold) {
  if (!has_fence(table, hold)) throw store::Failure("another node has taken it");
  names_.erase(table);
  documents_.discard(table);
}

std::string FakeDatabase::read(const std::string& table, const Hold& hold,
                               std::uint64_t index) const {
  if (!has_fence(table, hold)) throw store::Failure("another node has taken it");
  return names_.at(table).records.at(index);
}

std::vector<std::size_t> FakeDatabase::commit(std::span<const FencedWrite> writes) {
  std::vector<std::size_t> left_out;
  for (std::size_t index = 0; index < writes.size(); ++index) {
    if (!apply(writes[index])) left_out.push_back(index);
  }
  return left_out;
}

bool FakeDatabase::apply(const FencedWrite& fenced) {
  const auto& [hold, write] = fenced;
  const auto name = names_.find(write.table);
  if (name == names_.end() || name->second.hold != hold) return false;
  NameRow& row = name->second;
  row.hold = row.hold.after(write);
  row.records.resize(write.first);
  row.records.insert(row.records.end(), write.records.begin(), write.records.end());
  row.listing = write.listing;
  row.written_at = write.written_at;
  documents_.apply(write.table, write.documents);
  stage_.auditor.on_durable(write, stage_.latest_time());
  return true;
}

std::vector<store::Listed> FakeDatabase::list(const std::string& after, std::size_t count) const {
  std::vector<store::Listed> found;
  for (auto next = names_.upper_bound(after); next != names_.end() && found.size() < count;
       ++next) {
    if (!next->second.listing.empty()) found.push_back({next->first, next->second.listing});
  }
  return found;
}

void FakeDatabase::purge(std::uint64_t time, NodeId node,
                         const std::map<std::string, Hold>& taken) {
  std::erase_if(names_, [&](const auto& entry) {
    const auto& [table, row] = entry;
    const bool is_purged = row.listing.empty() && row.written_at < time && !taken.contains(table) &&
                           owner(table, node).empty() && !documents_.has_expiries(table);
    if (is_purged) purged_through_ = std::max(purged_through_, row.written_at);
    return is_purged;
  });
}

void FakeDatabase::commit_late(Milliseconds time, std::vector<FencedWrite> writes) {
  late_.emplace(time, std::move(writes));
}

bool FakeDatabase::step() {
  if (next_late_commit() > stage_.now) return false;
  const auto late = late_.extract(late_.begin());
  ++stage_.events[commit(late.mapped()).empty() ? "late commit applied" : "late commit left out"];
  return true;
}

}  // namespace baize::tests
