// The server's side of JSON-RPC 2.0, with batches and notifications.
//
// Taking a request and replying to it are separate steps, since the reply to
// `run` or `resume` is due only when the compiler next stops.

#ifndef RBC_LIB_DATALAYER_CONNECTION_H
#define RBC_LIB_DATALAYER_CONNECTION_H

#include "Channel.h"
#include "Failure.h"
#include "llvm/Support/JSON.h"

namespace rbc::data {

/// For one line, so for a whole batch.
constexpr unsigned MaxReplyMebibytes = 64;

struct Request {
  llvm::StringRef Method;
  /// Null if there are none.
  const llvm::json::Value *Params;
};

class Connection {
public:
  explicit Connection(Channel Line) : Line(std::move(Line)) {}

  /// The request is valid until it has had its reply. An invalid request gives
  /// a Failure, which needs a reply too. Nothing, if the channel has broken.
  std::optional<llvm::Expected<Request>> next();

  /// \p Write writes the result as JSON, or fails.
  void reply(llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);
  void reply(llvm::Error E) {
    reply([&](llvm::raw_ostream &) { return std::move(E); });
  }

  bool isReplyPending() const { return IsReplyPending; }
  /// Closed or TimedOut, once the channel has broken.
  Channel::Status status() const { return State; }

private:
  llvm::Error readMessage();
  llvm::Expected<Request> take(const llvm::json::Value &Item);

  Channel Line;
  Channel::Status State = Channel::Status::Done;
  llvm::json::Value Message = nullptr;
  llvm::ArrayRef<llvm::json::Value> Waiting;
  bool IsBatch = false, IsReplyPending = false;
  /// Nothing for a notification.
  std::optional<llvm::json::Value> Id;
  std::string Replies;
};

} // namespace rbc::data

#endif
