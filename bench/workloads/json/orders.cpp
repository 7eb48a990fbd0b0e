// Summarises a file of JSON orders, one a line, or converts and patches them.
//
// Usage: orders summarise|convert FILE
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

using nlohmann::json;

struct Item {
  std::string name;
  int count;
  double price;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Item, name, count, price)

struct City {
  int orders = 0;
  double revenue = 0;
  std::set<std::string> tags;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(City, orders, revenue, tags)

static void summarise(std::istream &In) {
  std::map<std::string, City> Cities;
  std::vector<json> Unpaid;
  for (std::string Line; std::getline(In, Line);) {
    json Order = json::parse(Line);
    auto Items = Order.at("items").get<std::vector<Item>>();
    double Total = std::accumulate(
        Items.begin(), Items.end(), 0.0,
        [](double Sum, const Item &I) { return Sum + I.count * I.price; });
    City &Place = Cities[Order["customer"].value("city", "")];
    ++Place.orders;
    Place.revenue += Total;
    for (const json &Tag : Order["tags"])
      Place.tags.insert(Tag.get<std::string>());
    if (Order["paid"] == false) {
      Order["total"] = Total;
      Unpaid.push_back(std::move(Order));
    } else if (!Order["note"].is_null()) {
      std::cout << json{{"id", Order["id"]}, {"items", Items}} << '\n';
    }
  }
  std::stable_sort(
      Unpaid.begin(), Unpaid.end(),
      [](const json &A, const json &B) { return A["total"] > B["total"]; });
  std::cout << json{{"cities", Cities}, {"unpaid", Unpaid}}.dump(2) << '\n';
}

static void convert(std::istream &In) {
  json Previous = json::object(), Merged;
  for (std::string Line; std::getline(In, Line);) {
    json Order = json::parse(Line);
    std::vector<uint8_t> Cbor = json::to_cbor(Order);
    std::vector<uint8_t> Pack = json::to_msgpack(json::from_cbor(Cbor));
    std::vector<uint8_t> Bson = json::to_bson(json::from_msgpack(Pack));
    json Patch = json::diff(Previous, json::from_bson(Bson));
    Previous = Previous.patch(Patch);
    Merged.merge_patch(Order.flatten().unflatten());
    std::cout << Cbor.size() << ' ' << Pack.size() << ' ' << Patch.size() << ' '
              << (Previous == Order) << ' ' << std::hash<json>()(Merged) << ' '
              << Merged["/items/0/name"_json_pointer] << '\n';
  }
}

int main(int Argc, char **Argv) {
  std::ifstream In(Argc == 3 ? Argv[2] : "");
  if (!In)
    return 1;
  (Argv[1] == std::string("convert") ? convert : summarise)(In);
}
