// A board's nets, which its items give by number or, from KiCad 10, by name.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "copper/pcb.hpp"
#include "formats/kicad/syntax.hpp"

namespace wb::kicad {

class Nets {
 public:
  Nets() = default;
  Nets(Item board, int version);

  const std::vector<std::string>& names() const { return names_; }
  std::optional<int> find(const std::string& name) const;

  // The net in the item's (net ...), or `no_net`. A new name makes a new net.
  int of(Item item);
  int named(const std::string& name);

  std::string reference(int net) const;  // "(net 4)"

 private:
  bool by_name_ = false;
  std::vector<std::string> names_;
  std::vector<std::int64_t> numbers_;  // Of each net that the file declares.
  std::map<std::string, int> named_;
  std::map<std::int64_t, int> numbered_;
};

}  // namespace wb::kicad
