// Plays the scripts of tests/cases/client against a Session. The README there defines them.

#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "client/script.hpp"
#include "support/cases.hpp"

namespace baize::client {
namespace {

using Json = nlohmann::json;
using Lines = std::vector<Json>;

void require(bool holds, const Json& found) {
  if (!holds) throw std::runtime_error("found " + found.dump());
}

template <typename Message>
Message from_json(const Json& json) {
  Message message;
  const auto status = google::protobuf::util::JsonStringToMessage(json.dump(), &message);
  require(status.ok(), status.ToString());
  return message;
}

Json to_json(const google::protobuf::Message& message) {
  std::string text;
  require(google::protobuf::util::MessageToJsonString(message, &text).ok(), "no JSON");
  return Json::parse(text);
}

// What a `mirror` line is matched against.
Json contents_of(const Mirror& mirror) {
  Json contents = R"({"zones": [], "totals": [], "chips": []})"_json;
  contents["settings"] = to_json(mirror.settings());
  contents["round"] = to_json(mirror.round());
  for (const auto& [number, zone] : mirror.zones()) contents["zones"].push_back(to_json(zone));
  for (const auto& [number, total] : mirror.totals()) contents["totals"].push_back(to_json(total));
  for (const v1::Chip& chip : mirror.chips()) contents["chips"].push_back(to_json(chip));
  return contents;
}

// Matches messages against patterns, and keeps the values of their variables.
class Matcher {
 public:
  bool matches(const Json& value, const Json& pattern) {
    if (pattern.is_structured()) return value.type() == pattern.type() && all_match(value, pattern);
    if (pattern.is_string() && pattern.get<std::string>().starts_with('$'))
      return bind(pattern, value);
    // Protobuf leaves out a zero and a false, and writes a 64-bit integer as text.
    if (pattern.is_boolean() && value.is_null()) return pattern == false;
    if (pattern.is_number() && value.is_null()) return pattern == 0;
    return value == pattern || (pattern.is_number() && value == pattern.dump());
  }

 private:
  bool all_match(const Json& value, const Json& pattern) {
    if (pattern.is_array()) {
      return std::ranges::equal(value, pattern, [this](const Json& one, const Json& wanted) {
        return matches(one, wanted);
      });
    }
    bool holds = true;
    for (const auto& field : pattern.items())
      holds = holds && matches(value.value(field.key(), Json()), field.value());
    return holds;
  }

  bool bind(const std::string& name, const Json& value) {
    const auto [variable, is_new] = variables_.try_emplace(name, value);
    if (is_new) return !value.is_null() && values_.insert(value).second;
    return variable->second == value;
  }

  std::map<std::string, Json> variables_;
  std::set<Json> values_;
};

class Runner : private Script {
 public:
  explicit Runner(const Json& first_line)
      : Script(options_of(first_line.value("options", Json::object())),
               addresses_of(first_line.value("seeds", Json{"a"})), [] { return 0; }),
        fresh_token_(first_line.value("/options/freshToken"_json_pointer, "")) {}

  void play(const Json& line) {
    settle();
    node_ = line.value("node", "a");
    require(play_user(line) || play_node(line) || check(line), "a line of no known kind");
    settle();
  }

 private:
  Options options_of(const Json& given) {
    Options options;
    const std::map<std::string, Duration*> times{{"requestTimeout", &options.request_timeout},
                                                 {"connectTimeout", &options.connect_timeout},
                                                 {"pingInterval", &options.ping_interval},
                                                 {"shortestPause", &options.shortest_pause},
                                                 {"longestPause", &options.longest_pause}};
    for (const auto& option : given.items()) {
      const Json& value = option.value();
      if (option.key() == "token") {
        options.token = value;
      } else if (option.key() == "freshToken") {
        options.fresh_token = [this] { return fresh_token_; };
      } else if (option.key() == "retryFirstConnection") {
        options.retry_first_connection = value;
      } else {
        *times.at(option.key()) = value.is_null() ? kForever : std::chrono::milliseconds(value);
      }
    }
    return options;
  }

  static std::vector<std::string> addresses_of(std::vector<std::string> nodes) {
    for (std::string& node : nodes) node += ":1";
    return nodes;
  }

  bool play_user(const Json& line) {
    if (line.contains("call")) {
      call(line["call"], line.at("with"));
    } else if (line.contains("bet")) {
      Json request{{"table", "t"}};
      request["change"]["drops"][0]["tag"] = line["bet"];
      request.update(line.value("with", Json::object()));
      call(line["bet"], request);
    } else if (line.contains("watch")) {
      watch(line["watch"]);
    } else if (line.contains("unwatch")) {
      session.unwatch(line["unwatch"]);
    } else if (line.contains("setToken")) {
      session.set_token(line["setToken"]);
    } else if (line.contains("freshToken")) {
      fresh_token_ = line["freshToken"];
    } else if (line.contains("close")) {
      session.close();
    } else if (line.contains("wait")) {
      wait(std::chrono::milliseconds(line["wait"]));
    } else {
      return false;
    }
    return true;
  }

  bool play_node(const Json& line) {
    const Json with = line.value("with", Json::object());
    if (line.contains("open")) {
      open_with(line["open"]);
    } else if (line.contains("welcome")) {
      welcome(line["welcome"]);
    } else if (line.contains("connect")) {
      open_with(Json::object());
      welcome(line["connect"]);
    } else if (line.contains("reply")) {
      reply(line["reply"], with);
    } else if (line.contains("refuse")) {
      reply(line["refuse"], {{"refusal", with}});
    } else if (line.contains("redirect")) {
      const std::string address = line.at("to").get<std::string>() + ":1";
      const Json owner{{"address", address}, {"httpAddress", address}};
      reply(line["redirect"],
            {{"refusal", {{"code", "CODE_MOVED"}, {"retryable", true}, {"owner", owner}}}});
    } else if (line.contains("say")) {
      send_to_client(line["say"]);
    } else if (line.contains("sayBytes")) {
      const std::vector<unsigned char> bytes = line["sayBytes"];
      session.received(choose_connection(), std::string(bytes.begin(), bytes.end()));
    } else if (line.contains("cut")) {
      session.closed(choose_connection(), "cut");
    } else {
      return false;
    }
    return true;
  }

  bool check(const Json& line) {
    const auto expect = [](const Json& found, const Json& wanted) {
      require(found == wanted, found);
    };
    const auto expect_match = [this, &line](const Json& found) {
      require(matcher_.matches(found, line.at("with")), found);
    };
    if (line.contains("sent")) {
      check_sent(line["sent"]);
    } else if (line.contains("ended")) {
      expect(std::exchange(ended_, Json::object()), line["ended"]);
    } else if (line.contains("refusal")) {
      expect_match(refusals_.at(line["refusal"]));
    } else if (line.contains("mirror")) {
      expect_match(mirrors_.at(line["mirror"]));
    } else if (line.contains("events")) {
      expect(std::exchange(events_, {}), line["events"]);
    } else if (line.contains("updates")) {
      const Json updates = std::exchange(updates_, Json::array());
      require(matcher_.matches(updates, line["updates"]), updates);
    } else if (line.contains("state")) {
      const Json states{"connecting", "connected", "waiting", "closed"};
      expect(states[static_cast<std::size_t>(session.state())], line["state"]);
    } else if (line.contains("connections")) {
      std::multiset<std::string> addresses;
      for (const Session::Wanted& one : session.wanted_connections()) addresses.insert(one.address);
      expect(addresses, addresses_of(line["connections"]));
    } else {
      return false;
    }
    return true;
  }

  void call(const std::string& label, const Json& request) {
    calls_[label] = request;
    session.send(from_json<v1::Request>(request), [this, label](const Result& result) {
      const std::string code = v1::Code_Name(result.refusal().code());
      const Json outcomes{"accepted", "refused " + code, "unreachable " + code, "unknown"};
      ended_[label] = outcomes[static_cast<std::size_t>(result.outcome)];
      refusals_[label] = to_json(result.refusal());
    });
  }

  void watch(const std::string& table) {
    const auto report = [this, &table](const std::string& event) {
      return [this, table, event](const Mirror& mirror, const auto&...) {
        mirrors_[table] = contents_of(mirror);
        events_.push_back(event + " " + std::to_string(mirror.sequence()));
      };
    };
    const auto on_ended = [this](const v1::Refusal& reason) {
      events_.push_back("ended " + v1::Code_Name(reason.code()));
    };
    const auto on_update = [this, event = report("update")](const Mirror& mirror,
                                                            const v1::Update& update) {
      event(mirror);
      updates_.push_back(to_json(update));
    };
    session.watch(table, {report("snapshot"), on_update, report("caughtUp"), on_ended});
  }

  std::uint64_t choose_connection() {
    const std::vector<Session::Wanted>& wanted = session.wanted_connections();
    const auto found = std::ranges::find(wanted, node_ + ":1", &Session::Wanted::address);
    require(found != wanted.end(), "no connection to " + node_);
    return connection = found->number;
  }

  void send_to_client(const Json& message) {
    std::string bytes;
    wire::append_frame(bytes, from_json<v1::ServerMessage>(message));
    session.received(choose_connection(), bytes);
  }

  void reply(const std::string& label, Json fields) {
    fields["id"] = ids_.at(label);
    send_to_client({{"reply", fields}});
  }

  void open_with(const Json& hello) {
    session.opened(choose_connection());
    check_sent(Json::array({{{"label", "hello"}, {"hello", hello}}}));
  }

  void welcome(const Json& fields) {
    Json message = R"({"version": 1,
      "features": ["FEATURE_TIMED_KEYS", "FEATURE_POLYGONS", "FEATURE_HOUSE_RULES",
                   "FEATURE_RECORDS"],
      "limits": {"requestBytes": 1000, "frameBytes": 100000, "requestsInFlight": 100,
                 "keyMilliseconds": 900000}})"_json;
    message["time"] = 5'000'000 + (now - start_) / std::chrono::milliseconds(1);
    message.merge_patch(fields);
    reply("hello", {{"welcome", message}});
  }

  void check_sent(const Json& entries) {
    choose_connection();
    std::vector<v1::Request> requests = sent();
    std::ranges::stable_sort(requests, {}, &v1::Request::table);
    Json found = Json::array();
    for (const v1::Request& request : requests) found.push_back(to_json(request));
    require(found.size() == entries.size(), found);
    for (std::size_t index = 0; index < found.size(); ++index) {
      Json pattern = entries[index].is_string() ? Json{{"label", entries[index]}} : entries[index];
      const std::string label = pattern.at("label");
      pattern.erase("label");
      require(matcher_.matches(found[index], pattern) &&
                  matcher_.matches(found[index], calls_.value(label, Json::object())),
              found);
      ids_[label] = requests[index].id();
    }
  }

  const Time start_ = now;
  std::string fresh_token_;
  // The node that the present line is about.
  std::string node_;
  Matcher matcher_;
  Json calls_ = Json::object();
  std::map<std::string, std::uint64_t> ids_;
  Json ended_ = Json::object();
  std::map<std::string, Json> refusals_;
  std::vector<std::string> events_;
  Json updates_ = Json::array();
  // Each table's mirror, as the watch's latest event showed it.
  std::map<std::string, Json> mirrors_;
};

std::vector<Lines> read_scripts() {
  std::vector<Lines> scripts;
  for (const auto& file :
       std::filesystem::directory_iterator(BAIZE_TESTS_DIRECTORY "/cases/client")) {
    if (file.path().extension() != ".jsonl") continue;
    for (Json& line : tests::read_cases("client/" + file.path().filename().string())) {
      if (line.contains("script")) scripts.emplace_back();
      scripts.at(scripts.size() - 1).push_back(std::move(line));
    }
  }
  return scripts;
}

TEST(ClientContract, EveryScriptPasses) {
  const std::vector<Lines> scripts = read_scripts();
  ASSERT_FALSE(scripts.empty());
  for (const Lines& script : scripts) {
    Runner runner(script.front());
    for (std::size_t index = 1; index < script.size(); ++index) {
      try {
        runner.play(script[index]);
      } catch (const std::exception& error) {
        ADD_FAILURE() << script.front()["script"] << ", step " << index << ": " << script[index]
                      << '\n'
                      << error.what();
        break;
      }
    }
  }
}

}  // namespace
}  // namespace baize::client
