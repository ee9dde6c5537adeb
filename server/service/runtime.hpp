#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "base/units.hpp"

namespace baize::service {

using Task = std::function<void()>;

// A strand runs its tasks one at a time, in the order posted, and never inside `post`. The tasks
// may run on different threads, but what only they use needs no lock. Any thread may call it.
class Strand {
 public:
  virtual ~Strand() = default;

  virtual void post(Task task) = 0;
  virtual void post_after(Milliseconds delay, Task task) = 0;

  // Waking another thread costs more than a bet does. These two do what `post` does, but may use
  // the calling thread. `defer` may hold the strand up until the caller's own task has ended, so
  // that task must be short. `dispatch` may run the task before it returns, so that one must be
  // short.
  virtual void defer(Task task) { post(std::move(task)); }
  virtual void dispatch(Task task) { post(std::move(task)); }
};

// Gives the service its time, its random numbers and its threads. The server has real ones, and the
// simulation has seeded ones. Any thread may call it.
class Runtime {
 public:
  virtual ~Runtime() = default;

  // The wall clock counts from 1970, and may jump.
  virtual Milliseconds wall_time() = 0;
  // The steady clock never jumps.
  virtual Milliseconds steady_time() = 0;
  virtual std::uint64_t random() = 0;

  virtual std::shared_ptr<Strand> make_strand() = 0;
  // Calls to the store block, so they are all made on this strand, which has a thread of its own.
  virtual Strand& store_strand() = 0;
  // Documents are read on this strand, which also has a thread of its own.
  virtual Strand& reader_strand() = 0;
  // Runs a long computation where it holds up neither the store nor other tables.
  virtual void post_long(Task task) = 0;
};

}  // namespace baize::service
