#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace wb {

// A bit a cell, row by row. Column c is bit c % 64 of its row's word c / 64; bits past the last column are 0.
class BitGrid {
 public:
  BitGrid() = default;
  BitGrid(int rows, int cols)
      : rows_(rows),
        cols_(cols),
        words_per_row_((static_cast<std::size_t>(cols) + 63) / 64),
        words_(rows * words_per_row_) {}

  int rows() const { return rows_; }
  int cols() const { return cols_; }

  bool test(int row, int col) const { return (words_[word_index(row, col)] & bit(col)) != 0; }
  void set(int row, int col) { words_[word_index(row, col)] |= bit(col); }
  void reset(int row, int col) { words_[word_index(row, col)] &= ~bit(col); }

  std::span<std::uint64_t> row_words(int row) { return {words_.data() + word_index(row, 0), words_per_row_}; }
  std::span<const std::uint64_t> row_words(int row) const {
    return {words_.data() + word_index(row, 0), words_per_row_};
  }

  friend bool operator==(const BitGrid&, const BitGrid&) = default;

 private:
  std::size_t word_index(int row, int col) const {
    return row * words_per_row_ + static_cast<unsigned>(col) / 64;
  }
  static std::uint64_t bit(int col) { return std::uint64_t{1} << (static_cast<unsigned>(col) % 64); }

  int rows_ = 0;
  int cols_ = 0;
  std::size_t words_per_row_ = 0;
  std::vector<std::uint64_t> words_;
};

}  // namespace wb
