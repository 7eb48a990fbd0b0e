// A leftist heap of std::unique_ptr nodes, where moves and empty destructors must
// fold away.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

struct Node;
using Heap = std::unique_ptr<Node>;
struct Node {
  unsigned key, rank = 1;
  Heap left, right;
  explicit Node(unsigned key) : key(key) {}
};

static unsigned rank(const Heap &h) { return h ? h->rank : 0; }

static Heap merge(Heap a, Heap b) {
  if (!a || !b)
    return a ? std::move(a) : std::move(b);
  if (b->key < a->key)
    std::swap(a, b);
  a->right = merge(std::move(a->right), std::move(b));
  if (rank(a->left) < rank(a->right))
    std::swap(a->left, a->right);
  a->rank = rank(a->right) + 1;
  return a;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  Heap heap;
  for (unsigned i = 0; i < 100; i++)
    heap = merge(std::move(heap), std::make_unique<Node>(i));
  for (unsigned r = 0; r < rounds * 7300u; r++) {
    unsigned now = heap->key;
    heap = merge(std::move(heap->left), std::move(heap->right));
    heap = merge(std::move(heap), std::make_unique<Node>(now + r * r % 97));
  }
  std::printf("%u\n", heap->key);
}
