#pragma once

#include <string>

#include "formats/results/result_json.hpp"

namespace wb::test {

inline std::string write_result(const BoardResult& result, PathStyle paths) {
  std::string text;
  for (const std::string& part : write_result_in_parts(result, paths)) text += part;
  return text;
}

}  // namespace wb::test
