#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "simulation/stage.hpp"
#include "store/cluster.hpp"
#include "store/memory_documents.hpp"

namespace baize::tests {

// What PostgreSQL keeps for a cluster: the nodes' leases, and each name's holder, fence and
// records. Each call stands for a statement of store/postgres_store.cpp or store/postgres_lease.cpp
// and checks no more than that does. So a take or a commit never looks at its own node's lease.
class FakeDatabase {
 public:
  // Names a process. 0 is none.
  using NodeId = std::uint64_t;

  // What a node knows of a name that it has taken.
  struct Hold {
    NodeId node = 0;
    std::uint64_t fence = 0;
    // The position of record 0. It rises when the records are replaced.
    std::uint64_t start = 0;
    std::uint64_t records = 0;

    bool operator==(const Hold&) const = default;
    Hold after(const store::Write& write) const {
      return {node, fence, start + records - write.first, write.first + write.records.size()};
    }
  };

  struct FencedWrite {
    Hold hold;
    store::Write write;
  };

  explicit FakeDatabase(Stage& stage) : stage_(stage) {}

  NodeId new_node_id() { return ++last_node_; }
  void enrol(NodeId node, std::uint64_t term, const std::string& address);
  // Gives false if the node has no row of that term. An expired row can be renewed.
  bool renew(NodeId node, std::uint64_t term);
  void remove_node(NodeId node) { nodes_.erase(node); }
  void remove_expired_nodes();
  std::size_t count_nodes() const { return nodes_.size(); }

  // The address of the name's holder. It is empty unless that is a node with a row, other than
  // `asker`.
  std::string owner(const std::string& table, NodeId asker = 0) const;
  // Gives the name a new fence.
  Hold take(const std::string& table, NodeId node);
  void release(const std::string& table, const Hold& hold);
  // These two throw store::Failure if the fence is lost.
  void discard(const std::string& table, const Hold& hold);
  std::string read(const std::string& table, const Hold& hold, std::uint64_t index) const;
  // Gives the indexes of the writes that it left out, and tells the auditor of the others.
  std::vector<std::size_t> commit(std::span<const FencedWrite> writes);
  std::vector<store::Listed> list(const std::string& after, std::size_t count) const;
  void purge(std::uint64_t time, NodeId node, const std::map<std::string, Hold>& taken);
  std::uint64_t purged_through() const { return purged_through_; }
  store::MemoryDocuments& documents() { return documents_; }

  // Takes a commit that its node has given up on, and that arrives at `time` all the same.
  void commit_late(Milliseconds time, std::vector<FencedWrite> writes);
  Milliseconds next_late_commit() const { return late_.empty() ? kNever : late_.begin()->first; }
  // Runs one late commit. Gives false if none is due.
  bool step();

 private:
  struct NodeRow {
    std::uint64_t term = 0;
    std::string address;
    Milliseconds expires = 0;
  };

  struct NameRow {
    Hold hold;
    std::vector<std::string> records;
    std::string listing;
    std::uint64_t written_at = 0;
  };

  bool has_fence(const std::string& table, const Hold& hold) const;
  bool apply(const FencedWrite& fenced);

  Stage& stage_;
  NodeId last_node_ = 0;
  std::uint64_t last_fence_ = 0;
  std::uint64_t purged_through_ = 0;
  std::map<NodeId, NodeRow> nodes_;
  std::map<std::string, NameRow> names_;
  store::MemoryDocuments documents_;
  std::multimap<Milliseconds, std::vector<FencedWrite>> late_;
};

}  // namespace baize::tests
