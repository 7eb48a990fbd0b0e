#include "Server.h"
#include "Proxies.h"
#include "Walkers.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

Params::Params(const Request &R)
    : Members(R.Params ? R.Params->getAsObject() : nullptr) {
  const json::Array *Items = R.Params ? R.Params->getAsArray() : nullptr;
  if (R.Params && !Members && !R.Params->getAsNull() &&
      !(Items && Items->empty()))
    fail("parameters go by name, in an object");
}

Error Params::close() {
  if (Members)
    for (const auto *Member : json::sortedElements(*Members))
      if (!is_contained(Known, StringRef(Member->first)))
        fail("unknown parameter " + quoted(Member->first));
  return FirstError.empty() ? Error::success()
                            : failure(Code::InvalidParams, FirstError);
}

/// Reads `path`, which may be a bare id, as the last parameter.
Expected<ResolvedPath> Server::locate(Params &Given) {
  json::Value Path = nullptr;
  if (Error E = Given.required("path", Path).close())
    return E;
  if (std::optional<StringRef> Text = Path.getAsString())
    return Nodes.find(*Text);
  if (std::optional<uint64_t> Id = Path.getAsUINT64())
    return Nodes.find(std::to_string(*Id));
  return failure(Code::InvalidParams, "path: expected a string or an id");
}

Error Server::set(Params &Given, raw_ostream &OS) {
  json::Value Value = nullptr;
  Expected<ResolvedPath> P = locate(Given.required("value", Value));
  if (!P)
    return P.takeError();
  if (Error E = P->At.Write ? P->At.Write(Value)
                            : createStringError("it is read-only"))
    return failure(Code::Refused, "cannot set " + quoted(P->Path) + ": " +
                                      toString(std::move(E)));
  OS << "true";
  return Error::success();
}

Error Server::exportTree(Params &Given, raw_ostream &OS) {
  std::string Format = "json", Text;
  Expected<ResolvedPath> P = locate(Given.optional("format", Format));
  if (!P)
    return P.takeError();
  if (Format != "json" && Format != "xml")
    return failure(Code::InvalidParams, "format: expected json or xml");
  raw_string_ostream Document(Text);
  if (Error E = Format == "json"
                    ? writeJSON(P->At, Document)
                    : writeXML(P->At, StringRef(P->Path).rsplit('/').second,
                               Document))
    return E;
  return writeJSON(Text, OS);
}

Error Server::pauseAt(Params &Given, raw_ostream &OS) {
  std::vector<std::string> Names;
  std::string Function;
  if (Error E = Given.required("points", Names)
                    .optional("function", Function)
                    .close())
    return E;
  std::bitset<NumPoints> Points;
  for (const std::string &Name : Names) {
    Expected<Point> At = parsePoint(Name);
    if (!At)
      return failure(Code::InvalidParams, toString(At.takeError()));
    Points.set(unsigned(*At));
  }
  S.PausesAt = Points;
  S.PausesFor = Function;
  OS << "true";
  return Error::success();
}

Error Server::answer(const Request &R, raw_ostream &OS) {
  Params Given(R);
  if (R.Method == "set")
    return set(Given, OS);
  if (R.Method == "export")
    return exportTree(Given, OS);
  if (R.Method == "pause_at")
    return pauseAt(Given, OS);
  if (R.Method == "resume") {
    if (Error E = Given.close())
      return E;
    return failure(Code::NotNow, "the compiler is not paused");
  }
  if (!is_contained({"get", "list", "describe", "walk"}, R.Method))
    return failure(Code::UnknownMethod,
                   "this session has no method " + quoted(R.Method));

  bool FollowLinks = false;
  if (R.Method == "walk")
    Given.optional("follow_links", FollowLinks);
  Expected<ResolvedPath> P = locate(Given);
  if (!P)
    return P.takeError();
  if (R.Method == "get")
    return writeJSON(P->At, OS);
  if (R.Method == "walk")
    return writeWalk(Nodes, *P, FollowLinks, OS);
  if (R.Method == "describe")
    return writeJSON(
        Node::record("description",
                     [&](Node::Offer Add) {
                       Add("id", [&] { return Nodes.idOf(*P); });
                       Add("path",
                           [&] { return P->Path.empty() ? "/" : P->Path; });
                       Add("type", [&] { return P->At.Type; });
                       Add("writable", [&] { return bool(P->At.Write); });
                     }),
        OS);
  std::vector<std::string> Names;
  P->At.forEachChild(
      [&](StringRef Name, Node::Maker) { Names.push_back(Name.str()); });
  return writeJSON(
      Node::vector(Names.size(), [&](size_t Index) { return Names[Index]; }),
      OS);
}

void Server::handle(const Request &R) {
  Peer->reply([&](raw_ostream &OS) { return answer(R, OS); });
}

void Server::serve() {
  while (std::optional<Expected<Request>> Next = Peer->next()) {
    if (!*Next) {
      if (!onBadRequest(Next->takeError()))
        return;
    } else if ((*Next)->Method == "resume" && S.Pause &&
               !errorToBool(Params(**Next).close())) {
      return;
    } else {
      handle(**Next);
    }
  }
}

void Server::reportPause() {
  if (Peer->isReplyPending())
    Peer->reply([&](raw_ostream &OS) { return writeJSON(pauseNode(S), OS); });
}

void Server::attach(const Options &Opts,
                    const std::function<ProgramPlan()> &SoFar) {
  S.Opts = Opts;
  S.PlanSoFar = SoFar;
}

void Server::pause(const DecisionPoint &P) {
  S.Pause = &P;
  ++S.PauseCount;
  reportPause();
  serve();
  S.Pause = nullptr;
  ++S.PauseCount;
  if (!Peer->isReplyPending())
    S.PausesAt.reset();
}

void Server::decide(Module &M, const DecisionPoint &P) {
  S.M = &M;
  // Decisions about factors come in a row, with no pass between them, and some
  // other decision comes before and after. So the analyses serve them all.
  bool IsAboutFactors = P.At == Point::Loop || P.At == Point::SourceLoop;
  if (!IsAboutFactors)
    S.invalidate();
  if (S.PausesAt[unsigned(P.At)] &&
      (!P.F || S.PausesFor.empty() || S.nameOf(*P.F) == S.PausesFor))
    pause(P);
  if (IsAboutFactors)
    S.invalidateFactors(*P.F);
  else
    S.invalidate();
  if (P.At == Point::Pass)
    logPass(P);
}

void Server::logPass(const DecisionPoint &P) {
  auto Keep = [&](StringRef Text) {
    return S.Passes.Names.insert(Text).first->getKey();
  };
  S.Passes.Steps.push_back({Keep(P.Subject), Keep(P.F ? P.F->getName() : ""),
                            P.Choices.front().as<bool>()});
}
