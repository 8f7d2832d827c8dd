// Things that a Specctra file defines in one place and names in another.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "formats/specctra/syntax.hpp"
#include "formats/text/source_text.hpp"

namespace wb::specctra {

// A name spelled exactly wins; otherwise letter case is ignored, as is the format's default.
template <typename Value>
class Names {
 public:
  explicit Names(std::string kind) : kind_(std::move(kind)) {}
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;

  // A name that is there already keeps its value.
  Value& add(const std::string& name, Value value) {
    Value& stored = exact_.try_emplace(name, std::move(value)).first->second;
    any_case_.try_emplace(lower_case(name), &stored);
    return stored;
  }

  bool has_exactly(const std::string& name) const { return exact_.contains(name); }

  const Value* find(const std::string& name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return &found->second;
    const auto found = any_case_.find(lower_case(name));
    return found == any_case_.end() ? nullptr : found->second;
  }

  const Value& at(const Word& name) const {
    const Value* const value = find(name.text);
    if (value == nullptr) name.fail(missing(name));
    return *value;
  }

  std::string missing(const Word& name) const {
    return "the board has no " + kind_ + " " + quoted_text(name.text);
  }

 private:
  std::string kind_;
  std::map<std::string, Value> exact_;
  std::map<std::string, const Value*> any_case_;
};

}  // namespace wb::specctra
