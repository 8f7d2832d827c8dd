// A result file parsed as JSON. Paths are nearly all of its bytes and would take six times as many in a
// document, so they are reduced to their corners as they stream by, and kept beside it.
#pragma once

#include <rapidjson/document.h>

#include <string_view>
#include <vector>

#include "model/position.hpp"

namespace wb {

class ResultDocument {
 public:
  // Throws InputError unless the bytes are a JSON object whose nets' `paths` hold lists of positions.
  explicit ResultDocument(std::string_view json);

  // Each net's `paths` is null here.
  const rapidjson::Value& root() const { return document_; }

  // Of the net at this index. A position without a layer has `every_layer`.
  std::vector<Path> take_paths(std::size_t net) {
    return net < paths_.size() ? std::move(paths_[net]) : std::vector<Path>{};
  }

 private:
  rapidjson::Document document_;
  std::vector<std::vector<Path>> paths_;
};

}  // namespace wb
