#pragma once

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/strand.hpp>

#include <cstddef>
#include <memory>
#include <thread>
#include <vector>

#include "net/thread_pool.hpp"
#include "service/runtime.hpp"

namespace baize::net {

namespace asio = boost::asio;

using Executor = asio::strand<asio::io_context::executor_type>;

std::shared_ptr<service::Strand> as_strand(Executor executor);

// The runtime with real clocks and threads. `start(N)` starts a pool of N threads for sockets and
// tables, one for the store, one for reading its documents, and N for long computations, which
// sleep unless a large table is loading. One thread calls `start` and `stop`, and any thread may
// call the rest.
class AsioRuntime : public service::Runtime {
 public:
  AsioRuntime();
  ~AsioRuntime() override;

  void start(std::size_t threads);
  // Waits for the tasks that are running, and destroys the others. Call it while all that they
  // refer to is alive.
  void stop();

  asio::io_context& network() { return network_; }

  Milliseconds wall_time() override;
  Milliseconds steady_time() override;
  std::uint64_t random() override;
  std::shared_ptr<service::Strand> make_strand() override;
  service::Strand& store_strand() override { return *store_strand_; }
  service::Strand& reader_strand() override { return *reader_strand_; }
  void post_long(service::Task task) override;

 private:
  // Makes `shutdown` public, which destroys the tasks that have not run.
  struct Queue : asio::io_context {
    using io_context::shutdown;
  };

  // Any thread may post to the queues. Tasks left in the others hold strands of
  // `network_`, so that is destroyed last.
  Queue network_;
  Queue store_;
  Queue reader_;
  Queue long_;
  std::shared_ptr<service::Strand> store_strand_;
  std::shared_ptr<service::Strand> reader_strand_;
  ThreadPool pool_{network_};
  // These are the threads of all queues but `network_`. Only `start` and `stop` use the list.
  std::vector<std::thread> threads_;
};

}  // namespace baize::net
