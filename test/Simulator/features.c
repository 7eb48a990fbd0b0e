// No feature, and no pair of them, makes these loops slower.
// RUN: rbc-sim -mdes=impact-8 -rbc-level=6 -sweep=predication=conditional-move,full \
// RUN:   -sweep=pipelining=none,modulo -verify -stats-file=%t.json %s
// RUN: %python -c "import json; \
// RUN:   plain, modulo, guards, both = ( \
// RUN:     {f['function']: f['cycles'] for f in run['functions']} for run in json.load(open(r'%t.json'))); \
// RUN:   assert all(run[f] <= 1.02 * plain[f] for run in (modulo, guards, both) for f in plain); \
// RUN:   assert all(both[f] <= 1.02 * min(modulo[f], guards[f]) for f in ('sort', 'multiply')); \
// RUN:   assert modulo['sort'] < 0.9 * plain['sort'] and guards['filter'] < 0.9 * plain['filter']"
#define LOOP __attribute__((noinline)) void
enum { Size = 300 };
int numbers[Size], kept[Size];
unsigned char digits[Size], product[2 * Size];

LOOP sort(void) {
  for (int n = Size - 1; n > 0; n--)
    for (int i = 0; i < n; i++)
      if (numbers[i] > numbers[i + 1]) {
        int moved = numbers[i];
        numbers[i] = numbers[i + 1];
        numbers[i + 1] = moved;
      }
}

LOOP multiply(void) {
  for (int i = 0; i < Size; i++)
    for (int j = 0, carry = 0; j < Size; j++) {
      int sum = product[i + j] + digits[i] * digits[j] + carry;
      carry = 0;
      if (sum > 25) {
        carry = sum / 10;
        sum %= 10;
      }
      product[i + j] = sum;
    }
}

LOOP filter(void) {
  for (int i = 0, count = 0; i < Size; i++)
    if (numbers[i] & 8)
      kept[count++] = i;
}

int main(void) {
  unsigned seed = 1;
  for (int i = 0; i < Size; i++)
    digits[i] = (numbers[i] = (seed = seed * 1103515245 + 12345) >> 16) % 10;
  for (int i = 0; i < 20; i++)
    filter();
  sort();
  multiply();
}
