#include "draw/report_data.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <unordered_map>

#include "draw/wording.hpp"
#include "model/text.hpp"
#include "model/version.hpp"

namespace wb::draw {
namespace {

constexpr std::size_t max_nets = 20'000;  // On a board's page.
constexpr std::size_t max_messages = 200;
constexpr std::size_t max_text = 2000;

// One JSON object. Absent values are left out.
class Json {
 public:
  Json() { writer_.StartObject(); }

  Json& text(const char* key, std::string_view value) { return markup(key, shortened(value, max_text)); }
  Json& markup(const char* key, std::string_view value) {
    writer_.Key(key);
    writer_.String(value.data(), value.size());
    return *this;
  }

  // A number or a truth value.
  template <typename Value>
  Json& value(const char* key, const Value& value) {
    const std::string json = fmt::format("{}", value);
    writer_.Key(key);
    writer_.RawValue(json.data(), json.size(), rapidjson::kNumberType);
    return *this;
  }

  template <typename Write>
  Json& object(const char* key, Write write) {
    writer_.Key(key);
    return members(write);
  }

  // An object for each of the first `most` items.
  template <typename Items, typename Write>
  Json& list(const char* key, const Items& items, std::size_t most, Write write) {
    writer_.Key(key);
    writer_.StartArray();
    for (std::size_t index = 0; index < std::min(items.size(), most); ++index)
      members([&] { write(items[index]); });
    writer_.EndArray();
    return *this;
  }

  std::string finish() {
    writer_.EndObject();
    return {buffer_.GetString(), buffer_.GetSize()};
  }

 private:
  template <typename Write>
  Json& members(Write write) {
    writer_.StartObject();
    write();
    writer_.EndObject();
    return *this;
  }

  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

std::string_view direction_of(const Change& change) {
  if (change.is_regression()) return "worse";
  return change.kind >= ChangeKind::lower_cost ? "better" : "changed";
}

void write_change(Json& json, const Change& change) {
  json.object("change", [&] {
    json.text("kind", name_of(change.kind))
        .text("direction", direction_of(change))
        .text("message", change.message);
  });
}

void write_wire(Json& json, const Figures& figures, BoardKind kind) {
  json.value("length", amount_text(figures.length, kind)).value("vias", figures.vias);
  json.value("cost", amount_text(figures.cost, kind));
}

void write_row(Json& json, const ReportRow& row) {
  if (!row.changes.empty()) write_change(json, row.changes.front());
  if (row.board == nullptr) {
    json.text("id", row.changes.front().board).text("status", "missing").value("passed", false);
    return;
  }
  const BoardSummary& board = *row.board;
  json.text("id", board.id).text("status", name_of(board.status)).value("passed", board.passed);
  if (!board.message.empty()) json.text("message", board.message);
  if (row.pack) json.value("pack", *row.pack);
  if (board.status == Status::error) return;
  json.text("unit", unit_name(board.kind)).value("nets", board.nets.size());
  json.value("connections", board.figures.connections).value("connected", board.figures.connected);
  write_wire(json, board.figures, board.kind);
}

void write_picture(Json& json, const char* key, const Picture& picture) {
  json.object(key, [&] {
    json.value("width", picture.width).value("height", picture.height).markup("markup", picture.markup);
    if (const auto& cells = picture.cells) {
      json.object("cells", [&] {
        json.value("left", cells->left).value("top", cells->top).value("size", cells->size);
        json.value("rows", cells->rows).value("cols", cells->cols);
      });
    }
    json.list("legend", picture.legend, SIZE_MAX, [&](const LegendKey& entry) {
      json.text("label", entry.label).markup("symbol", entry.symbol);
      if (entry.layer != every_layer) json.value("layer", entry.layer);
    });
  });
}

// What is known of a net beyond its summary.
struct NetExtras {
  const NetResult* result = nullptr;
  const Change* change = nullptr;
  std::optional<std::size_t> mark;  // Its `data-net` in the pictures.
};

// By the name as JSON and CSV hold it.
std::unordered_map<std::string, NetExtras> extras_of(const BoardPage& page, std::span<const Change> changes) {
  std::unordered_map<std::string, NetExtras> extras;
  if (page.result) {
    for (const NetResult& net : page.result->routing.nets) extras[net.name].result = &net;
  }
  for (const Change& change : changes) {
    if (change.net) extras[*change.net].change = &change;
  }
  if (page.picture) {
    for (std::size_t mark = 0; mark < page.picture->nets.size(); ++mark)
      extras[valid_utf8(page.picture->nets[mark])].mark = mark;
  }
  return extras;
}

void write_net(Json& json, const NetSummary& net, BoardKind kind, const NetExtras& extras) {
  json.text("name", net.name).text("status", name_of(net.status));
  json.value("connections", net.figures.connections).value("connected", net.figures.connected);
  if (net.status == Status::routed) {
    write_wire(json, net.figures, kind);
  } else {
    const bool explained = extras.result != nullptr && !extras.result->diagnosis.message.empty();
    json.text("message", explained ? extras.result->diagnosis.message : name_of(net.reason));
  }
  if (extras.mark) json.value("mark", *extras.mark);
  if (extras.change != nullptr) write_change(json, *extras.change);
}

void write_nets(Json& json, const BoardSummary& board, const BoardPage& page,
                std::span<const Change> changes) {
  auto extras = extras_of(page, changes);
  std::vector<const NetSummary*> nets;
  nets.reserve(board.nets.size());
  for (const NetSummary& net : board.nets) nets.push_back(&net);
  std::stable_partition(nets.begin(), nets.end(),
                        [&](const NetSummary* net) { return extras[net->name].change != nullptr; });
  std::stable_partition(nets.begin(), nets.end(),
                        [](const NetSummary* net) { return net->status != Status::routed; });
  json.list("nets", nets, max_nets,
            [&](const NetSummary* net) { write_net(json, *net, board.kind, extras[net->name]); });
}

struct Message {
  std::string_view kind;  // "failure", "note", or the direction of a change.
  std::string text;
  std::optional<std::string> net;
};

void add_failures(std::vector<Message>& messages, const BoardResult& result) {
  for (const Failure& failure : result.failures) {
    const Place place = result.error ? result.error->place : failure.place;
    const std::string line = place.line > 0 ? fmt::format("line {}: ", place.line) : "";
    messages.push_back({"failure", line + failure.message, failure.net});
  }
}

std::vector<Message> messages_of(const BoardSummary& board, const BoardPage& page,
                                 std::span<const Change> changes) {
  std::vector<Message> messages;
  const auto add_notes = [&](const std::vector<std::string>& notes, const std::string& heading = "") {
    for (const std::string& note : notes) messages.push_back({"note", heading + note});
  };
  if (page.result) {
    add_failures(messages, *page.result);
  } else if (!board.message.empty()) {
    messages.push_back({"failure", board.message});
  }
  for (const Change& change : changes) {
    const auto says_it = [&](const Message& message) { return message.text.ends_with(change.message); };
    const auto shown = std::span(messages).first(std::min(messages.size(), max_messages));
    if (std::ranges::none_of(shown, says_it))
      messages.push_back({direction_of(change), change.message, change.net});
  }
  if (page.result) {
    add_notes(proof_lines(*page.result));
    add_notes(page.result->warnings, "warning: ");
    add_notes(page.result->input_violations, "before routing: ");
  }
  if (messages.size() > max_messages) {
    const std::size_t left_out = messages.size() - max_messages;
    messages.resize(max_messages);
    add_notes({fmt::format("and {} more", left_out)});
  }
  return messages;
}

std::vector<std::string> notes_of(const BoardSummary& board, const BoardPage& page) {
  std::vector<std::string> notes = page.notes;
  if (page.picture) notes.insert(notes.end(), page.picture->notes.begin(), page.picture->notes.end());
  if (board.nets.size() > max_nets)
    notes.push_back(fmt::format("The table lists {} of the nets. summary.csv has them all.", max_nets));
  return notes;
}

void write_notes(Json& json, const std::vector<std::string>& notes) {
  json.list("notes", notes, max_messages, [&](const std::string& note) { json.text("text", note); });
}

}  // namespace

std::string index_json(const std::vector<ReportRow>& rows, const Comparison* comparison,
                       const std::vector<std::string>& notes) {
  Json json;
  json.text("version", program_version());
  write_notes(json, notes);
  if (comparison != nullptr) {
    json.object("baseline", [&] {
      json.value("regressions", comparison->regressions()).value("improvements", comparison->improvements());
      json.value("unchanged", comparison->unchanged_boards);
    });
  }
  return json.list("boards", rows, SIZE_MAX, [&](const ReportRow& row) { write_row(json, row); }).finish();
}

std::string page_json(const BoardSummary& board, const BoardPage& page, std::span<const Change> changes) {
  Json json;
  json.text("id", board.id).text("name", page.name).text("description", page.description);
  json.list("messages", messages_of(board, page, changes), SIZE_MAX, [&](const Message& message) {
    json.text("kind", message.kind).text("text", message.text);
    if (message.net) json.text("net", *message.net);
  });
  write_notes(json, notes_of(board, page));
  write_nets(json, board, page, changes);
  if (page.picture) write_picture(json, "picture", *page.picture);
  if (page.baseline_picture) write_picture(json, "baselinePicture", *page.baseline_picture);
  return json.finish();
}

}  // namespace wb::draw
