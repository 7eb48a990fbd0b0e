// Preprocesses C files.
//
// Usage: preprocess FILE...
#include "simplecpp.h"

#include <fstream>
#include <iostream>

int main(int Argc, char **Argv) {
  for (int I = 1; I < Argc; ++I) {
    std::ifstream In(Argv[I]);
    std::vector<std::string> Files;
    std::map<std::string, simplecpp::TokenList *> Included;
    simplecpp::OutputList Problems;
    simplecpp::TokenList Raw(In, Files, Argv[I], &Problems), Expanded(Files);
    Raw.removeComments();
    simplecpp::preprocess(Expanded, Raw, Files, Included, simplecpp::DUI(),
                          &Problems);
    if (!Problems.empty()) {
      std::cerr << Argv[I] << ": " << Problems.front().msg << '\n';
      return 1;
    }
    std::cout << Expanded.stringify() << '\n';
  }
}
