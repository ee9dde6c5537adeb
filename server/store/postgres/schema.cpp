#include "store/postgres/schema.hpp"

#include <limits>
#include <random>
#include <string>

#include "store/store.hpp"

namespace baize::store::postgres {
namespace {

// The script is sent as one message, so that no node can stall while it holds the advisory lock.
// The lock's number is "Baiz" in ASCII.
//
// A commit changes no indexed column of `heads`, whose pages are left half empty so that it then
// writes no index entry. A record's position never comes again under its name, so one statement can
// delete a journal and insert its snapshot. Records are dense, and not worth compressing.
constexpr const char* kCreateSchema = R"(
SET LOCAL lock_timeout = 0;
SELECT pg_advisory_xact_lock(1113680250);
DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'baize' AND tablename = 'store') THEN
    RETURN;
  END IF;
  IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'baize') THEN
    CREATE SCHEMA baize;
  END IF;
  CREATE TABLE baize.store (format bigint NOT NULL);
  INSERT INTO baize.store VALUES (1);
  CREATE SEQUENCE baize.fences;
  CREATE TABLE baize.nodes (
    id bigint PRIMARY KEY, term bigint NOT NULL, address text NOT NULL, http_address text NOT NULL,
    expires timestamptz NOT NULL);
  CREATE TABLE baize.heads (
    name text COLLATE "C" PRIMARY KEY, node bigint,
    fence bigint NOT NULL DEFAULT nextval('baize.fences'),
    start bigint NOT NULL DEFAULT 0, records bigint NOT NULL DEFAULT 0,
    generation bigint NOT NULL DEFAULT 0, keep_until bigint NOT NULL DEFAULT 0,
    listing bytea NOT NULL DEFAULT '') WITH (fillfactor = 50);
  CREATE TABLE baize.records (
    name text COLLATE "C", position bigint, checksum bigint NOT NULL, bytes bytea NOT NULL,
    PRIMARY KEY (name, position));
  ALTER TABLE baize.records ALTER bytes SET STORAGE EXTERNAL;
END $$)";

// A new schema is made in format 1 and then migrated, so all databases have one schema. This script
// does nothing while a node has a lease. The old values of `written_at` are later than the truth,
// which is harmless.
//
// A node of format 1 would skip what it does not know in a record. Afterwards it can get no lease,
// since it states no format, and its commits and purges name a column that is gone.
constexpr const char* kMigrateToFormat2 = R"(
SET LOCAL lock_timeout = 0;
SELECT pg_advisory_xact_lock(1113680250);
DO $$ BEGIN
  IF (SELECT format FROM baize.store) <> 1 THEN
    RETURN;
  END IF;
  LOCK baize.nodes;
  IF EXISTS (SELECT FROM baize.nodes WHERE expires > clock_timestamp()) THEN
    RETURN;
  END IF;
  DELETE FROM baize.nodes;
  ALTER TABLE baize.nodes ADD format bigint NOT NULL CHECK (format = 2);
  ALTER TABLE baize.heads RENAME keep_until TO written_at;
  ALTER TABLE baize.store ADD purged_through bigint NOT NULL DEFAULT 0;
  CREATE TABLE baize.documents (
    name text COLLATE "C", key bytea, checksum bigint NOT NULL, bytes bytea NOT NULL,
    PRIMARY KEY (name, key));
  ALTER TABLE baize.documents ALTER bytes SET STORAGE EXTERNAL;
  CREATE TABLE baize.expiries (
    name text COLLATE "C", first_key bytea, end_key bytea NOT NULL, time bigint NOT NULL,
    PRIMARY KEY (name, first_key));
  CREATE INDEX ON baize.expiries (time);
  UPDATE baize.store SET format = 2;
END $$)";

std::uint64_t read_format(Session& session) {
  const Rows rows = session.run("SELECT format::bigint FROM baize.store");
  if (rows.size() != 1) throw Failure("baize.store should have one row; restore a backup");
  return rows.number(0, 0);
}

// The nodes are looked at first with no lock, so that a failed start never holds up running ones.
void migrate(Session& session) {
  const Rows nodes = session.run(
      "SELECT id, address, (expires > clock_timestamp())::int::bigint AS is_running "
      "FROM baize.nodes, baize.store WHERE store.format = 1 ORDER BY is_running DESC");
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    if (nodes.number(row, 2) != 0) {
      throw Failure("it must be migrated to format 2, but the node " +
                    std::string(nodes.bytes(row, 1)) +
                    " of an older release is using it; stop every such node, and give a killed "
                    "one's lease time to run out");
    }
    // A frozen node could hold locks for ever.
    session.end_sessions(session_prefix(nodes.number(row, 0)));
  }
  session.execute(kMigrateToFormat2);
}

}  // namespace

std::string session_prefix(std::uint64_t node) {
  return "baize node " + std::to_string(node) + ' ';
}

std::uint64_t random_number() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(
      1, std::numeric_limits<std::int64_t>::max())(device);
}

Session open_session(const Url& url) {
  Session::check_pooler(url);
  return {url, {"baize setup " + std::to_string(random_number())}};
}

bool has_schema(Session& session) {
  return !session.run("SELECT FROM pg_tables WHERE schemaname = 'baize' AND tablename = 'store'")
              .empty();
}

void prepare_schema(Session& session) {
  if (!has_schema(session)) session.execute(kCreateSchema);
  // A second pass names the old node that got a lease at the last moment, if one did.
  while (read_format(session) == 1) migrate(session);
  check_schema(session);
}

void check_schema(Session& session) {
  const std::uint64_t format = read_format(session);
  if (format == kFormat) return;
  throw Failure("it is of format " + std::to_string(format) + ", and this release reads format " +
                std::to_string(kFormat) +
                (format > kFormat ? "; use a newer baize-server" : "; restart to migrate it"));
}

void begin_exclusive(Session& session) {
  session.execute("BEGIN; LOCK baize.nodes, baize.heads IN EXCLUSIVE MODE");
  const Rows running =
      session.run("SELECT address FROM baize.nodes WHERE expires > clock_timestamp() LIMIT 1");
  if (!running.empty()) {
    throw Failure("the node " + std::string(running.bytes(0, 0)) +
                  " is using it; stop every node, and give a killed one's lease time to run out");
  }
  session.execute("DELETE FROM baize.nodes");
}

std::uint64_t renew_generations(const Url& url) {
  Session session = open_session(url);
  if (!has_schema(session)) throw Failure("it holds no Baize store; restore the backup first");
  prepare_schema(session);
  begin_exclusive(session);
  session.run("UPDATE baize.heads SET generation = $1::bigint, node = NULL",
              {bigint(random_number())});
  const Rows listed = session.run("SELECT count(*) FROM baize.heads WHERE listing <> ''");
  session.execute("COMMIT");
  return listed.number(0, 0);
}

}  // namespace baize::store::postgres
