// Why a request fails, with its JSON-RPC code.

#ifndef RBC_LIB_DATALAYER_FAILURE_H
#define RBC_LIB_DATALAYER_FAILURE_H

#include "llvm/Support/Error.h"

namespace rbc::data {

enum class Code {
  ParseError = -32700,
  InvalidRequest = -32600,
  UnknownMethod = -32601,
  InvalidParams = -32602,
  Failed = -32000, ///< Any error that is not a Failure.
  NoSuchNode = -32001,
  Gone = -32002,
  Refused = -32003,
  NotNow = -32004,
  TooLarge = -32005,
};

struct Failure : llvm::ErrorInfo<Failure, llvm::StringError> {
  Failure(Code Kind, const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()), Kind(Kind) {}

  Code Kind;
  static inline char ID;
};

inline llvm::Error failure(Code Kind, const llvm::Twine &Message) {
  return llvm::make_error<Failure>(Kind, Message);
}

/// A driver's text, short enough to quote in a message.
inline std::string quoted(llvm::StringRef Text) {
  constexpr size_t Longest = 120;
  return ("'" + Text.take_front(Longest) +
          (Text.size() > Longest ? "...'" : "'"))
      .str();
}

} // namespace rbc::data

#endif
