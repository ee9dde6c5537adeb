#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "store/database.hpp"

namespace baize::store {

// The network between one node and its database. While it is cut nothing passes and nothing is
// closed, and what was sent meanwhile arrives once it is mended.
class Cable {
 public:
  // How much of a commit gets through.
  enum class Moment : std::uint8_t {
    kBeforeIt,
    // It runs, and the database then waits with its rows locked.
    kBeforeItsEnd,
    kBeforeItsAnswer,
  };

  explicit Cable(const Database& database);
  Cable(const Cable&) = delete;
  Cable& operator=(const Cable&) = delete;
  ~Cable();

  std::string url() const { return url_; }

  void cut();
  void cut_in_next_commit(Moment moment);
  // Only the connection that carries it, and for good.
  void strand_next_commit(Moment moment);
  bool has_cut_a_commit() const { return has_cut_a_commit_; }
  void mend();

 private:
  struct Pair {
    int node;
    int database;
    std::string held{};
    bool is_stranded = false;
    bool has_ended = false;
  };

  void run();
  void admit();
  void pass_on(Pair& pair, bool from_node);

  const std::string socket_;
  int listener_;
  std::string url_;
  std::vector<Pair> pairs_;

  std::mutex mutex_;
  bool is_cut_ = false;
  std::optional<Moment> planned_;
  bool strands_ = false;
  std::atomic<bool> has_cut_a_commit_ = false;
  std::atomic<bool> is_ending_ = false;
  std::thread thread_;
};

}  // namespace baize::store
