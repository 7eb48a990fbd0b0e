// A function's loops, with their recurrences and factors, and its regions.

#include "Proxies.h"
#include "rbc/ScevLite/Simplify.h"
#include "rbc/ScevLite/SourceNames.h"
#include "rbc/Steering/LoopFactors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;
using Offer = Node::Offer;

static Node expressionNode(FunctionView &View, const Expr *E) {
  if (!E)
    return nullptr;
  return printed([&](raw_ostream &OS) { E->print(OS, View.slots()); });
}

static Node recurrencesNode(CompilerState &S, FunctionView &View,
                            const Loop &L) {
  SmallVector<PHINode *, 4> Phis;
  for (PHINode &Phi : L.getHeader()->phis())
    if (View.evolutions().isAnalyzable(Phi.getType()))
      Phis.push_back(&Phi);
  return Node::vector(Phis.size(), [&S, &View, Phis](size_t Index) {
    return Node::record(
        "recurrence", [&S, &View, Phi = Phis[Index]](Offer Add) {
          const Expr *E = simplifyAt(View.evolutions().get(Phi),
                                     *Phi->getParent(), View.evolutions());
          Add("phi", [&] { return Node::link(S.pathOf(*Phi)); });
          Add("evolution", [&] { return expressionNode(View, E); });
          Add("is_affine", [&] { return E->isAffine(); });
        });
  });
}

static Node vectorNode(const DirectionVector &Vector) {
  return Node::record("direction_vector", [&Vector](Offer Add) {
    Add("direction", [&] {
      return Node::vector(Vector.size(), [&Vector](size_t Level) {
        return Vector[Level].sign();
      });
    });
    Add("distance", [&] {
      return Node::vector(Vector.size(), [&Vector](size_t Level) {
        return Vector[Level].Distance;
      });
    });
  });
}

static Node arrayNode(Instruction &Access) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  StringRef Name = Pointer ? underlyingVariable(*Pointer) : "";
  return Name.empty() ? Node(nullptr) : Name;
}

static Node dependenceNode(CompilerState &S, const DependentPair &Pair) {
  return Node::record("dependence", [&S, &Pair](Offer Add) {
    Add("source", [&] { return Node::link(S.pathOf(*Pair.Source)); });
    Add("sink", [&] { return Node::link(S.pathOf(*Pair.Sink)); });
    Add("source_array", [&] { return arrayNode(*Pair.Source); });
    Add("sink_array", [&] { return arrayNode(*Pair.Sink); });
    Add("kind", [&] { return Pair.Dep.kind(*Pair.Source, *Pair.Sink); });
    Add("vectors", [&] {
      return Node::vector(Pair.Dep.Confused ? 0 : Pair.Dep.Vectors.size(),
                          [&Pair](size_t Index) {
                            return vectorNode(Pair.Dep.Vectors[Index]);
                          });
    });
  });
}

static void addDependences(CompilerState &S, FunctionView &View, const Loop &L,
                           Offer Add) {
  Add("dependences", [&]() -> Node {
    std::optional<ArrayRef<DependentPair>> Pairs = View.dependentPairs(L);
    if (!Pairs)
      return nullptr;
    return Node::vector(Pairs->size(), [&S, Pairs](size_t Index) {
      return dependenceNode(S, (*Pairs)[Index]);
    });
  });
  Add("is_parallel", [&] { return View.dependences().isParallel(L); });
  Add("max_vector_width", [&] {
    uint64_t Width = View.dependences().getMaxVectorWidth(L);
    return Width == Dependences::AnyWidth ? Node(nullptr) : Width;
  });
}

static LoopFactors factorsIn(CompilerState &S, const Loop &L) {
  return factorsOf(L,
                   [&S]() -> const DriverLimits & { return S.driverLimits(); });
}

/// Only a write that a plan can record is allowed: before the compile has
/// begun, or when the compiler asks about this very loop.
static Node factorNode(CompilerState &S, Loop &L, size_t Index) {
  const DecisionPoint *P = S.Pause;
  if (P && (P->At == Point::Loop || P->At == Point::SourceLoop) &&
      P->Where == L.getHeader())
    return choiceNode(P->Choices[Index].Value, [P, Index](ChoiceValue Wanted) {
      return P->Choices[Index].set(std::move(Wanted));
    });
  return choiceNode(factorsIn(S, L)[Index].Value,
                    [&S, &L, Index](ChoiceValue Wanted) -> Error {
                      if (S.Pause && S.Pause->At != Point::Start)
                        return createStringError(
                            "a factor can be set at the start, or when "
                            "the compiler pauses at its loop");
                      LoopFactors Factors = factorsIn(S, L);
                      if (Error E = Factors[Index].set(std::move(Wanted)))
                        return E;
                      setFactors(L, Factors);
                      S.invalidateFactors(*L.getHeader()->getParent());
                      S.IsEdited = true;
                      return Error::success();
                    });
}

static Node loopNode(CompilerState &S, Loop &L) {
  auto Expand = [&S, &L](Offer Add) {
    BasicBlock &Header = *L.getHeader();
    FunctionView &View = S.view(*Header.getParent());
    Add("header", [&] { return Node::link(S.pathOf(Header)); });
    Add("location", [&] { return locationNode(L.getStartLoc()); });
    Add("depth", [&] { return L.getLoopDepth(); });
    Add("is_innermost", [&] { return L.isInnermost(); });
    Add("parent", [&]() -> Node {
      Loop *Parent = L.getParentLoop();
      return Parent ? Node::link(S.pathOf(*Parent)) : nullptr;
    });
    Add("blocks", [&] { return linksTo(S, L.blocks()); });
    Add("instruction_count", [&] {
      return sum_of(map_range(L.blocks(), [&](const BasicBlock *BB) {
        return View.body(*BB).size();
      }));
    });
    Add("frequency", [&] { return View.frequencies().block(Header); });
    Add("count", [&] { return S.profile().count(Header); });
    Add("trip_count",
        [&] { return View.evolutions().getConstantTripCount(L); });
    Add("backedge_count", [&] {
      return expressionNode(View, simplifiedCount(L, View.evolutions()).Exact);
    });
    Add("recurrences", [&] { return recurrencesNode(S, View, L); });
    addDependences(S, View, L, Add);
    for (size_t Index = 0; Index < std::size(FactorNames); ++Index)
      Add(FactorNames[Index], [&] { return factorNode(S, L, Index); });
  };
  return Node::record("loop", Expand).anchored(*L.getHeader());
}

Node data::loopsNode(CompilerState &S, Function &F) {
  ArrayRef<Loop *> Loops = S.view(F).loops();
  return Node::record(
      "map",
      [&S, Loops](Offer Add) {
        for (size_t Index = 0; Index < Loops.size(); ++Index)
          Add(loopName(Index), [&] { return loopNode(S, *Loops[Index]); });
      },
      [&S, Loops](StringRef Name) -> std::optional<Node> {
        size_t Number;
        if (to_integer(Name.drop_until(isDigit), Number, 10) &&
            Number - 1 < Loops.size() && Name == loopName(Number - 1))
          return loopNode(S, *Loops[Number - 1]);
        return std::nullopt;
      });
}

static Node regionNode(CompilerState &S, const Region &R) {
  auto Expand = [&S, &R](Offer Add) {
    Add("blocks", [&] { return linksTo(S, R.Blocks); });
    Add("size", [&] { return R.Size.Instructions; });
    Add("count", [&] { return R.SeedCount; });
    Add("weight", [&] { return R.Weight; });
  };
  return Node::record("region", Expand).anchored(*R.Blocks.front());
}

Node data::regionsNode(CompilerState &S, Function &F) {
  ArrayRef<Region> Regions = S.regions(F);
  return Node::vector(Regions.size(), [&S, Regions](size_t Index) {
    return regionNode(S, Regions[Index]);
  });
}
