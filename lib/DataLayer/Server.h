// Answers a driver's requests, and is the hook through which it steers.

#ifndef RBC_LIB_DATALAYER_SERVER_H
#define RBC_LIB_DATALAYER_SERVER_H

#include "Connection.h"
#include "Tree.h"
#include "rbc/Plan/Hook.h"

namespace rbc::data {

/// A request's parameters. It remembers the first that is wrong.
class Params {
public:
  explicit Params(const Request &R);

  /// Null is as good as absent.
  template <typename T> Params &optional(llvm::StringLiteral Name, T &Result) {
    Known.push_back(Name);
    const llvm::json::Value *Given = Members ? Members->get(Name) : nullptr;
    llvm::json::Path::Root Root;
    if (Given && !Given->getAsNull() && !read(*Given, Result, Root))
      fail(Name + ": " + toString(Root.getError()));
    return *this;
  }
  template <typename T> Params &required(llvm::StringLiteral Name, T &Result) {
    if (!Members || !Members->get(Name) || Members->get(Name)->getAsNull())
      fail("the parameter '" + Name + "' is missing");
    return optional(Name, Result);
  }
  /// Refuses a parameter that nobody asked for.
  llvm::Error close();

private:
  template <typename T>
  static bool read(const llvm::json::Value &V, T &Result, llvm::json::Path P) {
    if constexpr (std::is_same_v<T, llvm::json::Value>) {
      Result = V;
      return true;
    } else {
      return fromJSON(V, Result, P);
    }
  }
  void fail(const llvm::Twine &Text) {
    if (FirstError.empty())
      FirstError = Text.str();
  }

  const llvm::json::Object *Members;
  llvm::SmallVector<llvm::StringRef, 4> Known;
  std::string FirstError;
};

class Server : public Hook {
public:
  void attach(const Options &Opts,
              const std::function<ProgramPlan()> &SoFar) override;
  void decide(llvm::Module &M, const DecisionPoint &P) override;

protected:
  /// Serves until a request resumes the compile or the connection ends. The
  /// reply to that request is left pending.
  void serve();
  /// Tells the request that started or resumed the compile where it stands.
  void reportPause();

  /// Must reply, at once or after more requests.
  virtual void handle(const Request &R);
  /// Returns whether to go on serving, in which case it has replied.
  virtual bool onBadRequest(llvm::Error BadRequest) = 0;

  CompilerState S;
  std::optional<Connection> Peer;

private:
  void logPass(const DecisionPoint &P);
  void pause(const DecisionPoint &P);
  llvm::Error answer(const Request &R, llvm::raw_ostream &OS);
  llvm::Expected<ResolvedPath> locate(Params &Given);
  llvm::Error set(Params &Given, llvm::raw_ostream &OS);
  llvm::Error exportTree(Params &Given, llvm::raw_ostream &OS);
  llvm::Error pauseAt(Params &Given, llvm::raw_ostream &OS);

  Tree Nodes{S};
};

} // namespace rbc::data

#endif
