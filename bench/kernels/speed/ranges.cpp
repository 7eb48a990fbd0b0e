// A pipeline of C++20 range adaptors, and range algorithms with projections.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ranges>
#include <vector>

struct Order {
  unsigned price, quantity;
};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  std::vector<Order> orders;
  for (unsigned i = 0; i < 500; i++)
    orders.push_back({i * 7919 % 1000, i % 9});
  unsigned sum = 0;
  for (int r = 0; r < rounds * 1600; r++) {
    auto large = [](const Order &o) { return o.quantity > 2; };
    auto total = [](const Order &o) { return o.price * o.quantity; };
    for (unsigned value : orders | std::views::reverse | std::views::filter(large) |
                              std::views::transform(total) | std::views::take(300))
      sum += value;
    sum += std::ranges::count(orders, r % 9u, &Order::quantity);
    std::ranges::max_element(orders, {}, &Order::price)->price = sum % 1000;
  }
  std::printf("%u\n", sum);
}
