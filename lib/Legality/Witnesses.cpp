#include "rbc/Legality/Witnesses.h"
#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Options/HostArguments.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <queue>

using namespace llvm;
using namespace rbc;

/// Rounds that try one chain for each symbol. Each round runs module passes.
static constexpr unsigned CheapRounds = 2;

/// Whether a link that takes the object must keep \p Global. It can discard
/// whatever has a section of its own.
static bool isKeptByLink(const GlobalValue &Global) {
  static const bool SplitsSections =
      is_contained(hostArguments(), "-ffunction-sections") ||
      is_contained(hostArguments(), "-fdata-sections");
  return !Global.isDeclaration() && !Global.isDiscardableIfUnused() &&
         !Global.hasSection() &&
         (!SplitsSections || Global.getName() == "main" ||
          Global.getName() == "llvm.global_ctors");
}

/// An intrinsic may be an instruction in one function and a call in another.
static bool dependsOnProcessor(const GlobalValue &Symbol) {
  return Symbol.getName().starts_with("llvm.") &&
         !all_equal(map_range(Symbol.users(), [](const User *Call) {
           return cast<Instruction>(Call)->getFunction()->getFnAttribute(
               "target-features");
         }));
}

/// The definitions and constants that lead to some symbols. A chain costs as
/// many instructions as it would have simplified.
class WitnessSearch::Graph {
public:
  explicit Graph(const WitnessSearch &Search);

  /// The symbols that still lack a witness. No one chain can settle those that
  /// are without.
  SmallVector<GlobalValue *> WithChain, WithoutChain;
  /// Those that have one. An intrinsic's may hold only for this copy of the
  /// code.
  SmallVector<GlobalValue *> Settled;

  /// For each function on them, the references that it should keep.
  using Chains = MapVector<Function *, SmallVector<Value *, 2>>;
  Chains findCheapestChains();

private:
  static constexpr uint64_t Unreached = UINT64_MAX;
  struct Node {
    SmallVector<Value *, 2> Users, Used;
    uint64_t Cost = 0;
    /// The cost of the cheapest chain to it, and its user on that chain.
    uint64_t Distance = Unreached;
    Value *Via = nullptr;
  };

  void addUsers(Value *Used, Value &StandsFor);
  void findDistances();

  MapVector<Value *, Node> Nodes;
};

WitnessSearch::Graph::Graph(const WitnessSearch &Search) {
  SmallVector<GlobalValue *> Symbols = findSymbolsToWitness(Search.M);
  erase_if(Symbols, [&](Value *Symbol) {
    return Search.Witnessed.contains(Symbol->getName());
  });
  for (GlobalValue *Symbol : Symbols)
    Nodes.try_emplace(Symbol);
  for (size_t Next = 0; Next < Nodes.size(); ++Next) {
    auto &[V, At] = Nodes.begin()[Next];
    auto *F = dyn_cast<Function>(V);
    Progress Done = Search.Functions.lookup(V);
    // What another rule has simplified lacks only the writers of its flags.
    if (F && !F->isDeclarationForLinker() && !F->hasOptNone() &&
        !Done.IsWitness)
      At.Cost = Done.IsSimplified ? 1 : F->getInstructionCount();
    Value *StandsFor = Search.Originals.contains(F)
                           ? static_cast<Value *>(Search.Originals.lookup(F))
                           : V;
    auto *Global = dyn_cast_or_null<GlobalValue>(StandsFor);
    if (Global && isKeptByLink(*Global))
      At.Distance = At.Cost;
    else if (StandsFor)
      addUsers(V, *StandsFor);
  }
  findDistances();
  for (GlobalValue *Symbol : Symbols)
    if (Nodes[Symbol].Distance == Unreached || dependsOnProcessor(*Symbol))
      WithoutChain.push_back(Symbol);
    else if (Nodes[Symbol].Distance)
      WithChain.push_back(Symbol);
    else if (!Symbol->getName().starts_with("llvm."))
      Settled.push_back(Symbol);
}

void WitnessSearch::Graph::addUsers(Value *Used, Value &StandsFor) {
  SmallSetVector<Value *, 8> Users;
  for (User *U : StandsFor.users()) {
    auto *I = dyn_cast<Instruction>(U);
    Value *Holder = I ? I->getFunction() : U;
    auto *Global = dyn_cast<GlobalValue>(Holder);
    if (!(Global && Global->isDeclarationForLinker()) && Users.insert(Holder))
      Nodes[Holder].Used.push_back(Used);
  }
  Nodes[Used].Users = Users.takeVector();
}

/// Dijkstra's algorithm, from all that the link keeps at once.
void WitnessSearch::Graph::findDistances() {
  using Entry = std::pair<uint64_t, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> Queue;
  for (auto [Index, At] : enumerate(make_second_range(Nodes)))
    if (At.Distance != Unreached)
      Queue.emplace(At.Distance, Index);
  while (!Queue.empty()) {
    auto &[From, At] = Nodes.begin()[Queue.top().second];
    Queue.pop();
    // The cost lies in the nodes, so the first way to one is the cheapest.
    for (Value *Used : At.Used)
      if (auto *To = Nodes.find(Used); To->second.Distance == Unreached) {
        To->second.Via = From;
        To->second.Distance = At.Distance + To->second.Cost;
        Queue.emplace(To->second.Distance, To - Nodes.begin());
      }
  }
}

WitnessSearch::Graph::Chains WitnessSearch::Graph::findCheapestChains() {
  // The dearest come first, since their chains may serve others for nothing.
  stable_sort(WithChain, [&](Value *A, Value *B) {
    return Nodes[A].Distance > Nodes[B].Distance;
  });
  Chains Result;
  DenseSet<Value *> Chosen;
  auto AddedCost = [&](Value *Last) {
    if (Nodes[Last].Distance == Unreached)
      return Unreached;
    uint64_t Cost = 0;
    for (Value *V = Last; V && !Chosen.contains(V); V = Nodes[V].Via)
      Cost += Nodes[V].Cost;
    return Cost;
  };
  for (Value *Used : WithChain) {
    auto Costs = map_to_vector(Nodes[Used].Users, AddedCost);
    Value *User = Nodes[Used].Users[min_element(Costs) - Costs.begin()];
    for (; User; Used = std::exchange(User, Nodes[User].Via)) {
      if (Nodes[User].Cost)
        Result[cast<Function>(User)].push_back(Used);
      if (!Chosen.insert(User).second)
        break;
    }
  }
  return Result;
}

SmallVector<GlobalValue *> rbc::findSymbolsToWitness(Module &M) {
  SmallVector<GlobalValue *> Symbols = findPossiblyUndefinedSymbols(M);
  for (Function &F : M)
    if (F.isIntrinsic() && !F.use_empty() &&
        mayLowerToLibm(*cast<Instruction>(F.user_back())))
      Symbols.push_back(&F);
  return Symbols;
}

/// A reference that is passed to a callee goes if the callee turns out not to
/// need it. \p Within may limit the search to one caller.
static void simplifyReceivers(Value &Reference, RequirementMap &Result,
                              const Function *Within = nullptr) {
  SmallSetVector<Value *, 8> Work;
  Work.insert(&Reference);
  for (size_t Next = 0; Next < Work.size(); ++Next)
    for (Use &U : Work[Next]->uses()) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      if (!I || (Next == 0 && Within && I->getFunction() != Within))
        continue;
      auto *Call = dyn_cast<CallBase>(I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (isa<LoadInst, CastInst>(I) && !isa<Argument>(U)) {
        Work.insert(I);
      } else if (Callee && Callee->hasExactDefinition() &&
                 U.getOperandNo() < Callee->arg_size()) {
        Result[Callee].require(Simplification::Host);
        if (Argument *Parameter = Callee->getArg(U.getOperandNo());
            all_of(Parameter->users(), IsaPred<CallBase>))
          Work.insert(Parameter);
      }
    }
}

RequirementMap rbc::findAllChains(ArrayRef<GlobalValue *> Symbols) {
  RequirementMap Users, Result;
  for (GlobalValue *Symbol : Symbols)
    simplifyUsers(*Symbol, Users);
  for (Function *F : make_first_range(Users))
    simplifyWithFlagWriters(*F, Result);
  for (GlobalValue *Symbol : Symbols)
    simplifyReceivers(*Symbol, Result);
  return Result;
}

void rbc::addInlinableCallees(RequirementMap &Result) {
  for (size_t Next = 0; Next < Result.size(); ++Next)
    forEachDefinedCallee(*Result.begin()[Next].first, [&](Function &Callee) {
      if (!isNeverInlined(Callee))
        Result[&Callee].require(Simplification::Host);
    });
}

bool rbc::isUsedIn(const Module &Other, const GlobalValue &Symbol) {
  GlobalValue *Same = Other.getNamedValue(Symbol.getName());
  return Same && !Same->hasZeroLiveUses();
}

void WitnessSearch::addCheapestChains(Graph &References,
                                      RequirementMap &Result) {
  for (auto &[F, Used] : References.findCheapestChains()) {
    Function *Witness = F;
    if (!Functions[F].IsSimplified &&
        hasMoreInstructionsThan(*F, tuning::MaxUnslicedSize) &&
        !std::exchange(Functions[F].IsSliced, true))
      if (Function *Slice = sliceUpTo(*F, Used))
        Originals[Witness = Slice] = F;
    simplifyWithFlagWriters(*Witness, Result);
    for (Value *Reference : Used)
      simplifyReceivers(*Reference, Result, Witness);
    Functions[Witness].IsWitness = true;
  }
}

void WitnessSearch::addRound(RequirementMap &Result) {
  for (auto &[F, Needs] : Result)
    if (Needs.MinSimplification == Simplification::Host)
      Functions[F].IsSimplified = true;
  Graph References(*this);
  if (++Rounds <= CheapRounds)
    addCheapestChains(References, Result);
  else
    References.WithoutChain.append(References.WithChain);
  for (auto &[F, Needs] : findAllChains(References.WithoutChain))
    if (!std::exchange(Functions[F].IsWitness, true))
      Result[F].require(Simplification::Host);
  if (Result.empty())
    for (GlobalValue *Symbol : References.Settled)
      Witnessed.insert(Symbol->getName());
}

WitnessSearch::~WitnessSearch() {
  for (Function *Slice : make_first_range(Originals))
    Slice->setLinkage(GlobalValue::InternalLinkage);
}
