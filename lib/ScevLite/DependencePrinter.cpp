// Usage: opt -load-pass-plugin=libRBC.so -passes='print<scev-lite-deps>'
//        opt -load-pass-plugin=libRBC.so -passes='print<scev-lite-deps-json>'

#include "rbc/ScevLite/Dependences.h"
#include "rbc/ScevLite/Printers.h"
#include "rbc/ScevLite/SourceNames.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/InterleavedRange.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace rbc;

/// Pairs grow with the square of this.
static constexpr unsigned MaxAccesses = 1000;
static constexpr unsigned FormatVersion = 1;

namespace {

struct AccessReport {
  Instruction *I;
  StringRef Array;

  StringRef effect() const { return I->mayWriteToMemory() ? "write" : "read"; }
};

struct PairReport {
  unsigned Source, Sink;
  StringRef Kind;
  /// Empty if the addresses could not be compared.
  SmallVector<DirectionVector, 1> Vectors;
};

struct LoopReport {
  const Loop *L;
  bool IsParallel;
  uint64_t VectorWidth;
  bool MayInterchange;
};

/// What both views show.
struct Report {
  Report(Function &F, FunctionAnalysisManager &FAM);

  std::vector<AccessReport> Accesses;
  std::vector<PairReport> Pairs;
  std::vector<LoopReport> Loops;
  /// Otherwise only the pairs within each loop nest that is small enough.
  bool HasAllPairs;
};

} // namespace

Report::Report(Function &F, FunctionAnalysisManager &FAM) {
  ScevLite &SL = FAM.getResult<ScevLiteAnalysis>(F);
  Dependences Deps(F, SL, FAM.getResult<AAManager>(F));
  for (Instruction &I : instructions(F))
    if (I.mayReadOrWriteMemory() &&
        SL.getDomTree().isReachableFromEntry(I.getParent())) {
      Value *Pointer = getLoadStorePointerOperand(&I);
      Accesses.push_back({&I, Pointer ? underlyingVariable(*Pointer) : ""});
    }

  HasAllPairs = Accesses.size() <= MaxAccesses;
  MapVector<const Loop *, SmallVector<unsigned>> Groups;
  for (auto [Index, Access] : enumerate(Accesses))
    if (HasAllPairs)
      Groups[nullptr].push_back(Index);
    else if (Loop *L = SL.getLoopInfo().getLoopFor(Access.I->getParent()))
      Groups[L->getOutermostLoop()].push_back(Index);
  for (ArrayRef<unsigned> Group : make_second_range(Groups)) {
    if (Group.size() > MaxAccesses)
      continue;
    for (auto [Position, Source] : enumerate(Group))
      for (unsigned Sink : Group.drop_front(Position)) {
        Instruction &From = *Accesses[Source].I, &To = *Accesses[Sink].I;
        Dependence Dep = Deps.depends(From, To);
        Pairs.push_back({Source, Sink, Dep.kind(From, To), {}});
        if (!Dep.Confused)
          Pairs.back().Vectors = std::move(Dep.Vectors);
      }
  }

  for (const Loop *L : SL.getLoopInfo().getLoopsInPreorder()) {
    const Loop *Outer = L->getParentLoop();
    Loops.push_back({L, Deps.isParallel(*L), Deps.getMaxVectorWidth(*L),
                     Outer && Deps.canInterchange(*Outer, *L)});
  }
}

static std::string headerName(const Loop &L, ModuleSlotTracker &Slots) {
  std::string Name;
  raw_string_ostream OS(Name);
  L.getHeader()->printAsOperand(OS, /*PrintType=*/false, Slots);
  return Name;
}

static void printLocation(raw_ostream &OS, const DebugLoc &Location) {
  if (Location)
    OS << " at " << fileAndLine(Location);
}

static void printPair(raw_ostream &OS, const PairReport &Pair,
                      const AccessReport &Source, const AccessReport &Sink) {
  OS << "  " << Pair.Kind;
  ListSeparator Or(" or");
  for (const DirectionVector &Vector : Pair.Vectors) {
    auto Distance = [](const Direction &D) {
      return D.Distance ? itostr(*D.Distance) : "?";
    };
    OS << Or << " direction ["
       << interleaved(map_range(Vector, std::mem_fn(&Direction::sign)), " ")
       << "] distance [" << interleaved(map_range(Vector, Distance), " ")
       << ']';
  }
  OS << "\n  ";
  ListSeparator Arrow(" --> ");
  for (const AccessReport *Access : {&Source, &Sink}) {
    OS << Arrow << Access->effect() << (Access->Array.empty() ? "" : " ");
    printEscapedString(Access->Array, OS);
    printLocation(OS, Access->I->getDebugLoc());
  }
  OS << '\n';
}

PreservedAnalyses DependencePrinterPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  Report R(F, FAM);
  ModuleSlotTracker &Slots = Numbering.before(F);
  InstructionTexts Texts(F, Slots);
  buffer_ostream OS(errs());
  OS << "function " << F.getName() << '\n';
  if (!R.HasAllPairs)
    OS << "More than " << MaxAccesses
       << " accesses: only the pairs within smaller loop nests are listed.\n";
  for (const PairReport &Pair : R.Pairs) {
    const AccessReport &Source = R.Accesses[Pair.Source],
                       &Sink = R.Accesses[Pair.Sink];
    OS << "Src:" << Texts[*Source.I] << " --> Dst:" << Texts[*Sink.I] << '\n';
    printPair(OS, Pair, Source, Sink);
  }
  for (const auto &[L, IsParallel, Width, MayInterchange] : R.Loops) {
    OS << "Loop " << headerName(*L, Slots)
       << (IsParallel ? ": parallel" : ": sequential") << ", vector width "
       << (Width == Dependences::AnyWidth ? "any" : utostr(Width));
    if (const Loop *Outer = L->getParentLoop())
      OS << (MayInterchange ? ", may" : ", may not") << " be interchanged with "
         << headerName(*Outer, Slots);
    if (DebugLoc Start = L->getStartLoc())
      OS << " (" << fileAndLine(Start) << ')';
    OS << '\n';
  }
  return PreservedAnalyses::all();
}

/// Null if \p Text is empty.
static json::Value textOrNull(StringRef Text) {
  if (Text.empty())
    return nullptr;
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static json::Array vectorsAsJSON(ArrayRef<DirectionVector> Vectors) {
  json::Array Result;
  for (const DirectionVector &Vector : Vectors)
    Result.push_back(json::Object{
        {"direction",
         json::Array(map_range(Vector, std::mem_fn(&Direction::sign)))},
        {"distance",
         json::Array(map_range(Vector, std::mem_fn(&Direction::Distance)))}});
  return Result;
}

PreservedAnalyses DependenceJSONPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  Report R(F, FAM);
  ModuleSlotTracker &Slots = Numbering.before(F);
  InstructionTexts Texts(F, Slots);
  auto NameOf = [&](const Loop *L) {
    return textOrNull(L ? headerName(*L, Slots) : "");
  };
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);

  json::OStream J(outs());
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attribute("function", textOrNull(F.getName()));
    J.attribute("has_all_pairs", R.HasAllPairs);
    J.attributeArray("accesses", [&] {
      for (const AccessReport &Access : R.Accesses)
        J.value(json::Object{
            {"effect", Access.effect()},
            {"array", textOrNull(Access.Array)},
            {"location", textOrNull(fileAndLine(Access.I->getDebugLoc()))},
            {"loop", NameOf(LI.getLoopFor(Access.I->getParent()))},
            {"text", textOrNull(Texts[*Access.I].ltrim())}});
    });
    J.attributeArray("dependences", [&] {
      for (const PairReport &Pair : R.Pairs)
        if (Pair.Kind != "none")
          J.value(json::Object{{"source", Pair.Source},
                               {"sink", Pair.Sink},
                               {"kind", Pair.Kind},
                               {"vectors", vectorsAsJSON(Pair.Vectors)}});
    });
    J.attributeArray("loops", [&] {
      for (const auto &[L, IsParallel, Width, MayInterchange] : R.Loops)
        J.value(json::Object{
            {"header", NameOf(L)},
            {"parent", NameOf(L->getParentLoop())},
            {"location", textOrNull(fileAndLine(L->getStartLoc()))},
            {"is_parallel", IsParallel},
            {"max_vector_width",
             Width == Dependences::AnyWidth ? nullptr : json::Value(Width)},
            {"may_interchange", MayInterchange}});
    });
  });
  outs() << '\n';
  return PreservedAnalyses::all();
}
