#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "service/limits.hpp"
#include "service/observer.hpp"
#include "service/runtime.hpp"
#include "service/tables/document_reader.hpp"
#include "service/tables/group_committer.hpp"
#include "service/tables/table_counter.hpp"
#include "store/cluster.hpp"
#include "store/store.hpp"

namespace baize::service {

// Is told each term of this node's lease before a table is served in it. Any thread may call it.
using TermHandler = std::function<void(std::uint64_t term)>;

// What all tables share. Any thread may use each member, except for the store.
struct TablesContext {
  TablesContext(Runtime& its_runtime, store::Store& its_store, const Limits& its_limits,
                Observer& its_observer, TermHandler term_handler)
      : runtime(its_runtime),
        store(its_store),
        cluster(its_store.cluster()),
        limits(its_limits),
        observer(its_observer),
        on_term(std::move(term_handler)),
        committer(its_runtime, its_store, its_observer, its_limits.commit_milliseconds),
        reader(its_runtime, its_store, its_limits, its_observer) {}

  Runtime& runtime;
  // This is used on the store's strand alone.
  store::Store& store;
  // This is null for a lone server.
  store::Cluster* const cluster;
  const Limits& limits;
  Observer& observer;
  const TermHandler on_term;
  GroupCommitter committer;
  DocumentReader reader;
  TableCounter counter;
};

}  // namespace baize::service
