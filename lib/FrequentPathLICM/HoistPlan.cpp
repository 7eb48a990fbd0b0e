// Costs are the target's, weighted by how often a block runs per iteration. For
// a chain of cost 12 that one iteration in 50 must recompute, in a loop of 1000
// iterations, hoisting saves 12 and spends 12 * (1/50 + 1/1000) = 0.25.

#include "HoistPlan.h"
#include "Reciprocal.h"
#include "Transforms.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace rbc;

// TargetTransformInfo prices a call and a scalar division much like an add.
static constexpr double CallCost = 20;
static constexpr double DivisionCost = 16;
static constexpr double MispredictionCost = 40;
static constexpr double ReloadCost = 1;
static constexpr double LoadAndStoreCost = 2;
/// Basic mode gains nothing on unoptimised code, so it may add only this share
/// of the path's cost.
static constexpr double MaxBasicOverhead = 0.02;
/// Of leaving the inner loop and setting it up again.
static constexpr double ReentryCost = 6;
/// Of the gate and its mask, per iteration of the slow copy.
static constexpr double GateCost = 4;
/// A repair in place adds little code, so this much of a copy's gain will do.
static constexpr double InPlaceDiscount = 0.25;
/// Registers that the path needs for its own short-lived values.
static constexpr unsigned Temporaries = 3;
/// The share of a loop's cost that vectorising it is taken to save.
static constexpr double VectorGain = 0.5;
static constexpr double MinVectorIterations = 32;

static bool isRealCall(const Instruction &I) {
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
}

/// Whether \p F has the attributes that clang gives at -O0. Even after mem2reg,
/// its code generator is then likely to copy each phi through the stack.
static bool isFromO0(const Function &F) {
  return F.hasFnAttribute(Attribute::NoInline) &&
         F.getFnAttribute("frame-pointer").getValueAsString() == "all";
}

namespace {

class Planner : PlannerInputs {
public:
  explicit Planner(const PlannerInputs &P) : PlannerInputs(P) {}

  HoistPlan repairInPlace();
  HoistPlan reentry();

private:
  double share(const Instruction &I) const {
    return Freq.block(*I.getParent()) / Path.iterations();
  }
  double cost(const Instruction &I) const;
  double pathCost() const;
  double saving(Instruction &I, const AlmostInvariant &S) const;
  double repairCost(Instruction &I, const AlmostInvariant &S) const;
  bool isFirstInChain(Instruction &I, const AlmostInvariant &S) const;
  void choose(function_ref<bool(Instruction &)> Allowed,
              function_ref<double(const AlmostInvariant &)> Repairs);
  void addCopiesOfPhis(SmallPtrSetImpl<Value *> &Chosen) const;
  double reloads() const;
  double slotLoads() const;
  double basicOverhead() const;
  double rareSelects() const;
  bool forksOnAlmostInvariant() const;
  bool isCountedTest(Value *Condition) const;
  bool becomesVectorizable() const;

  HoistPlan Plan;
};

} // namespace

double Planner::cost(const Instruction &I) const {
  if (isa<PHINode>(I))
    return 0;
  if (isRealCall(I))
    return CallCost;
  if (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)))
    return DivisionCost;
  InstructionCost Cost =
      TTI.getInstructionCost(&I, TargetTransformInfo::TCK_RecipThroughput);
  return Cost.isValid() ? Cost.getValue() : 1;
}

double Planner::pathCost() const {
  double Total = 0;
  for (BasicBlock *BB : Path.blocks())
    for (Instruction &I : *BB)
      Total += share(I) * cost(I);
  return Total;
}

double Planner::saving(Instruction &I, const AlmostInvariant &S) const {
  return cost(I) - (S.Kind == AlmostInvariant::Divisor
                        ? Reciprocal::remainingCost(I)
                        : 0);
}

double Planner::repairCost(Instruction &I, const AlmostInvariant &S) const {
  return cost(I) + (S.Kind == AlmostInvariant::Divisor
                        ? Reciprocal::remainingCost(I)
                        : 0);
}

bool Planner::isFirstInChain(Instruction &I, const AlmostInvariant &S) const {
  return S.Kind != AlmostInvariant::Divisor &&
         none_of(inputsOf(I, S), [&](Value *V) {
           const auto *Input = Values.find(dyn_cast<Instruction>(V));
           return Input != Values.end() && Input->second.Changes &&
                  !isa_and_nonnull<PHINode>(Input->second.Source);
         });
}

/// A carried value is almost invariant only if none of its copies takes its
/// rare value.
void Planner::addCopiesOfPhis(SmallPtrSetImpl<Value *> &Chosen) const {
  for (const auto &[I, S] : Values)
    if (S.Kind == AlmostInvariant::Copy && isa<PHINode>(S.Source) &&
        Chosen.contains(S.Source))
      Chosen.insert(I);
}

/// Picks the changing values that run more often than they would be repaired,
/// with their inputs.
void Planner::choose(function_ref<bool(Instruction &)> Allowed,
                     function_ref<double(const AlmostInvariant &)> Repairs) {
  SmallPtrSet<Value *, 16> Possible, Chosen;
  for (const auto &[I, S] : Values)
    if (Allowed(*I) &&
        (Options.Chains || S.Kind == AlmostInvariant::Copy ||
         isFirstInChain(*I, S)) &&
        all_of(inputsOf(*I, S), [&](Value *V) {
          return Possible.contains(V) || Path.loop().isLoopInvariant(V);
        }))
      Possible.insert(I);

  for (const auto &[I, S] : reverse(Values)) {
    // A comparison held in a register would have to be tested all the same.
    bool Pays = Possible.contains(I) && S.Changes &&
                S.Kind != AlmostInvariant::Copy && !isa<CmpInst>(I) &&
                share(*I) * saving(*I, S) > Repairs(S) * repairCost(*I, S);
    if (Pays || Chosen.contains(I)) {
      Chosen.insert(I);
      Chosen.insert_range(inputsOf(*I, S));
    }
  }
  addCopiesOfPhis(Chosen);

  Plan.Hoisted.clear();
  for (const auto &Value : Values)
    if (Chosen.contains(Value.first))
      Plan.Hoisted.insert(Value);
}

/// What it costs per iteration to load each hoisted result from the stack.
double Planner::slotLoads() const {
  double Loads = 0;
  for (const auto &[I, S] : Plan.Hoisted)
    if (any_of(I->users(), [&](User *U) {
          return !Plan.Hoisted.contains(cast<Instruction>(U));
        }))
      Loads += share(*I);
  return ReloadCost * Loads;
}

/// The work per iteration that basic mode adds to unoptimised code, in which it
/// only replaces loads with loads of new variables.
double Planner::basicOverhead() const {
  auto IsHoisted = [&](Instruction &I) { return Plan.Hoisted.contains(&I); };
  SmallPtrSet<Value *, 8> Seen;
  double Added = 0;
  for (const auto &[I, S] : Plan.Hoisted) {
    auto *Load = dyn_cast<LoadInst>(I);
    if (!Load || !Seen.insert(Load->getPointerOperand()).second)
      continue;
    Added += LoadAndStoreCost * Path.entries() / Path.iterations();
    for (Instruction *Writer : S.Writers)
      if (!isOnlyReadBy(*Writer, IsHoisted))
        Added += LoadAndStoreCost * share(*Writer);
  }
  return Added;
}

/// What the hoisted results cost per iteration when registers run out.
double Planner::reloads() const {
  // Basic mode trades a load for a load, which is what it is asked to show.
  if (IsUnoptimized)
    return Options.Chains ? slotLoads() : 0;
  SmallPtrSet<Value *, 16> Before, After;
  bool HasCall = false;
  for (BasicBlock *BB : Path.blocks())
    for (Instruction &I : *BB) {
      const auto *It = Plan.Hoisted.find(&I);
      bool Moves = It != Plan.Hoisted.end() &&
                   It->second.Kind != AlmostInvariant::Divisor;
      HasCall |= !Moves && isRealCall(I);
      if (isa<PHINode>(I)) {
        if (BB == Path.header()) {
          Before.insert(&I);
          After.insert(&I);
        }
        continue;
      }
      if (It != Plan.Hoisted.end() && !Moves)
        After.insert(&I); // Stands for the reciprocal.
      for (Value *V : I.operand_values()) {
        bool Outside = isa<Argument, Instruction>(V) && !isa<AllocaInst>(V) &&
                       Path.loop().isLoopInvariant(V);
        if (Outside)
          Before.insert(V);
        const auto *Input = Plan.Hoisted.find(dyn_cast<Instruction>(V));
        if (!Moves &&
            (Outside || (Input != Plan.Hoisted.end() &&
                         Input->second.Kind == AlmostInvariant::Computed)))
          After.insert(V);
      }
    }

  auto Spilled = [&](const SmallPtrSetImpl<Value *> &Live) {
    SmallDenseMap<unsigned, int> PerClass;
    for (Value *V : Live) {
      // Most targets keep floating-point scalars in vector registers.
      Type *Ty = V->getType();
      ++PerClass[TTI.getRegisterClassForType(
          Ty->isVectorTy() || Ty->isFloatingPointTy(), Ty)];
    }
    int Total = 0;
    for (auto [Class, Count] : PerClass) {
      int Registers = TTI.getNumberOfRegisters(Class);
      // About half of the registers survive a call.
      int Free = HasCall ? Registers / 2 : Registers - int(Temporaries);
      Total += std::max(Count - Free, 0);
    }
    return Total;
  };
  return ReloadCost * std::max(Spilled(After) - Spilled(Before), 0);
}

HoistPlan Planner::repairInPlace() {
  auto Repairs = [&](const AlmostInvariant &S) {
    SmallPtrSet<BasicBlock *, 4> Seen;
    double Count = Path.entries() / Path.iterations();
    for (Instruction *Writer : S.Writers)
      if (Seen.insert(Writer->getParent()).second)
        Count += share(*Writer);
    return Count;
  };
  auto Repairable = findRepairable(Path, Values);
  choose([&](Instruction &I) { return Repairable.contains(&I); }, Repairs);
  for (const auto &[I, S] : Plan.Hoisted) {
    Plan.Saved += share(*I) * saving(*I, S);
    Plan.Spent += Repairs(S) * repairCost(*I, S);
  }
  Plan.UsesSlots = IsUnoptimized ||
                   (!Options.Chains && isFromO0(*Path.header()->getParent()));
  if (!Plan.Hoisted.empty()) {
    Plan.Spent += reloads();
    Plan.Needed = InPlaceDiscount * Options.GainWorthACopy * pathCost();
  }
  // Past that limit, basic mode too must pay for its loads.
  if (Plan.UsesSlots && !Options.Chains &&
      basicOverhead() > MaxBasicOverhead * pathCost())
    Plan.Spent += slotLoads();
  return std::move(Plan);
}

/// How often per iteration a hoisted select takes its rare value.
double Planner::rareSelects() const {
  SmallPtrSet<Value *, 4> Conditions;
  double Count = 0;
  for (const auto &[I, S] : Plan.Hoisted)
    if (auto *Select = dyn_cast<SelectInst>(I);
        Select && S.Kind == AlmostInvariant::Copy &&
        Conditions.insert(Select->getCondition()).second) {
      double Chance = chanceOfTrue(*Select);
      Count += share(*I) * std::min(Chance, 1 - Chance);
    }
  return Count;
}

bool Planner::forksOnAlmostInvariant() const {
  return any_of(Path.blocks(), [&](BasicBlock *BB) {
    Value *Condition = BB->getTerminator()->getOperand(0);
    return Path.forksAt(BB) && (Path.loop().isLoopInvariant(Condition) ||
                                Values.contains(cast<Instruction>(Condition)));
  });
}

/// Does \p Condition compare a counter with an almost invariant value, so that
/// the number of iterations until it holds can be computed?
bool Planner::isCountedTest(Value *Condition) const {
  using namespace PatternMatch;
  auto IsAlmostInvariant = [&](Value *V) {
    return Path.loop().isLoopInvariant(V) ||
           Values.contains(cast<Instruction>(V));
  };
  // Follows constant steps, casts, masks and merges back to a header phi.
  auto FindCounter = [&](Value *V) -> PHINode * {
    for (unsigned Depth = 0; Depth < 8; ++Depth) {
      auto *Phi = dyn_cast<PHINode>(V);
      if (Phi && Phi->getParent() == Path.header())
        return Phi;
      if (Phi && Path.contains(Phi->getParent()))
        V = Phi->getIncomingValueForBlock(
            *find_if(Phi->blocks(), [&](BasicBlock *From) {
              return Path.contains(From, Phi->getParent());
            }));
      else if (isa<TruncInst, ZExtInst, SExtInst>(V) ||
               match(V, m_Add(m_Value(), m_ConstantInt())) ||
               match(V, m_And(m_Value(), m_LowBitMask())) ||
               match(V, m_PtrAdd(m_Value(), m_ConstantInt())))
        V = cast<Instruction>(V)->getOperand(0);
      else
        break;
    }
    return nullptr;
  };
  auto IsCounter = [&](Value *V) {
    PHINode *Phi = FindCounter(V);
    return Phi && all_of(Phi->blocks(), [&](BasicBlock *From) {
             return !Path.contains(From, Path.header()) ||
                    FindCounter(Phi->getIncomingValueForBlock(From)) == Phi;
           });
  };
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare)
    return false;
  Value *Left = Compare->getOperand(0), *Right = Compare->getOperand(1);
  return (IsAlmostInvariant(Right) && IsCounter(Left)) ||
         (IsAlmostInvariant(Left) && IsCounter(Right));
}

/// Will the inner loop be straight, call-free code with a computable trip
/// count?
bool Planner::becomesVectorizable() const {
  if (!Options.BeforeVectorizer || !Path.loop().isInnermost())
    return false;
  for (BasicBlock *BB : Path.blocks()) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Branch || Path.forksAt(BB) ||
        (Branch->isConditional() && !isCountedTest(Branch->getCondition())))
      return false;
    for (Instruction &I : *BB) {
      const auto *It = Plan.Hoisted.find(&I);
      if (It == Plan.Hoisted.end()) {
        if (isRealCall(I) || I.isVolatile() || I.isAtomic() || I.isIntDivRem())
          return false;
      } else if (It->second.Kind == AlmostInvariant::Divisor ||
                 (It->second.Kind == AlmostInvariant::Copy &&
                  isa<SelectInst>(I) && !isCountedTest(I.getOperand(0)))) {
        return false;
      }
    }
  }
  return true;
}

HoistPlan Planner::reentry() {
  double Starts = (Path.entries() + Path.sideExits()) / Path.iterations();
  auto Repairs = [&](const AlmostInvariant &) { return Starts; };
  // Behind an almost invariant branch, an instruction may never run. If it is a
  // prerequisite, the gate then never opens.
  bool HasModes = forksOnAlmostInvariant();
  auto MayGateOn = [&](Instruction &I) {
    return !HasModes || share(I) >= Options.LikelyProbability ||
           !Values.find(&I)->second.MayTrap;
  };
  choose(MayGateOn, Repairs);
  // The calls that set errno keep their order only if they move together.
  if (any_of(Path.blocks(), [&](BasicBlock *BB) {
        return any_of(*BB, [&](Instruction &I) {
          return onlySetsErrno(I) && !Plan.Hoisted.contains(&I);
        });
      }))
    choose([&](Instruction &I) { return MayGateOn(I) && !onlySetsErrno(I); },
           Repairs);

  double PathCost = pathCost();
  Plan.Needed = Options.GainWorthACopy * PathCost;

  double Mispredictions = rareSelects();
  Starts = std::min(Starts + Mispredictions, 1.0);
  double ChainCost = 0;
  for (const auto &[I, S] : Plan.Hoisted) {
    Plan.Saved += share(*I) * saving(*I, S);
    ChainCost += repairCost(*I, S);
  }
  if (Starts * MinVectorIterations <= 1 && Path.sideExits() + Mispredictions &&
      becomesVectorizable())
    Plan.Saved += VectorGain * (PathCost - Plan.Saved);
  if (Plan.Saved == 0)
    return std::move(Plan);

  // The slow copy saves nothing. A gate keeps control there until it opens,
  // unless a rare path or the loop's exit comes first.
  chooseEntry(Path, Plan);
  double FastShare = 1;
  if (!Plan.Prerequisites.empty()) {
    for (Instruction *Prerequisite : Plan.Prerequisites)
      Plan.ChanceOfEntry = std::min(Plan.ChanceOfEntry, share(*Prerequisite));
    Plan.ChanceOfEntry *= 1 - Starts;
    FastShare = Plan.ChanceOfEntry / (Plan.ChanceOfEntry + Starts);
  }
  Plan.Saved *= FastShare;
  Plan.Spent = FastShare * Starts * (ChainCost + ReentryCost) +
               (1 - FastShare) * GateCost + Mispredictions * MispredictionCost +
               reloads();
  return std::move(Plan);
}

HoistPlan rbc::planRepairInPlace(const PlannerInputs &P) {
  return Planner(P).repairInPlace();
}

HoistPlan rbc::planReentry(const PlannerInputs &P) {
  return Planner(P).reentry();
}
