// Splits, trims, compares and joins with std::string and std::string_view.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

static std::string_view trim(std::string_view s) {
  while (!s.empty() && s.front() == ' ')
    s.remove_prefix(1);
  while (!s.empty() && s.back() == ' ')
    s.remove_suffix(1);
  return s;
}

static std::string normalise(std::string_view path) {
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    size_t end = std::min(path.find('/'), path.size());
    std::string_view part = trim(path.substr(0, end));
    path.remove_prefix(std::min(end + 1, path.size()));
    if (part == ".." && !parts.empty())
      parts.pop_back();
    else if (part != "." && part != "")
      parts.push_back(part);
  }
  std::string result;
  for (std::string_view part : parts) {
    result += '/';
    for (char c : part)
      result.push_back(c >= 'A' && c <= 'Z' ? c + 32 : c);
  }
  return result;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  size_t sum = 0;
  for (int r = 0; r < rounds * 5000; r++) {
    std::string path = "/Home/ user" + std::to_string(r) + " /./Music/../Papers//";
    std::string clean = normalise(path + "Drafts/  Chapter One/..//Notes.TXT");
    sum += clean.size() + clean[12];
  }
  std::printf("%zu\n", sum);
}
