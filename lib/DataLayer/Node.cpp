#include "Node.h"
#include "rbc/Steering/Recorder.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

Node::Node(double Number) : Type("real") {
  if (std::isfinite(Number))
    Value = Number;
}

Node::Node(StringRef Text) : Type("string"), Value(portableName(Text)) {}

Node Node::link(const std::string &Path) {
  Node N(Path);
  N.Form = Shape::Link;
  N.Type = "link";
  return N;
}

Node Node::record(StringRef Type, std::function<void(Offer)> Expand,
                  Finder Find) {
  Node N(nullptr);
  N.Form = Shape::Record;
  N.Type = Type;
  N.Expand = std::move(Expand);
  N.Find = std::move(Find);
  return N;
}

Node Node::vector(size_t Size, std::function<Node(size_t)> Make) {
  Node N = record(
      "vector",
      [=](Offer Add) {
        for (size_t Index = 0; Index < Size; ++Index)
          Add(utostr(Index), [&] { return Make(Index); });
      },
      [=](StringRef Name) -> std::optional<Node> {
        size_t Index;
        if (to_integer(Name, Index, 10) && Index < Size &&
            Name == utostr(Index))
          return Make(Index);
        return std::nullopt;
      });
  N.Form = Shape::Vector;
  return N;
}

Node Node::onRequest(StringRef Type, Reader Read) {
  Node N(nullptr);
  N.Type = Type;
  N.Read = std::move(Read);
  return N;
}

Node Node::of(const json::Value &Document) {
  if (const json::Array *Items = Document.getAsArray())
    return vector(Items->size(),
                  [Items](size_t Index) { return of((*Items)[Index]); });
  if (const json::Object *Members = Document.getAsObject())
    return record(
        "record",
        [Members](Offer Add) {
          for (const auto *Member : json::sortedElements(*Members))
            Add(escapeName(Member->first), [&] { return of(Member->second); });
        },
        [Members](StringRef Name) -> std::optional<Node> {
          if (const json::Value *Found =
                  Members->get(portableName(unescapeName(Name))))
            return of(*Found);
          return std::nullopt;
        });
  if (Document.kind() == json::Value::Boolean)
    return *Document.getAsBoolean();
  if (Document.kind() == json::Value::String)
    return *Document.getAsString();
  if (std::optional<int64_t> Whole = Document.getAsInteger())
    return *Whole;
  return Document.getAsNumber();
}

std::optional<Node> Node::child(StringRef Name) const {
  if (Find)
    return Find(Name);
  std::optional<Node> Found;
  forEachChild([&](StringRef Offered, Maker Make) {
    if (!Found && Offered == Name)
      Found.emplace(Make());
  });
  return Found;
}

std::string data::escapeName(StringRef Symbol) {
  bool IsText = json::isUTF8(Symbol);
  std::string Step;
  for (unsigned char C : Symbol)
    if (C == '/' || C == '%' || C == '#' || C < ' ' || (C > '~' && !IsText))
      Step += {'%', hexdigit(C >> 4), hexdigit(C & 15)};
    else
      Step += C;
  return Step;
}

std::string data::unescapeName(StringRef Step) {
  std::string Symbol;
  for (size_t I = 0; I < Step.size(); ++I) {
    uint8_t Byte = Step[I];
    if (Byte == '%' && I + 2 < Step.size() &&
        tryGetHexFromNibbles(Step[I + 1], Step[I + 2], Byte))
      I += 2;
    Symbol += Byte;
  }
  return Symbol;
}
