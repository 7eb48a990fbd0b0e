#include "Tree.h"
#include "Failure.h"
#include "Proxies.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

ResolvedPath Tree::root() {
  ResolvedPath Root;
  Root.At = Node::record("root", [&S = S](Node::Offer Add) {
    if (S.M)
      addProgram(S, Add);
    addCompiler(S, Add);
  });
  return Root;
}

bool Tree::hasEnded(const Entry &E) const {
  return (!E.AnchorType.empty() && !E.Anchor) ||
         (E.Pause && E.Pause != S.PauseCount);
}

Expected<ResolvedPath> Tree::findId(StringRef Number) {
  uint64_t Id;
  if (!to_integer(Number, Id, 10) || Id == 0 || Id > Entries.size())
    return failure(Code::NoSuchNode, "no node has the id " + quoted(Number));
  const Entry &E = Entries[Id - 1];
  std::optional<std::string> Start;
  if (!hasEnded(E))
    Start = E.Anchor ? S.locate(E.AnchorType, *E.Anchor) : "";
  if (Start)
    if (std::optional<ResolvedPath> Found =
            expectedToOptional(find(*Start + E.Rest)))
      return std::move(*Found);
  return failure(Code::Gone, "the node with the id " + Number + " is gone");
}

Error Tree::step(ResolvedPath &From, StringRef Name) {
  // A link's path leads through no link, so this recursion ends at once.
  if (From.At.Form == Node::Shape::Link)
    if (Error E = find(From.At.target()).moveInto(From))
      return E;
  std::optional<Node> Child = From.At.child(Name);
  if (!Child)
    return failure(Code::NoSuchNode,
                   quoted(From.Path.empty() ? "/" : From.Path) + " has no " +
                       quoted(Name) + (S.M ? "" : "; no module is open"));
  From.At = std::move(*Child);
  (From.Path += '/') += Name;
  if (From.At.Anchor) {
    From.Anchor = From.At.Anchor;
    From.AnchorType = From.At.Type;
    From.AnchorEnd = From.Path.size();
  }
  return Error::success();
}

Expected<ResolvedPath> Tree::find(StringRef Path) {
  ResolvedPath Current = root();
  if (!Path.empty() && isDigit(Path.front())) {
    auto [Number, Rest] = Path.split('/');
    if (Error E = findId(Number).moveInto(Current))
      return E;
    Path = Rest;
  }
  for (StringRef Name : split(Path, '/'))
    if (!Name.empty())
      if (Error E = step(Current, Name))
        return E;
  return Current;
}

uint64_t Tree::idOf(const ResolvedPath &P) {
  std::string Rest = P.Path.substr(P.AnchorEnd);
  uint64_t &Id = Ids[{P.Anchor, P.AnchorType, Rest}];
  // A new value may have the address of one that was deleted.
  if (Id && !hasEnded(Entries[Id - 1]))
    return Id;
  std::optional<uint64_t> Pause;
  if (StringRef(P.Path).starts_with("/pause/"))
    Pause = S.PauseCount;
  Entries.push_back({P.Anchor, P.AnchorType, std::move(Rest), Pause});
  return Id = Entries.size();
}
