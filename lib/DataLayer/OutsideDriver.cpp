#include "rbc/DataLayer/OutsideDriver.h"
#include "Child.h"
#include "Server.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

namespace {

class OutsideDriver : public Server {
public:
  explicit OutsideDriver(const Options &Opts)
      : Command(Opts.Driver), Timeout(Opts.DriverTimeout) {}

  void decide(Module &M, const DecisionPoint &P) override;
  void end(Module &M) override;

private:
  bool onBadRequest(Error BadRequest) override {
    Problem = "sent an invalid request: " + toString(std::move(BadRequest));
    return false;
  }
  void start();
  std::string whyBroken();
  std::string timeoutHint() const;
  void fail(Module &M);

  std::string Command;
  double Timeout;
  std::optional<Child> Process;
  std::string Problem;
};

} // namespace

void OutsideDriver::start() {
  Expected<Channel> Pipes = Process.emplace().start(Command, Timeout);
  if (!Pipes) {
    Problem = "cannot be started: " + toString(Pipes.takeError());
    return;
  }
  Peer.emplace(std::move(*Pipes));
  S.PausesAt.set(unsigned(Point::Start));
}

std::string OutsideDriver::timeoutHint() const {
  return formatv("within {0} s; -rbc-driver-timeout can allow more",
                 format("%g", Timeout));
}

std::string OutsideDriver::whyBroken() {
  if (Peer->status() == Channel::Status::TimedOut)
    return "did not respond " + timeoutHint();
  std::string End = Process->finish(Timeout).value_or("closed its output");
  return (End.empty() ? "exited" : End) + " before it resumed the compile";
}

void OutsideDriver::fail(Module &M) {
  Process.reset();
  std::string Message;
  // The text is the driver's, and the error is to be one line.
  for (char C : "rbc: " + M.getSourceFileName() + ": the driver " +
                    quoted(Command) + " " + std::exchange(Problem, ""))
    Message += uint8_t(C) < ' ' ? ' ' : C;
  M.getContext().emitError(Message);
}

void OutsideDriver::decide(Module &M, const DecisionPoint &P) {
  if (P.At == Point::Start)
    start();
  if (!Process)
    return;
  if (Problem.empty())
    Server::decide(M, P);
  if (Problem.empty() && Peer->status() != Channel::Status::Done)
    Problem = whyBroken();
  if (!Problem.empty())
    fail(M);
}

void OutsideDriver::end(Module &M) {
  if (!Process)
    return;
  reportPause();
  Problem = Process->finish(Timeout).value_or("did not exit " + timeoutHint());
  if (!Problem.empty())
    fail(M);
  Process.reset();
}

std::shared_ptr<Hook> rbc::outsideDriver(const Options &Opts) {
  return std::make_shared<OutsideDriver>(Opts);
}
