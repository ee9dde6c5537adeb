#pragma once

#include <sys/types.h>

#include <string>

#include "store/scratch.hpp"

namespace baize::store {

// A real PostgreSQL server with an empty database, in a folder of its own.
class Database {
 public:
  Database() { start(); }
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  void start();
  // SIGINT is a clean stop, and SIGQUIT is a crash.
  void stop(int signal);

  std::string url() const;
  std::string socket() const { return scratch_ / ".s.PGSQL.5432"; }
  // Gives the first value of the last statement's result as text, or "" if there is none.
  std::string sql(const std::string& script) const;

 private:
  Scratch scratch_;
  pid_t process_ = 0;
};

}  // namespace baize::store
