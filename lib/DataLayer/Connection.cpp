#include "Connection.h"
#include "rbc/Plan/JSONFile.h"
#include "rbc/Steering/Recorder.h"
#include <cmath>

using namespace llvm;
using namespace rbc;
using namespace rbc::data;
using Status = Channel::Status;

Error Connection::readMessage() {
  IsBatch = false;
  StringRef Text;
  Status Got = Line.read(Text);
  if (Got == Status::TooLong)
    return failure(Code::InvalidRequest, "a line is longer than " +
                                             Twine(MaxRequestMebibytes) +
                                             " MiB");
  State = Got;
  if (State != Status::Done)
    return Error::success();
  if (Error E = parseJSON(Text).moveInto(Message))
    return failure(Code::ParseError,
                   toString(std::move(E)) + " in " + quoted(Text));
  const json::Array *Items = Message.getAsArray();
  IsBatch = Items && !Items->empty();
  Waiting = IsBatch ? ArrayRef(Items->data(), Items->size()) : Message;
  return Error::success();
}

Expected<Request> Connection::take(const json::Value &Item) {
  const json::Object *Members = Item.getAsObject();
  if (!Members)
    return failure(Code::InvalidRequest, "a request must be an object");
  const json::Value *Given = Members->get("id");
  if (Given) {
    if (!Given->getAsNull() && !Given->getAsString() &&
        !std::isfinite(Given->getAsNumber().value_or(NAN)))
      return failure(Code::InvalidRequest,
                     "an id must be a string or a number");
    Id = *Given;
  }
  std::optional<StringRef> Method = Members->getString("method");
  if (Members->getString("jsonrpc") != "2.0" || !Method)
    return failure(Code::InvalidRequest,
                   R"(a request must have "jsonrpc": "2.0" and a "method")");
  const json::Value *Params = Members->get("params");
  if (Params && !Params->getAsObject() && !Params->getAsArray() &&
      !Params->getAsNull())
    return failure(Code::InvalidRequest, R"("params" must be an object)");
  if (!Given)
    Id.reset();
  return Request{*Method, Params};
}

std::optional<Expected<Request>> Connection::next() {
  if (State != Status::Done)
    return std::nullopt;
  Id = json::Value(nullptr);
  if (Waiting.empty())
    if (Error E = readMessage()) {
      IsReplyPending = true;
      return E;
    }
  if (State != Status::Done)
    return std::nullopt;
  IsReplyPending = true;
  return take(Waiting.consume_front());
}

static void writeError(Error E, raw_ostream &OS) {
  Code Kind = Code::Failed;
  std::string Message;
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    if (Info.isA<Failure>())
      Kind = static_cast<const Failure &>(Info).Kind;
    Message += Info.message();
  });
  OS << R"("error":{"code":)" << int(Kind) << R"(,"message":)"
     << json::Value(portableName(StringRef(Message).trim())) << '}';
}

void Connection::reply(function_ref<Error(raw_ostream &)> Write) {
  IsReplyPending = false;
  size_t Start = Replies.size();
  raw_string_ostream OS(Replies);
  if (IsBatch)
    OS << (Start ? ',' : '[');
  OS << R"({"jsonrpc":"2.0","id":)" << Id.value_or(nullptr) << ',';
  size_t Body = Replies.size();
  if (Error E = Write(OS << R"("result":)")) {
    Replies.resize(Body);
    writeError(std::move(E), OS);
  }
  OS << '}';
  if (!Id)
    Replies.resize(Start);

  if (!Waiting.empty() || Replies.empty())
    return;
  OS << (IsBatch ? "]\n" : "\n");
  State = Line.write(Replies);
  Replies.clear();
}
