// Lists the services that a YAML file describes, or edits and prints them.
//
// Usage: services list|rewrite FILE
#include <yaml-cpp/yaml.h>

#include <iostream>
#include <map>
#include <string>
#include <vector>

static void list(const std::vector<YAML::Node> &Services) {
  std::map<std::string, std::vector<int>> Ports;
  for (const YAML::Node &Service : Services) {
    std::cout << Service["name"].as<std::string>() << ' '
              << Service["replicas"].as<int>();
    for (const YAML::Node &Port : Service["ports"])
      Ports[Port["use"].as<std::string>()].push_back(Port["number"].as<int>());
    for (const auto &Label : Service["labels"])
      std::cout << ' ' << Label.first.Scalar() << '=' << Label.second.Scalar();
    std::cout << '\n';
  }
  for (const auto &[Use, Numbers] : Ports)
    std::cout << Use << ' ' << Numbers.size() << '\n';
}

static void rewrite(const std::vector<YAML::Node> &Services) {
  YAML::Emitter Out(std::cout);
  for (const YAML::Node &Service : Services) {
    YAML::Node Copy = YAML::Clone(Service);
    Copy["limits"]["cpu"] = Copy["limits"]["cpu"].as<double>() * 2;
    Copy["ports"].SetStyle(YAML::EmitterStyle::Flow);
    Copy["backup"].push_back(true);
    Copy.remove("replicas");
    Out << YAML::BeginDoc << YAML::Comment("edited") << Copy;
  }
}

int main(int Argc, char **Argv) {
  if (Argc != 3)
    return 1;
  (Argv[1] == std::string("list") ? list : rewrite)(
      YAML::LoadAllFromFile(Argv[2]));
}
