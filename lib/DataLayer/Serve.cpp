// The methods of a server that has the module to itself.
//
// A run that fails leaves the module as it was. A copy before each run would
// cost more than most runs do, so the server keeps an older copy and the
// pipelines since, and runs those again.

#include "rbc/DataLayer/Serve.h"
#include "OwnedModule.h"
#include "Pipeline.h"
#include "Server.h"
#include "Walkers.h"
#include "rbc/Plan/PlanFile.h"
#include "rbc/Steering/LoopFactors.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Target/TargetMachine.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

static constexpr unsigned MaxSnapshotMebibytes = 1024;
/// Bounds the work of undoing a run.
static constexpr unsigned MaxRunsPerCheckpoint = 100;

namespace {

struct Snapshot {
  size_t bytes() const { return Code->Bitcode.size(); }

  std::shared_ptr<const SerializedModule> Code;
  std::shared_ptr<TargetMachine> Target;
  std::function<ProgramPlan()> Plan;
  std::vector<std::string> History;
  bool IsEdited;
};

class ModuleServer : public Server {
public:
  ModuleServer(Toolchain &Tools, const Options &Opts, Channel Line);

  ~ModuleServer() override { S.invalidate(); }

  Error open(StringRef File);
  using Server::serve;

private:
  void handle(const Request &R) override;
  bool onBadRequest(Error BadRequest) override {
    Peer->reply(std::move(BadRequest));
    return true;
  }
  void attach(const Options &Opts,
              const std::function<ProgramPlan()> &SoFar) override {
    Attached = {Opts, SoFar};
  }

  Error check(Params &Given, bool MayBePaused) const;
  Expected<Node> open(Params &Given);
  Error run(Params &Given);
  Expected<Node> expand(Params &Given);
  Expected<Node> snapshot(Params &Given);
  Expected<Node> restore(Params &Given, bool Drops);
  Expected<Node> write(Params &Given);

  void adopt(std::unique_ptr<OwnedModule> Loaded);
  Snapshot capture() const;
  Error revert(const Snapshot &To);
  Expected<std::unique_ptr<Pipeline>> parse(StringRef Passes);
  Error execute(std::unique_ptr<Pipeline> Passes, const SteeringConfig &Config);
  Error undoRun();
  Error writeCopy(StringRef Path);
  Expected<uint64_t> codeSize();

  Toolchain &Tools;
  Sandbox Box;
  /// Has this object as its only driver.
  SteeringConfig Self;
  /// Set by parsing a pipeline that has the rbc pass.
  std::optional<std::pair<Options, std::function<ProgramPlan()>>> Attached;

  std::unique_ptr<OwnedModule> Owned;
  std::shared_ptr<TargetMachine> Target;
  /// For that target.
  std::unique_ptr<Pipeline> ReusablePipeline;
  /// The module is this, after the rest of its history.
  std::optional<Snapshot> Checkpoint;
  std::map<int64_t, Snapshot> Snapshots;
  int64_t LastSnapshot = 0;
  size_t SnapshotBytes = 0;
};

} // namespace

ModuleServer::ModuleServer(Toolchain &Tools, const Options &Opts, Channel Line)
    : Tools(Tools) {
  Peer.emplace(std::move(Line));
  Self.Drivers.emplace_back(this, [](Hook *) {});
  S.Opts = Opts;
  S.CodeSize = [this] { return codeSize(); };
}

void ModuleServer::adopt(std::unique_ptr<OwnedModule> Loaded) {
  S.invalidate();
  Owned = std::move(Loaded);
  S.M = Owned ? Owned->M.get() : nullptr;
  S.Passes = {};
  Checkpoint.reset();
}

Error ModuleServer::open(StringRef File) {
  if (!sys::fs::is_regular_file(File) && (File == "-" || sys::fs::exists(File)))
    return createFileError(File, createStringError("not a regular file"));
  auto Loaded = OwnedModule::load(
      Box, [&](LLVMContext &Context) { return Tools.read(File, Context); });
  if (!Loaded)
    return Box.crashed() ? createFileError(File, Loaded.takeError())
                         : Loaded.takeError();
  ReusablePipeline.reset();
  if (Error E = Tools.target(*(*Loaded)->M).moveInto(Target))
    return E;
  adopt(std::move(*Loaded));
  S.PlanSoFar = nullptr;
  S.History.clear();
  S.IsEdited = any_of(*S.M, hasFactors);
  return Error::success();
}

Snapshot ModuleServer::capture() const {
  // The recorder goes on, so the snapshot takes what it has now.
  std::function<ProgramPlan()> Plan;
  if (S.PlanSoFar)
    Plan = [Kept = S.PlanSoFar()] { return Kept; };
  return {std::make_shared<SerializedModule>(*S.M), Target, Plan, S.History,
          S.IsEdited};
}

Error ModuleServer::revert(const Snapshot &To) {
  auto Loaded = OwnedModule::load(Box, *To.Code);
  if (!Loaded)
    return Loaded.takeError();
  adopt(std::move(*Loaded));
  if (Target != To.Target)
    ReusablePipeline.reset();
  Target = To.Target;
  S.PlanSoFar = To.Plan;
  S.History = To.History;
  S.IsEdited = To.IsEdited;
  Checkpoint = To;
  return Error::success();
}

Expected<std::unique_ptr<Pipeline>> ModuleServer::parse(StringRef Passes) {
  Attached.reset();
  std::unique_ptr<Pipeline> Parsed = std::move(ReusablePipeline);
  if (!Parsed)
    Parsed = std::make_unique<Pipeline>(*Target, Tools, Self);
  if (Error E = Box.run([&] { return Parsed->parse(Passes); }))
    return failure(Code::InvalidParams, toString(std::move(E)));
  return Parsed;
}

Error ModuleServer::execute(std::unique_ptr<Pipeline> Passes,
                            const SteeringConfig &Config) {
  bool IsPlain = Config.empty() && !Attached;
  S.invalidate();
  Error E = runGuarded(Box, Owned, [&] { return Passes->run(*S.M, Config); });
  S.Pause = nullptr;
  if (!Owned)
    BuryPointer(std::move(Passes));
  else if (IsPlain && !E)
    ReusablePipeline = std::move(Passes);
  return E;
}

Error ModuleServer::undoRun() {
  std::vector<std::string> History = S.History;
  if (Error E = revert(Snapshot(*Checkpoint)))
    return E;
  for (StringRef Passes :
       ArrayRef(History).drop_back().slice(S.History.size())) {
    auto Parsed = parse(Passes);
    if (!Parsed)
      return Parsed.takeError();
    if (Error E = execute(std::move(*Parsed), {}))
      return E;
    S.History.emplace_back(Passes);
  }
  return Error::success();
}

Error ModuleServer::check(Params &Given, bool MayBePaused) const {
  if (Error E = Given.close())
    return E;
  if (!S.M)
    return failure(Code::NotNow, "no module is open");
  if (S.Pause && !MayBePaused)
    return failure(Code::NotNow, "the compiler is paused; resume it first");
  return Error::success();
}

Error ModuleServer::run(Params &Given) {
  std::string Passes;
  if (Error E = check(Given.required("passes", Passes), /*MayBePaused=*/false))
    return E;
  auto Parsed = parse(Passes);
  if (!Parsed)
    return Parsed.takeError();

  if (!Checkpoint || S.IsEdited ||
      S.History.size() >= Checkpoint->History.size() + MaxRunsPerCheckpoint)
    Checkpoint = capture();
  S.History.push_back(Passes);
  S.Passes = {};
  bool HasRbc = Attached.has_value(),
       IsSteered = HasRbc || S.PausesAt.any() || S.IsEdited;
  if (HasRbc)
    Server::attach(Attached->first, Attached->second);
  if (Error E = execute(std::move(*Parsed),
                        IsSteered && !HasRbc ? Self : SteeringConfig())) {
    if (errorToBool(undoRun()))
      adopt(nullptr);
    return E;
  }
  // Running it again would not ask the client, or go by the same clock.
  if (IsSteered)
    Checkpoint.reset();
  return Error::success();
}

Expected<Node> ModuleServer::open(Params &Given) {
  std::string File;
  if (Error E = Given.required("file", File).close())
    return E;
  if (S.Pause)
    return check(Given, /*MayBePaused=*/false);
  if (Error E = open(File))
    return E;
  return true;
}

Expected<Node> ModuleServer::expand(Params &Given) {
  std::string Passes;
  if (Error E = check(Given.required("passes", Passes), /*MayBePaused=*/true))
    return E;
  auto Parsed = parse(Passes);
  if (!Parsed)
    return Parsed.takeError();
  return (*Parsed)->print();
}

Expected<Node> ModuleServer::snapshot(Params &Given) {
  if (Error E = check(Given, /*MayBePaused=*/true))
    return E;
  Snapshot Taken = capture();
  if (SnapshotBytes + Taken.bytes() > size_t(MaxSnapshotMebibytes) << 20)
    return failure(Code::TooLarge, "snapshots may take " +
                                       Twine(MaxSnapshotMebibytes) +
                                       " MiB in all; drop some");
  SnapshotBytes += Taken.bytes();
  Snapshots.emplace(++LastSnapshot, std::move(Taken));
  return LastSnapshot;
}

Expected<Node> ModuleServer::restore(Params &Given, bool Drops) {
  int64_t Number = 0;
  if (Error E = Given.required("snapshot", Number).close())
    return E;
  auto Found = Snapshots.find(Number);
  if (Found == Snapshots.end())
    return failure(Code::InvalidParams,
                   "there is no snapshot " + Twine(Number));
  if (Drops) {
    SnapshotBytes -= Found->second.bytes();
    Snapshots.erase(Found);
    return true;
  }
  if (Error E =
          S.Pause ? check(Given, /*MayBePaused=*/false) : revert(Found->second))
    return E;
  return true;
}

/// A code generator changes the IR, so it gets a copy.
Error ModuleServer::writeCopy(StringRef Path) {
  auto Copy = OwnedModule::load(Box, SerializedModule(*S.M));
  if (!Copy)
    return Copy.takeError();
  return runGuarded(Box, *Copy, [&] { return Tools.write(*(*Copy)->M, Path); });
}

Expected<Node> ModuleServer::write(Params &Given) {
  std::string File;
  if (Error E = check(Given.required("file", File), /*MayBePaused=*/true))
    return E;
  bool IsPlan = StringRef(File).ends_with_insensitive(".json");
  if (File.empty() || File == "-")
    return failure(Code::InvalidParams, "file: expected the name of a file");
  if (IsPlan && !S.PlanSoFar)
    return failure(Code::NotNow, "there is no plan until the rbc pass has run");
  if (Error E = IsPlan ? writePlan(S.PlanSoFar(), Detail::Plan, File)
                       : writeCopy(File))
    return E;
  return true;
}

Expected<uint64_t> ModuleServer::codeSize() {
  SmallString<128> Path;
  if (std::error_code EC = sys::fs::createTemporaryFile("rbc", "o", Path))
    return errorCodeToError(EC);
  FileRemover Remover(Path);
  if (Error E = writeCopy(Path))
    return E;
  auto Object = object::ObjectFile::createObjectFile(Path);
  if (!Object)
    return Object.takeError();
  uint64_t Bytes = 0;
  for (const object::SectionRef &Section : Object->getBinary()->sections())
    Bytes += Section.isText() ? Section.getSize() : 0;
  return Bytes;
}

void ModuleServer::handle(const Request &R) {
  Params Given(R);
  if (R.Method == "run") {
    Error E = run(Given);
    if (E && Peer->isReplyPending())
      return Peer->reply(std::move(E));
    consumeError(std::move(E));
    return reportPause();
  }
  std::optional<Expected<Node>> Result;
  if (R.Method == "open")
    Result.emplace(open(Given));
  else if (R.Method == "expand")
    Result.emplace(expand(Given));
  else if (R.Method == "snapshot")
    Result.emplace(snapshot(Given));
  else if (R.Method == "restore" || R.Method == "drop")
    Result.emplace(restore(Given, /*Drops=*/R.Method == "drop"));
  else if (R.Method == "write")
    Result.emplace(write(Given));
  else
    return Server::handle(R);
  Peer->reply([&](raw_ostream &OS) {
    return *Result ? writeJSON(**Result, OS) : Result->takeError();
  });
}

Error rbc::serve(Toolchain &Tools, const Options &Opts, StringRef File) {
  // A pass that prints, or a program that one starts, must not get at these.
  int In = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3),
      Out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  if (In < 0 || Out < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
      !freopen("/dev/null", "r", stdin))
    return errorCodeToError(errnoAsErrorCode());
  ModuleServer Instance(Tools, Opts, Channel(In, Out));
  if (!File.empty())
    if (Error E = Instance.open(File))
      return E;
  Instance.serve();
  return Error::success();
}
