#include "net/asio_runtime.hpp"

#include <boost/asio/defer.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <chrono>
#include <random>
#include <utility>

#include "base/assert.hpp"

namespace baize::net {
namespace {

using service::Task;

class AsioStrand : public service::Strand {
 public:
  // If the tasks may be long, `pool` is the pool that must watch them.
  AsioStrand(Executor executor, ThreadPool* pool) : executor_(std::move(executor)), pool_(pool) {}

  void post(Task task) override { asio::post(executor_, Job{std::move(task), pool_}); }
  void defer(Task task) override { asio::defer(executor_, Job{std::move(task), pool_}); }
  void dispatch(Task task) override { asio::dispatch(executor_, Job{std::move(task), pool_}); }

  void post_after(Milliseconds delay, Task task) override {
    auto timer = std::make_shared<asio::steady_timer>(executor_, std::chrono::milliseconds(delay));
    timer->async_wait(
        [timer, job = Job{std::move(task), pool_}](const boost::system::error_code&) { job(); });
  }

 private:
  struct Job {
    Task task;
    ThreadPool* pool;

    void operator()() const { pool == nullptr ? task() : pool->run_watched(task); }
  };

  const Executor executor_;
  ThreadPool* const pool_;
};

template <typename Clock>
Milliseconds read_clock() {
  const auto since_start =
      std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch());
  return static_cast<Milliseconds>(since_start.count());
}

}  // namespace

std::shared_ptr<service::Strand> as_strand(Executor executor) {
  return std::make_shared<AsioStrand>(std::move(executor), nullptr);
}

AsioRuntime::AsioRuntime()
    : store_strand_(as_strand(asio::make_strand(store_))),
      reader_strand_(as_strand(asio::make_strand(reader_))) {}

AsioRuntime::~AsioRuntime() { stop(); }

void AsioRuntime::start(std::size_t threads) {
  BAIZE_ASSERT(threads > 0 && threads_.empty());
  const auto run = [this](asio::io_context& context) {
    threads_.emplace_back([&context, work = asio::make_work_guard(context)] { context.run(); });
  };
  run(store_);
  run(reader_);
  for (std::size_t index = 0; index < threads; ++index) run(long_);
  pool_.start(threads);
}

void AsioRuntime::stop() {
  network_.stop();
  store_.stop();
  reader_.stop();
  long_.stop();
  pool_.join();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
  long_.shutdown();
  reader_.shutdown();
  store_.shutdown();
  network_.shutdown();
}

Milliseconds AsioRuntime::wall_time() { return read_clock<std::chrono::system_clock>(); }

Milliseconds AsioRuntime::steady_time() { return read_clock<std::chrono::steady_clock>(); }

std::uint64_t AsioRuntime::random() {
  thread_local std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

std::shared_ptr<service::Strand> AsioRuntime::make_strand() {
  return std::make_shared<AsioStrand>(asio::make_strand(network_), &pool_);
}

void AsioRuntime::post_long(Task task) { asio::post(long_, std::move(task)); }

}  // namespace baize::net
