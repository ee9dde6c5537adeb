#include "store/sqlite/documents.hpp"

#include "base/units.hpp"
#include "store/checksum.hpp"

namespace baize::store::sqlite {

void DocumentWriter::apply(const std::string& table, const DocumentChanges& changes) {
  for (const Document& document : changes.added)
    add_.run(table, Blob{document.key}, document_checksum(table, document), Blob{document.bytes});
  for (const auto& [keys, time] : changes.expiries)
    add_expiry_.run(table, Blob{keys.first}, Blob{keys.end}, time);
}

void DocumentWriter::discard(const std::string& table) {
  remove_all_.run(table);
  remove_expiries_.run(table);
}

std::vector<Expiry> DocumentWriter::expiries(const std::string& table) {
  std::vector<Expiry> found;
  for (Rows rows = list_expiries_.query(table); rows.next();)
    found.push_back({{std::string(rows.bytes(0)), std::string(rows.bytes(1))}, rows.number(2)});
  return found;
}

void DocumentWriter::purge(std::uint64_t time) {
  // Erasing a row takes time in step with its pages, and commits wait meanwhile.
  constexpr std::size_t kBytesAtOnce = kMebibyte;
  constexpr std::size_t kPageBytes = 4 * kKibibyte;
  for (std::size_t bytes = 0; bytes < kBytesAtOnce; bytes += kPageBytes) {
    if (Rows due = find_due_.query(time); due.next()) {
      last_table_ = due.bytes(0);
      last_ = {std::string(due.bytes(1)), std::string(due.bytes(2))};
    } else {
      return;
    }
    std::uint64_t row = 0;
    if (Rows first = find_first_.query(last_table_, Blob{last_.first}, Blob{last_.end});
        first.next()) {
      row = first.number(0);
      bytes += first.number(1);
    }
    if (row != 0) {
      remove_.run(row);
    } else {
      remove_expiry_.run(last_table_, Blob{last_.first});
    }
  }
}

std::vector<Document> ReadConnection::read(const std::string& table, const KeyRange& keys,
                                           std::size_t enough_bytes) {
  std::vector<Document> found;
  std::size_t bytes = 0;
  for (Rows rows = find_.query(table, Blob{keys.first}, Blob{keys.end}); rows.next();) {
    found.push_back({std::string(rows.bytes(0)), std::string(rows.bytes(2))});
    check_document(table, found.back(), rows.number(1));
    bytes += found.back().bytes.size();
    if (bytes >= enough_bytes) break;
  }
  return found;
}

}  // namespace baize::store::sqlite
