#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "fuzz/targets.hpp"

namespace baize::fuzz {
namespace {

class Corpus : public testing::TestWithParam<std::size_t> {};

// An input must get past the parsing unless its name starts with "bad-", so none can rot unseen.
TEST_P(Corpus, RunsClean) {
  const Target& target = kTargets.at(GetParam());
  std::size_t good = 0;
  for (const auto& entry : std::filesystem::directory_iterator(
           std::filesystem::path(BAIZE_TESTS_DIRECTORY) / "fuzz" / "corpus" / target.name)) {
    SCOPED_TRACE(entry.path().string());
    std::ifstream file(entry.path(), std::ios::binary);
    ASSERT_TRUE(file);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    const bool is_good = !entry.path().filename().string().starts_with("bad-");
    EXPECT_NO_THROW(EXPECT_EQ(target.run(input), is_good));
    good += is_good ? 1 : 0;
  }
  EXPECT_GT(good, 0U) << "the corpus is empty";
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus, testing::Range<std::size_t>(0, kTargets.size()),
                         [](const auto& test) { return std::string(kTargets[test.param].name); });

}  // namespace
}  // namespace baize::fuzz
