#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include "command/output/events.hpp"
#include "command/output/listing.hpp"
#include "command/output/text.hpp"

namespace baize::command {
namespace {

std::string list(Format format, const std::vector<Record>& records, bool terminal = false) {
  std::ostringstream stream;
  Listing listing({stream, format, terminal}, {"owner", "x", "tag"});
  for (const Record& record : records) listing.add(record);
  listing.finish("Nothing.");
  return stream.str();
}

Record row(std::string_view owner, double x, std::string_view tag) {
  return {{"owner", Value::text(owner)}, {"x", Value::number(x)}, {"tag", Value::text(tag)}};
}

TEST(Listing, AlignsDecimalPointsAndWideLetters) {
  EXPECT_EQ(list(Format::kTable,
                 {row("筹码筹码", -100, "a"), row("Zoe\u0308", 0.25, "b\n"), row("🎲", 1.5, "")}),
            "OWNER           X  TAG\n"
            "筹码筹码  -100     a\n"
            "Zoe\u0308          0.25  b\\n\n"
            "🎲           1.5\n");
}

TEST(Listing, AnEmptyOneIsStillWellFormed) {
  EXPECT_EQ(list(Format::kTable, {}), "Nothing.\n");
  EXPECT_EQ(list(Format::kCsv, {}), "owner,x,tag\n");
  EXPECT_EQ(list(Format::kJson, {}), "[]\n");
}

TEST(Listing, CsvGuardsTextAndLeavesNumbers) {
  EXPECT_EQ(list(Format::kCsv, {row("=1+1", -1, "'tis"), row(" @a", 0.0001, "a,\"b\"")}),
            "owner,x,tag\n'=1+1,-1,'tis\n' @a,0.0001,\"a,\"\"b\"\"\"\n");
}

TEST(Listing, ControlCharactersNeverReachATerminal) {
  const std::vector<Record> records = {row("\x1B[2J", 1, "\u009B\u202E")};
  EXPECT_EQ(list(Format::kCsv, records, true), "owner,x,tag\n\\u001B[2J,1,\\u009B\\u202E\n");
  EXPECT_EQ(list(Format::kJson, records),
            "[\n{\"owner\":\"\\u001b[2J\",\"x\":1,\"tag\":\"\\u009b\\u202e\"}\n]\n");
  EXPECT_EQ(list(Format::kCsv, records), "owner,x,tag\n\x1B[2J,1,\u009B\u202E\n");
}

std::string print_events(Format format, const std::string& update_text) {
  v1::Summary summary;
  v1::Update update;
  using google::protobuf::TextFormat;
  EXPECT_TRUE(TextFormat::ParseFromString("zones { name: 'old one' number: 1 }", &summary));
  EXPECT_TRUE(TextFormat::ParseFromString(update_text, &update));
  std::ostringstream stream;
  EventPrinter printer({stream, format});
  printer.snapshot({}, summary, {});
  stream.str("");
  printer.update(update);
  return stream.str();
}

TEST(EventPrinter, NamesZonesAsTheyStoodAtEachEvent) {
  EXPECT_EQ(print_events(Format::kTable, R"(sequence: 5 zones_removed: 1
      zones_set { name: 'new' number: 1 shape { circle { x: -1 radius: 2.5 } } }
      reassigned { id: 3 zone: 1 contacts { zone: 1 contact: CONTACT_INSIDE } }
      totals { zone: 1 count: 1 value: 25 })"),
            "     5  zone_removed zone=\"old one\"\n"
            "     5  zone_set     zone=new shape=\"circle -1 0 2.5\" priority=0 accepts=center"
            " stack=false\n"
            "     5  reassigned   id=3 zone=new contacts=new:inside\n"
            "     5  total        zone=new count=1 value=25\n");
}

TEST(EventPrinter, GivesOneJsonLineForEachChange) {
  EXPECT_EQ(
      print_events(Format::kJson,
                   R"(sequence: 2 removed: 4 exposed: 5 covered { id: 1 by: 6 } note: 'a\377')"),
      R"({"sequence":2,"event":"removed","id":4}
{"sequence":2,"event":"exposed","id":5}
{"sequence":2,"event":"covered","id":1,"by":6}
{"sequence":2,"event":"note","note":"a\\xFF"}
)");
}

}  // namespace
}  // namespace baize::command
