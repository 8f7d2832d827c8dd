#include "formats/text/csv.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>

#include "formats/text/lines.hpp"
#include "model/error.hpp"

namespace wb {
namespace {

constexpr char guard = '\'';

bool needs_guard(std::string_view field) {
  return !field.empty() && std::string_view("=+-@'\t\r").find(field.front()) != std::string_view::npos;
}

bool ends_field(char byte) { return byte == ',' || byte == '\n' || byte == '\r'; }

}  // namespace

CsvWriter& CsvWriter::text(std::string_view field) {
  const bool quoted = std::ranges::any_of(field, [](char byte) { return ends_field(byte) || byte == '"'; });
  if (quoted) text_ += '"';
  if (needs_guard(field)) text_ += guard;
  if (!quoted) return plain(field);
  for (const char byte : field) text_.append(byte == '"' ? 2 : 1, byte);
  return plain("\"");
}

CsvWriter& CsvWriter::plain(std::string_view field) {
  text_.append(field).push_back(',');
  return *this;
}

CsvReader::CsvReader(std::string_view file_name, std::string_view bytes)
    : file_name_(file_name), rest_(bytes) {
  if (const auto invalid = utf8::find_invalid(bytes.begin(), bytes.end()); invalid != bytes.end()) {
    line_ += static_cast<int>(std::count(bytes.begin(), invalid, '\n'));
    refuse("this is not UTF-8; save the file as \"CSV UTF-8\"");
  }
  take_prefix(rest_, "\xEF\xBB\xBF");
  crlf_ = rest_.substr(0, rest_.find('\n')).ends_with('\r');
  if (!next_row()) refuse("the file is empty");
  header_ = row_;
}

std::optional<std::size_t> CsvReader::find_column(std::string_view name) const {
  const auto found = std::ranges::find(header_, name);
  if (found == header_.end()) return std::nullopt;
  return found - header_.begin();
}

std::size_t CsvReader::column(std::string_view name) const {
  if (const auto found = find_column(name)) return *found;
  refuse(fmt::format("there is no column '{}'{}", name,
                     header_.size() == 1 ? "; the columns must be separated by commas" : ""));
}

bool CsvReader::next_row() {
  do {
    if (rest_.empty()) return false;
    read_row();
  } while (std::ranges::all_of(row_, &std::string::empty));
  if (!header_.empty() && row_.size() != header_.size())
    refuse(fmt::format("the header has {} fields, and this row has {}", header_.size(), row_.size()));
  return true;
}

std::string_view CsvReader::operator[](std::size_t column) const {
  const std::string_view field = row_[column];
  return field.starts_with(guard) && needs_guard(field.substr(1)) ? field.substr(1) : field;
}

void CsvReader::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", file_name_, line_, cause));
}

void CsvReader::read_row() {
  line_ = next_line_++;
  row_.clear();
  do {
    if (take_prefix(rest_, "\"")) {
      row_.push_back(read_quoted_field());
    } else {
      row_.emplace_back(rest_.begin(), std::ranges::find_if(rest_, ends_field));
      rest_.remove_prefix(row_.back().size());
    }
  } while (take_prefix(rest_, ","));
  if (!rest_.empty() && !take_prefix(rest_, "\n") && !take_prefix(rest_, "\r\n") && !take_prefix(rest_, "\r"))
    refuse("a closing quote must end its field");
}

std::string CsvReader::read_quoted_field() {
  std::string field;
  while (true) {
    if (rest_.empty()) refuse("a quote is not closed");
    if (take_prefix(rest_, "\"") && !rest_.starts_with('"')) return field;
    // Whatever gave the file its CRLF also put it into names that hold a line break.
    if (crlf_ && rest_.starts_with("\r\n")) rest_.remove_prefix(1);
    if (rest_.front() == '\n') ++next_line_;
    field += rest_.front();
    rest_.remove_prefix(1);
  }
}

}  // namespace wb
