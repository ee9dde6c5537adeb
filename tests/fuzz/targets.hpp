#pragma once

// The fuzz targets. Each takes any bytes, and throws or aborts if Baize mishandles them.

#include <google/protobuf/message.h>
#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/text_format.h>

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace baize::fuzz {

// Each says whether the input got past the parsing, to the code behind it.
bool run_csv(std::string_view input);
bool run_frames(std::string_view input);
bool run_http(std::string_view input);
bool run_packs(std::string_view input);
bool run_records(std::string_view input);
bool run_tokens(std::string_view input);

struct Target {
  // Also that of its folder in corpus/.
  std::string_view name;
  bool (*run)(std::string_view input);
  // If not empty, an input is a message of this type in protobuf's text format.
  std::string_view message_type;
};

inline constexpr std::array kTargets{
    Target{"csv", run_csv, ""},
    Target{"frames", run_frames, "baize.fuzz.Script"},
    Target{"http", run_http, ""},
    Target{"packs", run_packs, "baize.v1.Pack"},
    Target{"records", run_records, "baize.stored.Record"},
    Target{"tokens", run_tokens, ""},
};

inline bool parse(std::string_view text, google::protobuf::Message& message) {
  const google::protobuf::LogSilencer silencer;
  return google::protobuf::TextFormat::ParseFromString(std::string(text), &message);
}

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("broken promise: ") + promise);
}

}  // namespace baize::fuzz
