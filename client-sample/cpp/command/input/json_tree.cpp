#include "command/input/json_tree.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>
#include <utility>

#include "baize/wire/text.hpp"
#include "command/failure.hpp"

namespace baize::command {
namespace {

using Json = nlohmann::json;
using Kind = JsonValue::Kind;

// These bound the stack, and the length of a path.
constexpr std::size_t kMaxDepth = 16;
constexpr std::size_t kMaxKeyBytesInPath = 24;

// The parser's own words, without its code, its idea of the place, or its echo of the input.
std::string problem_in(const Json::exception& error) {
  constexpr int kNumberOverflowId = 406;
  if (error.id == kNumberOverflowId) return "the number is too large";
  // All syntax errors share one id, so only the message tells them apart.
  std::string_view message = error.what();
  if (message.find("UTF-8") != std::string_view::npos)
    return "the text is not UTF-8; save it as that";
  if (const std::size_t start = message.find(" - "); start != std::string_view::npos) {
    message.remove_prefix(start + 3);
  }
  return fmt::format("this is not JSON: {}", message.substr(0, message.find("; last read")));
}

// nlohmann/json does the parsing, and this class notes where each key and value stands, so that a
// mistake that is found later can be pointed at. No library that Debian 12 and 13 share will do
// that: nlohmann/json keeps places only from version 3.12, Boost.JSON and RapidJSON keep none, and
// JsonCpp keeps none for keys. So a token's place is taken from how far the parser has read the
// stream.
class TreeBuilder final : public Json::json_sax_t {
 public:
  explicit TreeBuilder(const std::string& text) : text_(text), stream_(text) {}

  JsonValue build() && {
    // The parser would take a NUL for the end.
    if (const std::size_t nul = text_.find('\0'); nul != std::string::npos) {
      fail(nul, "this is not JSON: it holds a NUL");
    }
    Json::sax_parse(stream_, this);
    return std::move(root_);
  }

  bool null() override { return add(Kind::kNull, "null"); }
  bool boolean(bool set) override { return add(Kind::kFlag, set ? "true" : "false"); }
  bool number_integer(number_integer_t number) override {
    return add(Kind::kNumber, std::to_string(number));
  }
  bool number_unsigned(number_unsigned_t number) override {
    return add(Kind::kNumber, std::to_string(number));
  }
  bool number_float(number_float_t /*number*/, const string_t& written) override {
    return add(Kind::kNumber, written);
  }
  bool string(string_t& text) override { return add(Kind::kText, text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return add(Kind::kObject, ""); }
  bool start_array(std::size_t /*size*/) override { return add(Kind::kList, ""); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& key) override {
    key_ = key;
    key_offset_ = take_token();
    return true;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::size_t start = take_token();
    const std::string_view rest = std::string_view(text_).substr(start);
    const std::size_t before = text_.find_last_not_of(" \t\r\n", start - 1);
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
      fail(start, "JSON has no comments");
    }
    if ((rest.starts_with(']') || rest.starts_with('}')) && before < start &&
        text_[before] == ',') {
      fail(before, "JSON has no comma after the last entry");
    }
    if (rest.starts_with('\'') || rest.starts_with("\u201C")) {
      fail(start, "JSON needs plain double quotes around text");
    }
    if (rest.starts_with("NaN") || rest.starts_with("Infinity") || rest.starts_with("-Infinity")) {
      fail(start, "must be a number, and JSON has no NaN or Infinity");
    }
    fail(std::min(start, read - 1), problem_in(error));
  }

 private:
  // Where the token that was just read starts.
  std::size_t take_token() {
    const std::size_t start = std::min(text_.find_first_not_of(" \t\r\n,:", read_), text_.size());
    read_ = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return start;
  }

  bool add(Kind kind, std::string text) {
    JsonValue& value = open_.empty() ? root_ : add_member(*open_.back());
    value.kind = kind;
    value.offset = take_token();
    value.text = std::move(text);
    if (kind != Kind::kList && kind != Kind::kObject) return true;
    if (open_.size() == kMaxDepth) fail(value.offset, "lists and objects are nested too deeply");
    open_.push_back(&value);
    return true;
  }

  JsonValue& add_member(JsonValue& parent) {
    JsonValue& member = parent.members.emplace_back();
    if (parent.kind == Kind::kList) {
      member.path = fmt::format("{}[{}]", parent.path, parent.members.size() - 1);
    } else {
      member.path =
          parent.path + (parent.path.empty() ? "" : ".") + key_.substr(0, kMaxKeyBytesInPath);
      member.key = key_;
      member.key_offset = key_offset_;
    }
    return member;
  }

  bool close() {
    take_token();
    open_.pop_back();
    return true;
  }

  [[noreturn]] void fail(std::size_t offset, std::string_view problem) const {
    throw Failure(fmt::format(
        "{}: {}", place_in(text_, offset, open_.empty() ? "" : open_.back()->path), problem));
  }

  const std::string& text_;
  std::istringstream stream_;
  std::size_t read_ = 0;
  JsonValue root_;
  // Only the innermost of these grows, so none of them moves.
  std::vector<JsonValue*> open_;
  std::string key_;
  std::size_t key_offset_ = 0;
};

}  // namespace

JsonValue parse_json(const std::string& text) { return TreeBuilder(text).build(); }

std::string place_in(std::string_view text, std::size_t offset, std::string_view path) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t index = 0; index < std::min(offset, text.size()); ++index) {
    if (text[index] == '\n' || (text[index] == '\r' && text.substr(index, 2) != "\r\n")) {
      ++line;
      column = 1;
    } else if ((static_cast<unsigned char>(text[index]) & 0xC0U) != 0x80U) {
      ++column;
    }
  }
  return fmt::format("line {}, column {}{}", line, column,
                     path.empty() ? "" : fmt::format(" ({})", wire::printable(path)));
}

}  // namespace baize::command
