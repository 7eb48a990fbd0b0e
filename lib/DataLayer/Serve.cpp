// The methods of a server that has the module to itself.
//
// A run that fails leaves the module as it was. A copy before each run would
// cost more than most runs do, so the server keeps an older copy and the
// pipelines since, and runs those again.

#include "rbc/DataLayer/Serve.h"
#include "Pipeline.h"
#include "Server.h"
#include "Walkers.h"
#include "Workpiece.h"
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

  std::shared_ptr<const Image> Code;
  std::shared_ptr<TargetMachine> Target;
  std::function<ProgramPlan()> Plan;
  std::vector<std::string> History;
  bool IsEdited;
};

class Workspace : public Server {
public:
  Workspace(Toolchain &Tools, const Options &Opts, Channel Line);

  ~Workspace() override { S.forget(); }

  Error open(StringRef File);
  using Server::serve;

private:
  void handle(const Request &R) override;
  bool tolerate(Error Nonsense) override {
    Peer->reply(std::move(Nonsense));
    return true;
  }
  void attach(const Options &Opts,
              std::function<ProgramPlan()> SoFar) override {
    Attached = {Opts, std::move(SoFar)};
  }

  Error check(Params &Given, bool MayBePaused) const;
  Expected<Node> open(Params &Given);
  Error run(Params &Given);
  Expected<Node> expand(Params &Given);
  Expected<Node> snapshot(Params &Given);
  Expected<Node> restore(Params &Given, bool Drops);
  Expected<Node> write(Params &Given);

  void adopt(std::unique_ptr<Workpiece> Loaded);
  Snapshot capture() const;
  Error revert(const Snapshot &To);
  Expected<std::unique_ptr<Pipeline>> parse(StringRef Passes);
  Error execute(std::unique_ptr<Pipeline> Passes, const Advisors &Steerers);
  Error undoRun();
  Error writeCopy(StringRef Path);
  Expected<uint64_t> codeSize();

  Toolchain &Tools;
  Sandbox Box;
  /// This object, for those who want to share it.
  Advisors Self{std::shared_ptr<Advisor>(this, [](Advisor *) {})};
  /// Set by parsing a pipeline that has the rbc pass.
  std::optional<std::pair<Options, std::function<ProgramPlan()>>> Attached;

  std::unique_ptr<Workpiece> Piece;
  std::shared_ptr<TargetMachine> Target;
  /// For that target.
  std::unique_ptr<Pipeline> Spare;
  /// The module is this, after the rest of its history.
  std::optional<Snapshot> Checkpoint;
  std::map<int64_t, Snapshot> Snapshots;
  int64_t LastSnapshot = 0;
  size_t SnapshotBytes = 0;
};

} // namespace

Workspace::Workspace(Toolchain &Tools, const Options &Opts, Channel Line)
    : Tools(Tools) {
  Peer.emplace(std::move(Line));
  S.Opts = Opts;
  S.CodeSize = [this] { return codeSize(); };
}

void Workspace::adopt(std::unique_ptr<Workpiece> Loaded) {
  S.forget();
  Piece = std::move(Loaded);
  S.M = Piece ? Piece->M.get() : nullptr;
  S.Passes = {};
  Checkpoint.reset();
}

Error Workspace::open(StringRef File) {
  if (!sys::fs::is_regular_file(File) && (File == "-" || sys::fs::exists(File)))
    return createFileError(File, createStringError("not a regular file"));
  auto Loaded = Workpiece::load(
      Box, [&](LLVMContext &Context) { return Tools.read(File, Context); });
  if (!Loaded)
    return Box.wasCutShort() ? createFileError(File, Loaded.takeError())
                             : Loaded.takeError();
  Spare.reset();
  if (Error E = Tools.target(*(*Loaded)->M).moveInto(Target))
    return E;
  adopt(std::move(*Loaded));
  S.PlanSoFar = nullptr;
  S.History.clear();
  S.IsEdited = any_of(*S.M, hasFactors);
  return Error::success();
}

Snapshot Workspace::capture() const {
  // The recorder goes on, so the snapshot takes what it has now.
  std::function<ProgramPlan()> Plan;
  if (S.PlanSoFar)
    Plan = [Kept = S.PlanSoFar()] { return Kept; };
  return {std::make_shared<Image>(*S.M), Target, Plan, S.History, S.IsEdited};
}

Error Workspace::revert(const Snapshot &To) {
  auto Loaded = Workpiece::load(Box, *To.Code);
  if (!Loaded)
    return Loaded.takeError();
  adopt(std::move(*Loaded));
  if (Target != To.Target)
    Spare.reset();
  Target = To.Target;
  S.PlanSoFar = To.Plan;
  S.History = To.History;
  S.IsEdited = To.IsEdited;
  Checkpoint = To;
  return Error::success();
}

Expected<std::unique_ptr<Pipeline>> Workspace::parse(StringRef Passes) {
  Attached.reset();
  std::unique_ptr<Pipeline> Parsed = std::move(Spare);
  if (!Parsed)
    Parsed = std::make_unique<Pipeline>(*Target, Tools, Self);
  if (Error E = Box.run([&] { return Parsed->parse(Passes); }))
    return failure(Code::InvalidParams, toString(std::move(E)));
  return Parsed;
}

Error Workspace::execute(std::unique_ptr<Pipeline> Passes,
                         const Advisors &Steerers) {
  bool IsPlain = Steerers.empty() && !Attached;
  S.forget();
  Error E = workOn(Box, Piece, [&] { return Passes->run(*S.M, Steerers); });
  S.Pause = nullptr;
  if (!Piece)
    BuryPointer(std::move(Passes));
  else if (IsPlain && !E)
    Spare = std::move(Passes);
  return E;
}

Error Workspace::undoRun() {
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

Error Workspace::check(Params &Given, bool MayBePaused) const {
  if (Error E = Given.close())
    return E;
  if (!S.M)
    return failure(Code::NotNow, "no module is open");
  if (S.Pause && !MayBePaused)
    return failure(Code::NotNow, "the compiler is paused; resume it first");
  return Error::success();
}

Error Workspace::run(Params &Given) {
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
                        IsSteered && !HasRbc ? Self : Advisors())) {
    if (errorToBool(undoRun()))
      adopt(nullptr);
    return E;
  }
  // Running it again would not ask the client, or go by the same clock.
  if (IsSteered)
    Checkpoint.reset();
  return Error::success();
}

Expected<Node> Workspace::open(Params &Given) {
  std::string File;
  if (Error E = Given.required("file", File).close())
    return E;
  if (S.Pause)
    return check(Given, /*MayBePaused=*/false);
  if (Error E = open(File))
    return E;
  return true;
}

Expected<Node> Workspace::expand(Params &Given) {
  std::string Passes;
  if (Error E = check(Given.required("passes", Passes), /*MayBePaused=*/true))
    return E;
  auto Parsed = parse(Passes);
  if (!Parsed)
    return Parsed.takeError();
  return (*Parsed)->print();
}

Expected<Node> Workspace::snapshot(Params &Given) {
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

Expected<Node> Workspace::restore(Params &Given, bool Drops) {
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
Error Workspace::writeCopy(StringRef Path) {
  auto Copy = Workpiece::load(Box, Image(*S.M));
  if (!Copy)
    return Copy.takeError();
  return workOn(Box, *Copy, [&] { return Tools.write(*(*Copy)->M, Path); });
}

Expected<Node> Workspace::write(Params &Given) {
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

Expected<uint64_t> Workspace::codeSize() {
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

void Workspace::handle(const Request &R) {
  Params Given(R);
  if (R.Method == "run") {
    Error E = run(Given);
    if (E && Peer->owesReply())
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
  Workspace Space(Tools, Opts, Channel(In, Out));
  if (!File.empty())
    if (Error E = Space.open(File))
      return E;
  Space.serve();
  return Error::success();
}
