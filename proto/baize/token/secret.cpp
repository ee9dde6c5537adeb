#include "baize/token/secret.hpp"

#include <fcntl.h>
#include <openssl/rand.h>
#include <unistd.h>
#include <boost/algorithm/hex.hpp>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "baize/wire/text.hpp"

namespace baize::token {
namespace {

// RFC 7518 asks this of HS256. A shorter secret can be guessed offline from any player's token.
constexpr std::size_t kLeastBytes = 32;
constexpr std::size_t kMostBytes = 4096;

[[noreturn]] void fail(const std::filesystem::path& file, const std::string& problem) {
  throw std::runtime_error("the secret file " + file.string() + " " + problem);
}

std::string last_error() { return std::generic_category().message(errno); }

void sync_folder(const std::filesystem::path& file) {
  const int folder =
      ::open(std::filesystem::absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

}  // namespace

std::string read_secret(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(kMostBytes + 1, '\0');
  if (stream) stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!stream.is_open() || stream.bad())
    fail(file, "cannot be read (" + last_error() + "); check --secret-file");
  text.resize(static_cast<std::size_t>(stream.gcount()));
  if (text.size() > kMostBytes)
    fail(file, "is over " + std::to_string(kMostBytes) + " bytes; check --secret-file");
  // Back ends would each read anything else in a way of their own, and sign with another key.
  if (!wire::is_utf8(text) || text.find('\0') != std::string::npos)
    fail(file, "is not UTF-8 text; save it as that");

  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  constexpr const char* kSpace = " \t\r\n";
  text.erase(text.find_last_not_of(kSpace) + 1);
  text.erase(0, text.find_first_not_of(kSpace));
  // An editor that changed the line ends would change the key.
  if (text.find_first_of("\r\n") != std::string::npos)
    fail(file, "has several lines, and a secret is one; make one with: openssl rand -hex 32");
  if (text.size() < kLeastBytes) {
    fail(file, "holds " + std::to_string(text.size()) + " bytes, and a secret needs at least " +
                   std::to_string(kLeastBytes) + "; make one with: openssl rand -hex 32");
  }
  return text;
}

bool create_secret(const std::filesystem::path& file) {
  std::error_code unknown;
  if (std::filesystem::exists(file, unknown)) return false;

  std::array<unsigned char, kLeastBytes> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    fail(file, "cannot be made: there is no source of randomness");
  std::string text;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(text));

  // It appears whole or not at all, even after a crash or when several servers start together.
  std::string draft = file.string() + ".XXXXXX";
  const int descriptor = ::mkstemp(draft.data());
  const bool is_made =
      descriptor >= 0 &&
      ::write(descriptor, text.data(), text.size()) == static_cast<ssize_t>(text.size()) &&
      ::fsync(descriptor) == 0 && ::link(draft.c_str(), file.c_str()) == 0;
  const std::string problem = is_made || errno == EEXIST ? "" : last_error();
  if (descriptor >= 0) {
    ::close(descriptor);
    ::unlink(draft.c_str());
  }
  if (!problem.empty())
    fail(file, "cannot be made (" + problem + "); give --secret-file a place that is writable");
  sync_folder(file);
  return is_made;
}

}  // namespace baize::token
