#include "search/bucket_queue.hpp"

#include <map>

#include "model/random.hpp"
#include "support/catch.hpp"

TEST_CASE("the bucket queue gives a least key however the keys jump about") {
  wb::Random random(1);
  wb::BucketQueue<std::size_t> queue;
  for (const std::int64_t spread : {50LL, 40'000LL, 5'000'000'000LL}) {
    queue.clear();
    std::vector<std::int64_t> key_of;
    std::multimap<std::int64_t, std::uint32_t> waiting;
    int out_of_order = 0;
    for (int step = 0; step < 5000; ++step) {
      if (waiting.empty() || random.below(100) < 52) {
        key_of.push_back(step * (spread / 100) + random.below(spread));
        waiting.emplace(key_of.back(), key_of.size() - 1);
        queue.push(key_of.back(), key_of.size() - 1);
      } else {
        out_of_order += key_of[queue.pop()] == waiting.begin()->first ? 0 : 1;
        waiting.erase(waiting.begin());
      }
    }
    CHECK(out_of_order == 0);
    CHECK(queue.empty() == waiting.empty());
  }
}

TEST_CASE("of equal keys the newest comes first") {
  wb::BucketQueue<std::size_t> queue;
  queue.push(7, 1);
  queue.push(7, 2);
  CHECK(queue.pop() == 2);
  CHECK(queue.pop() == 1);
  CHECK(queue.empty());
}
