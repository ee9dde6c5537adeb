#pragma once

#include "service/census.hpp"
#include "service/committer.hpp"
#include "service/runtime.hpp"
#include "store/store.hpp"
#include "table/limits.hpp"

namespace baize::service {

// What all tables and connections share.
struct Context {
  Context(Runtime& its_runtime, store::Store& its_store, const Limits& its_limits)
      : runtime(its_runtime),
        store(its_store),
        limits(its_limits),
        committer(its_runtime, its_store) {}

  Runtime& runtime;
  // On the store's strand alone.
  store::Store& store;
  const Limits limits;
  Committer committer;
  Census census;
};

}  // namespace baize::service
