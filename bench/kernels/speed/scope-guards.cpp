// Destructors and try blocks on a hot path. They are free once the optimiser has
// found out which calls cannot throw.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

template <class F> struct Rollback {
  F undo;
  bool armed = true;
  ~Rollback() {
    if (armed)
      undo();
  }
};

class Bank {
  std::vector<long> balances = std::vector<long>(64, 1000);
  int depth = 0;

  void credit(size_t account, long amount) { balances.at(account) += amount; }

public:
  void transfer(size_t from, size_t to, long amount) {
    depth++;
    Rollback leave{[&] { depth--; }};
    credit(from, -amount);
    Rollback refund{[&] { credit(from, amount); }};
    if (balances[from] < 0)
      return;
    credit(to, amount);
    refund.armed = false;
  }
  long balance(size_t account) const { return balances[account] + depth; }
};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100, failures = 0;
  Bank bank;
  for (unsigned i = 1; i <= rounds * 290000u; i++) {
    try {
      bank.transfer(i * 7 % 64, i % 65536 ? i / 3 % 64 : 99, i % 50);
    } catch (const std::out_of_range &) {
      failures++;
    }
  }
  std::printf("%ld %d\n", bank.balance(5), failures);
}
