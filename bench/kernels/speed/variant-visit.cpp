// A state machine whose states and events are std::variants, matched by std::visit.
#include <cstdio>
#include <cstdlib>
#include <variant>
#include <vector>

struct Idle {};
struct Filling {
  unsigned level;
};
struct Draining {
  unsigned level, rate;
};
using State = std::variant<Idle, Filling, Draining>;

struct Tick {};
struct Pour {
  unsigned amount;
};
struct Open {
  unsigned rate;
};
using Event = std::variant<Tick, Pour, Open>;

struct Transition {
  State operator()(Idle, Pour p) const { return Filling{p.amount}; }
  State operator()(Filling f, Pour p) const { return Filling{f.level + p.amount}; }
  State operator()(Filling f, Open o) const { return Draining{f.level, o.rate}; }
  State operator()(Draining d, Tick) const {
    if (d.level <= d.rate)
      return Idle{};
    return Draining{d.level - d.rate, d.rate};
  }
  template <class S, class E> State operator()(S s, E) const { return s; }
};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  std::vector<Event> events;
  for (unsigned i = 0; i < 300; i++)
    events.push_back(i % 11 == 0  ? Event(Open{5 + i % 9})
                     : i % 3 == 0 ? Event(Pour{i % 20})
                                  : Event(Tick{}));
  State state;
  unsigned sum = 0;
  for (int r = 0; r < rounds * 1600; r++)
    for (const Event &event : events) {
      state = std::visit(Transition(), state, event);
      if (auto *filling = std::get_if<Filling>(&state))
        sum += filling->level;
    }
  std::printf("%u\n", sum);
}
