// The program that one would write first, to measure wirebatch against: YAML::LoadFile, the textbook search,
// and the same result files. It does not check its wires or say why a net failed.
//
//   bench_baseline ROOT OUT cells|none [BOARD...]
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "bench/simple_board.hpp"
#include "support/textbook.hpp"

namespace wb::bench {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& file, const std::string& text) {
  const fs::path draft = file.string() + ".tmp";
  std::ofstream(draft) << text;
  fs::rename(draft, file);
}

struct Totals {
  long length = 0;
  long bends = 0;
  long connections = 0;
  long connected = 0;

  void add(const Path& path) {
    ++connections;
    if (path.empty()) return;
    ++connected;
    length += std::ssize(path) - 1;
    for (std::size_t i = 2; i < path.size(); ++i)
      bends += static_cast<int>(path[i].row != path[i - 2].row && path[i].col != path[i - 2].col);
  }

  bool routed() const { return connected == connections; }
  const char* status() const { return routed() ? "routed" : "unreachable"; }
  const char* verdict() const { return routed() ? "pass" : "fail"; }
};

std::ostream& operator<<(std::ostream& json, const Totals& totals) {
  return json << R"("status": ")" << totals.status() << R"(", "length": )" << totals.length
              << R"(, "vias": 0, "bends": )" << totals.bends << R"(, "cost": )" << totals.length
              << R"(, "connections": )" << totals.connections << R"(, "connected": )" << totals.connected;
}

class Batch {
 public:
  Batch(fs::path root, fs::path out, bool with_paths)
      : root_(std::move(root)), out_(std::move(out)), with_paths_(with_paths) {
    summary_ << "board,net,status,length,vias,bends,cost,connections,connected,unit,reason\n";
    boards_ << "board,status,verdict,nets,connections,connected,length,vias,cost,unit,message\n";
  }

  void route(const std::string& id) {
    const SimpleBoard board = load_simple_board(root_ / id);
    test::TextbookSearch search(board.rows, board.cols,
                                [&](int row, int col) { return board.is_blocked(row, col); });
    Totals totals;
    std::ostringstream json;
    json << R"({"version": 1, "board": ")" << id << R"(", "kind": "grid", "rows": )" << board.rows
         << R"(, "cols": )" << board.cols << R"(, "layers": 1, "unit": "cell", "nets": [)";
    for (const SimpleNet& net : board.nets) {
      const Path path = search.find_path(net.source, net.target);
      json << (totals.connections == 0 ? "\n" : ",\n");
      write_net(json, id, board, net, path);
      totals.add(path);
    }
    json << "],\n" << totals << R"(, "verdict": ")" << totals.verdict() << R"(", "failures": []})" << '\n';
    const fs::path file = out_ / (id + ".json");
    fs::create_directories(file.parent_path());
    write_file(file, json.str());
    boards_ << id << ',' << totals.status() << ',' << totals.verdict() << ',' << board.nets.size() << ','
            << totals.connections << ',' << totals.connected << ',' << totals.length << ",0," << totals.length
            << ",cell,\n";
  }

  void finish() const {
    write_file(out_ / "summary.csv", summary_.str());
    write_file(out_ / "boards.csv", boards_.str());
    write_file(out_ / "run.json", "{\"finished\": true}\n");
  }

 private:
  void write_net(std::ostream& json, const std::string& id, const SimpleBoard& board, const SimpleNet& net,
                 const Path& path) {
    Totals wire;
    wire.add(path);
    json << R"({"name": ")" << net.name << R"(", )" << wire;
    summary_ << id << ',' << net.name << ',' << wire.status() << ',';
    if (wire.routed()) {
      summary_ << wire.length << ",0," << wire.bends << ',' << wire.length << ",1,1,cell,\n";
    } else {
      const bool blocked = board.is_blocked(net.source.row, net.source.col) ||
                           board.is_blocked(net.target.row, net.target.col);
      const char* reason = blocked ? "pin_blocked" : "walled_off";
      json << R"(, "reason": ")" << reason << '"';
      summary_ << ",,,,1,0,cell," << reason << '\n';
    }
    json << R"(, "paths": [)";
    if (with_paths_ && wire.routed()) {
      for (const Position& cell : path)
        json << (cell == path.front() ? "[[" : ",[") << cell.row + 1 << ',' << cell.col + 1 << ']';
      json << ']';
    }
    json << "]}";
  }

  fs::path root_;
  fs::path out_;
  bool with_paths_;
  std::ostringstream summary_;
  std::ostringstream boards_;
};

std::vector<std::string> boards_in(const fs::path& root) {
  std::vector<std::string> ids;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    if (entry.path().extension() == ".yaml") ids.push_back(entry.path().lexically_relative(root).string());
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace
}  // namespace wb::bench

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  wb::bench::Batch batch(arguments.at(0), arguments.at(1), arguments.at(2) == "cells");
  const std::vector<std::string> named(arguments.begin() + 3, arguments.end());
  for (const std::string& id : named.empty() ? wb::bench::boards_in(arguments[0]) : named) batch.route(id);
  batch.finish();
} catch (const std::exception& error) {
  std::cerr << "bench_baseline: " << error.what() << '\n';
  return 2;
}
