// CSV as in RFC 4180, with a header row, and with text kept from becoming a spreadsheet's formula.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wb {

class CsvWriter {
 public:
  explicit CsvWriter(std::string_view header) : text_(std::string(header) + '\n') {}

  // Valid UTF-8 from a user: quoted and guarded where it needs it.
  CsvWriter& text(std::string_view field);
  // A number or a keyword.
  CsvWriter& plain(std::string_view field);
  void end_row() { text_.back() = '\n'; }

  std::string finish() && { return std::move(text_); }

 private:
  std::string text_;
};

// Also takes a byte-order mark, CRLF and blank rows. Errors are InputErrors that name the file and line.
class CsvReader {
 public:
  CsvReader(std::string_view file_name, std::string_view bytes);

  std::optional<std::size_t> find_column(std::string_view name) const;
  std::size_t column(std::string_view name) const;

  // False after the last row.
  bool next_row();
  // The field of the current row, without its guard.
  std::string_view operator[](std::size_t column) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  void read_row();
  std::string read_quoted_field();

  std::string_view file_name_;
  std::string_view rest_;
  bool crlf_ = false;
  int line_ = 1;
  int next_line_ = 1;
  std::vector<std::string> header_;
  std::vector<std::string> row_;
};

}  // namespace wb
