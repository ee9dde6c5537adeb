#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "store/documents.hpp"

namespace baize::store {

// A call to the store failed. If the call was a commit, its outcome is unknown.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One table's records are not as they were written.
class Damaged : public Failure {
 public:
  using Failure::Failure;
};

// The format that this release stores. Opening a store of an earlier format migrates it.
inline constexpr std::uint64_t kFormat = 2;

class Cluster;

// What a store holds under a name. `records` and `generation` are 0 if it holds nothing.
struct Head {
  std::uint64_t records = 0;
  // The generation changes when a backup is restored, and at no other time.
  std::uint64_t generation = 0;
  // The Cluster::term in which the name was taken, or 0 if the store has no cluster.
  std::uint64_t term = 0;
  // The latest Write::written_at of all the names that `purge` has ever forgotten, or 0.
  std::uint64_t purged_through = 0;
};

struct Write {
  std::string table;
  // The index of the first of `records`: either the count so far, to append, or 0, to replace all.
  std::uint64_t first = 0;
  std::vector<std::string> records;
  // What `list` gives for this table. If it is empty the table is not listed, and `purge` may
  // forget it.
  std::string listing;
  // No key that the name has ever held is later than this time.
  std::uint64_t written_at = 0;
  DocumentChanges documents{};
};

struct Listed {
  std::string table;
  std::string listing;
};

// Keeps a list of opaque records, and some documents, under each table name. Calls block, and throw
// Failure. Unless they say otherwise, they must come from one thread at a time, which is called the
// store's thread.
class Store {
 public:
  virtual ~Store() = default;

  // Takes a name for reading and writing. What it finds is durable, and is final: a commit that
  // failed earlier is either there or will never appear. Throws Moved if another node holds it.
  virtual Head take(const std::string& table) = 0;
  // Gives a name up. It does not throw.
  virtual void release(const std::string& table) = 0;
  // Durably forgets all that is stored under a name, without reading any of it. This is for a name
  // whose `take` or `read` has thrown Damaged. Take the name again before using it.
  virtual void discard(const std::string& table) = 0;

  // Returns the records of a taken name from index `first`, which must exist. It returns at least
  // one, and stops once they add up to `enough_bytes`.
  virtual std::vector<std::string> read(const std::string& table, std::uint64_t first,
                                        std::size_t enough_bytes) = 0;

  // Makes the writes, each to a different taken name, durable in one transaction. Gives the indexes
  // of those that it left out, since the stored table is no longer the one that was taken.
  virtual std::vector<std::size_t> commit(std::span<const Write> writes) = 0;

  // Returns up to `count` listed tables whose names come after `after` in byte order.
  virtual std::vector<Listed> list(const std::string& after, std::size_t count) = 0;

  // Forgets the names that are neither listed nor taken, have no expiry left, and were written
  // before `time`. A name that is not listed must have no document that no expiry covers.
  virtual void purge(std::uint64_t time) = 0;

  // Returns the first documents in the range, in the order of their keys. It returns at least one
  // if there is any, and stops once they add up to `enough_bytes`, if not before. The name need not
  // be taken. One other thread may call this while the store's thread works, and neither waits.
  virtual std::vector<Document> read_documents(const std::string& table, const KeyRange& keys,
                                               std::size_t enough_bytes) = 0;
  // Erases a few documents whose expiry is due at `time`, so that commits do not wait long. Returns
  // false once no more are due.
  virtual bool purge_documents(std::uint64_t time) = 0;

  // Returns null unless several nodes can share the store. Any thread may call it.
  virtual Cluster* cluster() { return nullptr; }
};

}  // namespace baize::store
