// Parser combinators: closures that capture closures, all of which should inline.
#include <cstdio>
#include <cstdlib>
#include <string>

using Cursor = const char *;

auto between(char low, char high) {
  return [=](Cursor &at) { return *at >= low && *at <= high && ++at; };
}
auto one(char c) { return between(c, c); }
template <class... P> auto sequence(P... parsers) {
  return [=](Cursor &at) {
    Cursor start = at;
    return (parsers(at) && ...) || (at = start, false);
  };
}
template <class... P> auto either(P... parsers) {
  return [=](Cursor &at) { return (parsers(at) || ...); };
}
template <class P> auto repeated(P parser) {
  return sequence(parser, [=](Cursor &at) {
    while (parser(at)) {
    }
    return true;
  });
}
template <class P> auto counted(P parser, unsigned &count) {
  return [=, &count](Cursor &at) { return parser(at) && ++count; };
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  std::string text;
  for (int i = 0; i < 200; i++)
    text += std::string(1 + i % 7, 'a' + i % 26) + "=" + std::to_string(i * i) +
            (i % 3 ? ";" : ".25;");
  unsigned names = 0, reals = 0, integers = 0;
  auto digits = repeated(between('0', '9'));
  auto number = either(counted(sequence(digits, one('.'), digits), reals),
                       counted(digits, integers));
  auto name = counted(repeated(between('a', 'z')), names);
  auto file = repeated(sequence(name, one('='), number, one(';')));
  for (int r = 0; r < rounds * 730; r++) {
    Cursor at = text.c_str();
    file(at);
  }
  std::printf("%u %u %u\n", names, reals, integers);
}
