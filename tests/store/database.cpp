#include "store/database.hpp"

#include <fcntl.h>
#include <libpq-fe.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>

namespace baize::store {

Database::~Database() {
  if (process_ != 0) stop(SIGQUIT);
}

void Database::start() {
  std::string program = BAIZE_RUN_POSTGRES;
  std::string folder = scratch_.folder();
  // Whatever PGPORT says.
  std::string port = "--port=5432";
  const std::string log = scratch_ / "log";
  const std::array<char*, 4> arguments{program.data(), folder.data(), port.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  // A copy of a client's socket would keep its connection open.
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error =
      posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (PQping(url().c_str()) != PQPING_OK) {
    if (waitpid(process_, nullptr, WNOHANG) != 0) process_ = 0;
    if (process_ == 0 || std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("PostgreSQL did not start:\n" + read_file(log));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void Database::stop(int signal) {
  if (process_ == 0) throw std::logic_error("PostgreSQL is not running");
  kill(process_, signal);
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

std::string Database::url() const {
  return "postgresql://baize@/baize?port=5432&host=" + scratch_.folder().string();
}

std::string Database::sql(const std::string& script) const {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(PQconnectdb(url().c_str()),
                                                                PQfinish);
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(
      PQexec(connection.get(), script.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK)
    throw std::runtime_error(PQerrorMessage(connection.get()));
  return PQntuples(result.get()) == 0 ? "" : PQgetvalue(result.get(), 0, 0);
}

}  // namespace baize::store
