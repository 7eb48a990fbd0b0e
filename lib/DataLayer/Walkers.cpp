// Recursion here follows no link, so it is no deeper than the tree: about ten.

#include "Walkers.h"
#include "Connection.h"
#include "Failure.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

static bool isFull(const raw_ostream &OS) {
  return OS.tell() > uint64_t(MaxReplyMebibytes) << 20;
}

static Error checkSize(const raw_ostream &OS) {
  if (!isFull(OS))
    return Error::success();
  return failure(Code::TooLarge, "the reply would be larger than " +
                                     Twine(MaxReplyMebibytes) +
                                     " MiB; ask for a smaller part");
}

static void forEachExported(const Node &Parent, const raw_ostream &OS,
                            function_ref<void(StringRef, const Node &)> Visit) {
  Parent.forEachChild([&](StringRef Name, Node::Maker Make) {
    if (isFull(OS))
      return;
    if (Node Child = Make(); !Child.Read)
      Visit(Name, Child);
  });
}

/// \p N, with its value if that is read only on request.
static Expected<Node> fetched(Node N) {
  if (N.Read)
    if (Error E = N.Read().moveInto(N.Value))
      return E;
  return N;
}

/// Most names need no escape, and json::OStream would write them byte by byte.
static void writeKey(StringRef Name, raw_ostream &OS) {
  if (all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
    OS << '"' << Name << "\":";
  else
    OS << json::Value(Name) << ':';
}

static void toJSON(const Node &N, raw_ostream &OS) {
  if (!N.isContainer()) {
    bool IsLink = N.Form == Node::Shape::Link;
    OS << (IsLink ? R"({"$ref":)" : "") << N.Value << (IsLink ? "}" : "");
    return;
  }
  bool IsRecord = N.Form == Node::Shape::Record;
  ListSeparator Comma(",");
  OS << (IsRecord ? '{' : '[');
  forEachExported(N, OS, [&](StringRef Name, const Node &Child) {
    OS << Comma;
    if (IsRecord)
      writeKey(Name, OS);
    toJSON(Child, OS);
  });
  OS << (IsRecord ? '}' : ']');
}

Error data::writeJSON(const Node &Top, raw_ostream &OS) {
  Expected<Node> N = fetched(Top);
  if (!N)
    return N.takeError();
  // The reply's own stream has no buffer.
  bool Buffers = N->isContainer() && !OS.GetBufferSize();
  if (Buffers)
    OS.SetBufferSize(1024);
  toJSON(*N, OS);
  if (Buffers)
    OS.SetUnbuffered();
  return checkSize(OS);
}

static void writeXMLText(StringRef Text, raw_ostream &OS) {
  // XML cannot hold the control characters, U+FFFE or U+FFFF, even escaped.
  while (!Text.empty()) {
    unsigned char C = Text.front();
    if (Text.consume_front("\xEF\xBF\xBE") ||
        Text.consume_front("\xEF\xBF\xBF")) {
      OS << "&#xFFFD;";
      continue;
    }
    Text = Text.drop_front();
    if (StringRef("<>&\"\t\r").contains(C))
      OS << "&#" << unsigned(C) << ';';
    else if (C < ' ' && C != '\n')
      OS << "&#xFFFD;";
    else
      OS << C;
  }
}

static void toXML(const Node &N, StringRef Name, unsigned Depth,
                  raw_ostream &OS) {
  OS.indent(2 * Depth) << '<' << N.Type << " name=\"";
  writeXMLText(Name, OS);
  OS << "\">";
  if (N.isContainer()) {
    OS << '\n';
    forEachExported(N, OS, [&](StringRef ChildName, const Node &Child) {
      toXML(Child, ChildName, Depth + 1, OS);
    });
    OS.indent(2 * Depth);
  } else if (std::optional<StringRef> Text = N.Value.getAsString()) {
    writeXMLText(*Text, OS);
  } else if (!N.Value.getAsNull()) {
    writeXMLText(formatv("{0}", N.Value).str(), OS);
  }
  OS << "</" << N.Type << ">\n";
}

Error data::writeXML(const Node &Top, StringRef Name, raw_ostream &OS) {
  Expected<Node> N = fetched(Top);
  if (!N)
    return N.takeError();
  toXML(*N, Name, 0, OS);
  return checkSize(OS);
}

namespace {

struct Walk {
  void visit(const Node &N, const std::string &Path) {
    if (FollowsLinks && !Seen.insert(Path).second)
      return;
    Out.object([&] {
      Out.attribute("path", Path.empty() ? "/" : StringRef(Path));
      Out.attribute("type", N.Type);
    });
    if (FollowsLinks && N.Form == Node::Shape::Link)
      Targets.push_back(N.target().str());
    N.forEachChild([&](StringRef Name, Node::Maker Make) {
      if (!isFull(OS))
        visit(Make(), (Path + "/" + Name).str());
    });
  }

  raw_ostream &OS;
  bool FollowsLinks;
  json::OStream Out{OS};
  StringSet<> Seen = {};
  std::deque<std::string> Targets = {};
};

} // namespace

Error data::writeWalk(Tree &Whole, const ResolvedPath &Top, bool FollowLinks,
                      raw_ostream &OS) {
  Walk W{OS, FollowLinks};
  W.Out.array([&] {
    W.visit(Top.At, Top.Path);
    for (; !W.Targets.empty() && !isFull(OS); W.Targets.pop_front())
      if (!W.Seen.contains(W.Targets.front()))
        if (auto Next = expectedToOptional(Whole.find(W.Targets.front())))
          W.visit(Next->At, Next->Path);
  });
  return checkSize(OS);
}
