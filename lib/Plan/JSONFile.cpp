#include "rbc/Plan/JSONFile.h"
#include "rbc/Options/Files.h"

using namespace llvm;
using namespace rbc;

static constexpr uint64_t MaxMebibytes = 256;
/// A report needs 8. LLVM's parser recurses, with no limit of its own.
static constexpr unsigned MaxDepth = 32;

static bool nestsTooDeeply(StringRef Text) {
  unsigned Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    char C = Text[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else if (C == '[' || C == '{')
      ++Depth;
    else if ((C == ']' || C == '}') && Depth)
      --Depth;
  }
  return Depth > MaxDepth;
}

Expected<json::Value> rbc::parseJSON(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return createStringError("nested more than " + Twine(MaxDepth) + " deep");
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return createStringError("invalid JSON: " + toString(Document.takeError()));
  return Document;
}

Expected<json::Value> rbc::readJSON(StringRef Path) {
  auto Buffer = readFile(Path, MaxMebibytes);
  if (!Buffer)
    return Buffer.takeError();
  return parseJSON((*Buffer)->getBuffer());
}
