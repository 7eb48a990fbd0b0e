// Asks ScevLite and LLVM's analyses the same questions about a module, and
// prints counts and times as JSON. `bench/run scev-lite` drives it.

#include "rbc/ScevLite/Dependences.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DependenceAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include <chrono>

using namespace llvm;
using namespace rbc;

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<module>"));
static cl::opt<bool> ComparePairs("pairs", cl::desc("Compare dependences"));
static cl::opt<bool> Explain("explain",
                             cl::desc("List what only one side knows"));

static constexpr unsigned Repetitions = 3;
/// How many of the accesses that follow it in its nest each is paired with.
static constexpr unsigned MaxSinks = 64;

namespace {

class Comparer {
public:
  Comparer(Function &F, FunctionAnalysisManager &FAM, StringMap<double> &Totals)
      : F(F), FAM(FAM), Totals(Totals), LI(FAM.getResult<LoopAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        AC(FAM.getResult<AssumptionAnalysis>(F)),
        TLI(FAM.getResult<TargetLibraryAnalysis>(F)),
        Loops(LI.getLoopsInPreorder()) {
    for (Loop *L : Loops)
      for (PHINode &Phi : L->getHeader()->phis())
        if (Phi.getType()->isIntOrPtrTy())
          Phis.push_back(&Phi);
  }

  void compareLoops() {
    if (Loops.empty())
      return;
    time("llvm seconds", [&] {
      ScalarEvolution SE(F, TLI, AC, DT, LI);
      for (Loop *L : Loops)
        SE.getBackedgeTakenCount(L);
      for (PHINode *Phi : Phis)
        SE.getSCEV(Phi);
    });
    time("rbc seconds", [&] {
      ScevLite SL(F, LI, DT);
      for (Loop *L : Loops)
        SL.getBackedgeCount(*L);
      for (PHINode *Phi : Phis)
        if (SL.isAnalyzable(Phi->getType()))
          SL.get(Phi);
    });

    ScalarEvolution SE(F, TLI, AC, DT, LI);
    ScevLite SL(F, LI, DT);
    for (Loop *L : Loops) {
      const SCEV *Theirs = SE.getBackedgeTakenCount(L);
      BackedgeCount Ours = SL.getBackedgeCount(*L);
      tally("trip counts", !isa<SCEVCouldNotCompute>(Theirs), Ours.Exact,
            *L->getHeader());
      if (const auto *C = dyn_cast<SCEVConstant>(Theirs); C && Ours.ConstantMax)
        Totals["disagreements"] += C->getAPInt().ugt(*Ours.ConstantMax);
      compareConstants(Theirs, Ours.Exact);
    }
    for (PHINode *Phi : Phis)
      comparePhi(*Phi, SE, SL);
  }

  void comparePairs() {
    MapVector<const Loop *, SmallVector<Instruction *>> Nests;
    for (Instruction &I : instructions(F))
      if (Loop *L = LI.getLoopFor(I.getParent());
          L && isa<LoadInst, StoreInst>(I))
        Nests[L->getOutermostLoop()].push_back(&I);
    if (Nests.empty())
      return;
    AAResults &AA = FAM.getResult<AAManager>(F);
    DependenceInfo &Theirs = FAM.getResult<DependenceAnalysis>(F);
    ScevLite SL(F, LI, DT);
    Dependences Ours(F, SL, AA);
    for (ArrayRef<Instruction *> Accesses : make_second_range(Nests))
      for (auto [I, Source] : enumerate(Accesses))
        for (Instruction *Sink : Accesses.drop_front(I).take_front(MaxSinks))
          if (isa<StoreInst>(Source) || isa<StoreInst>(Sink))
            comparePair(*Source, *Sink, Theirs, Ours);
  }

private:
  void comparePair(Instruction &Source, Instruction &Sink,
                   DependenceInfo &Theirs, Dependences &Ours) {
    bool TheyProve = !Theirs.depends(&Source, &Sink);
    bool WeProve = Ours.depends(Source, Sink).isIndependent();
    tally("pairs", TheyProve, WeProve, Source);
    if (!TheyProve || WeProve)
      return;
    // DependenceAnalysis drops an extension that both subscripts have. So it
    // finds no dependence in `a[i++ & 15] = x`, which is no proof.
    ScalarEvolution &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    bool MayWrap = SCEVExprContains(
        SE.getSCEV(getLoadStorePointerOperand(&Source)), [](const SCEV *Part) {
          return isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(Part) &&
                 isa<SCEVAddRecExpr>(Part->operands()[0]);
        });
    StringRef Fault = MayWrap ? "LLVM overlooks that a subscript may wrap"
                      : Ours.isInIrreducibleCycle(Source)
                          ? "LLVM overlooks an irreducible cycle"
                          : "";
    Totals[Fault.empty() ? "missed pairs" : "unproved pairs"] += 1;
    errs() << (Fault.empty() ? "Only LLVM proves these independent" : Fault)
           << ", in " << F.getName() << ":\n";
    ModuleSlotTracker Slots(F.getParent());
    Slots.incorporateFunction(F);
    ScevLite SL(F, LI, DT);
    for (Instruction *I : {&Source, &Sink}) {
      Value *Pointer = getLoadStorePointerOperand(I);
      errs() << "  " << I->getOpcodeName()
             << "\n    LLVM: " << *SE.getSCEV(Pointer) << "\n    rbc:  ";
      SL.get(Pointer)->print(errs(), Slots);
      errs() << '\n';
    }
  }

  void time(StringRef Name, function_ref<void()> Work) {
    using Clock = std::chrono::steady_clock;
    auto Best = Clock::duration::max();
    for (unsigned I = 0; I != Repetitions; ++I) {
      Clock::time_point Start = Clock::now();
      Work();
      Best = std::min(Best, Clock::now() - Start);
    }
    Totals[Name] += std::chrono::duration<double>(Best).count();
  }

  void tally(const Twine &Name, bool Theirs, bool Ours, const Value &Subject) {
    Totals[("all " + Name).str()] += 1;
    Totals[("llvm " + Name).str()] += Theirs;
    Totals[("rbc " + Name).str()] += Ours;
    if (Explain && Theirs != Ours)
      errs() << Name << ": only " << (Ours ? "rbc" : "llvm") << " in "
             << F.getName() << ": " << Subject.getNameOrAsOperand() << '\n';
  }

  void compareConstants(const SCEV *Theirs, const Expr *Ours) {
    const auto *C = dyn_cast<SCEVConstant>(Theirs);
    if (!C || !Ours || !Ours->isConstant())
      return;
    Totals["constants"] += 1;
    Totals["disagreements"] +=
        !APInt::isSameValue(C->getAPInt(), Ours->constant());
  }

  void comparePhi(PHINode &Phi, ScalarEvolution &SE, ScevLite &SL) {
    const Loop &L = *LI.getLoopFor(Phi.getParent());
    const SCEV *Theirs = SE.getSCEV(&Phi);
    const Expr *Ours = SL.isAnalyzable(Phi.getType()) ? SL.get(&Phi) : nullptr;
    bool IsExact = Ours && (Ours->Scope != &L || Ours->isExact());
    tally("recurrences",
          SE.getLoopDisposition(Theirs, &L) != ScalarEvolution::LoopVariant,
          IsExact, Phi);
    Totals["rbc bounded"] += Ours && !IsExact && SL.getStepBounds(Phi);

    const auto *Chain = dyn_cast<SCEVAddRecExpr>(Theirs);
    if (Chain && Chain->isAffine() && IsExact && Ours->isAffine()) {
      compareConstants(Chain->getStart(), Ours->start());
      compareConstants(Chain->getOperand(1), Ours->step());
    }
  }

  Function &F;
  FunctionAnalysisManager &FAM;
  StringMap<double> &Totals;
  LoopInfo &LI;
  DominatorTree &DT;
  AssumptionCache &AC;
  TargetLibraryInfo &TLI;
  SmallVector<Loop *, 4> Loops;
  SmallVector<PHINode *> Phis;
};

} // namespace

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  LLVMContext Context;
  SMDiagnostic Error;
  std::unique_ptr<Module> M = parseIRFile(Input, Error, Context);
  if (!M) {
    Error.print(Argv[0], errs());
    return 1;
  }

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB;
  PB.registerModuleAnalyses(MAM);
  PB.registerFunctionAnalyses(FAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  StringMap<double> Totals;
  for (Function &F : *M) {
    if (F.isDeclaration())
      continue;
    Comparer Compare(F, FAM, Totals);
    if (ComparePairs)
      Compare.comparePairs();
    else
      Compare.compareLoops();
  }
  json::Object Figures;
  for (const auto &[Name, Total] : Totals)
    Figures[Name] = Total;
  outs() << json::Value(std::move(Figures)) << '\n';
}
