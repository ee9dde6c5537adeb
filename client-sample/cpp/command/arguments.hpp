#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "command/failure.hpp"

namespace baize::command {

// One word of a command line. A conversion that fails throws UsageError with the word's name.
class Word {
 public:
  // `name` is what the user knows it by, such as RADIUS, --value or BAIZE_FORMAT.
  Word(std::string name, std::string bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

  const std::string& name() const { return name_; }
  bool is_from_variable() const { return name_.starts_with("BAIZE_"); }
  const std::string& bytes() const { return bytes_; }
  // Checked to be UTF-8.
  const std::string& text() const;
  // Finite.
  double number() const;
  // From 0 to 2^53 - 1.
  std::uint64_t whole() const;
  std::uint64_t whole(std::uint64_t least, std::uint64_t most) const;
  std::int32_t integer() const;

  template <typename Meaning>
  Meaning choice(std::initializer_list<std::pair<std::string_view, Meaning>> choices) const {
    std::vector<std::string_view> names;
    for (const auto& [name, meaning] : choices) {
      if (name == bytes_) return meaning;
      names.push_back(name);
    }
    refuse_choice(names);
  }

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  [[noreturn]] void refuse_choice(const std::vector<std::string_view>& names) const;

  std::string name_;
  std::string bytes_;
};

// What was given for each parameter of a command, by the parameter's name.
class Arguments {
 public:
  void add(std::string_view name, Word word) {
    words_[std::string(name)].push_back(std::move(word));
  }

  const std::vector<Word>& all(std::string_view name) const;
  // The last one given, or null.
  const Word* find(std::string_view name) const;
  // For a parameter that is required or has a default.
  const Word& at(std::string_view name) const;
  bool has(std::string_view name) const { return find(name) != nullptr; }

 private:
  std::map<std::string, std::vector<Word>, std::less<>> words_;
};

}  // namespace baize::command
