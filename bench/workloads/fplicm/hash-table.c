/* Keys are counted in an open-addressed table whose odd size grows. */
#include "kernel.h"

struct slot { uint32_t key, count; };
struct table { struct slot *slots; size_t size, used; };
static uint32_t keys[N];

static struct slot *find(const struct table *t, uint32_t key) {
  size_t at = key % t->size;
  while (t->slots[at].key && t->slots[at].key != key)
    at = at + 1 == t->size ? 0 : at + 1;
  return t->slots + at;
}

NOINLINE void grow(struct table *t) {
  struct table old = *t;
  t->size = 2 * old.size + 7;
  t->slots = calloc(t->size, sizeof *t->slots);
  for (size_t i = 0; i < old.size; i++)
    if (old.slots[i].key)
      *find(t, old.slots[i].key) = old.slots[i];
  free(old.slots);
}

NOINLINE void count(struct table *t, const uint32_t *in, int n) {
  for (int i = 0; i < n; i++) {
    struct slot *slot = find(t, in[i]);
    slot->count++;
    if (!slot->key) {
      slot->key = in[i];
      if (++t->used * 4 > t->size)
        grow(t);
    }
  }
}

static void make_input(void) {
  for (int i = 0; i < N; i++)
    keys[i] = (1 + below(200)) * 2654435761u;
}

static uint64_t work(unsigned round) {
  struct table t = {0};
  grow(&t);
  count(&t, keys, N);
  uint64_t sample = find(&t, keys[round * 97 % N])->count;
  free(t.slots);
  return sample;
}
