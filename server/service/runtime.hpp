#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace baize::service {

using Task = std::function<void()>;
using Milliseconds = std::uint64_t;

// Runs its tasks one at a time, in the order posted, and never inside `post`. Any thread may post.
class Strand {
 public:
  virtual ~Strand() = default;

  virtual void post(Task task) = 0;
  virtual void post_after(Milliseconds delay, Task task) = 0;
};

// Time, chance and threads, as the service sees them. The server gives it real ones, and the
// simulation seeded ones. Any thread may call it.
class Runtime {
 public:
  virtual ~Runtime() = default;

  // Since 1970. It may jump.
  virtual Milliseconds wall_time() = 0;
  // Never jumps.
  virtual Milliseconds steady_time() = 0;
  virtual std::uint64_t random() = 0;

  virtual std::shared_ptr<Strand> make_strand() = 0;
  // Where the store is called, since that blocks.
  virtual Strand& store_strand() = 0;
  // For long computations that must hold up neither the store nor other tables.
  virtual void post_long(Task task) = 0;
};

}  // namespace baize::service
