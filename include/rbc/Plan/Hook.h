// The hook through which drivers and plans overrule the compiler's decisions.
//
// To expose a decision, a pass makes a Choice, passes it to the hook, and reads
// the choice's value:
//
//   Choice Hoist("hoist", IsProfitable);
//   if (Hook *H = Hook::of(F, FAM))
//     H->decide(M, {Point::Hoist, &F, loopName(L, LI), Hoist});
//   if (Hoist.as<bool>()) ...
//
// Drivers can then pause there, and plans record and replay the value.

#ifndef RBC_PLAN_HOOK_H
#define RBC_PLAN_HOOK_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <variant>

namespace llvm {
class Loop;
class LoopInfo;
class Value;
namespace json {
class Value;
} // namespace json
} // namespace llvm

namespace rbc {

struct Options;
struct ProgramPlan;

/// Where in a compile a decision is taken.
enum class Point {
  Start,      ///< Before rbc changes the module.
  SourceLoop, ///< Then, for each loop.
  Call,       ///< An inliner has judged a call.
  Region,     ///< A region is about to be compiled.
  Order,      ///< A level's own passes are about to run on a function.
  Pass,       ///< An optional pass is about to run.
  Hoist,      ///< Frequent-path LICM has found a way to change a loop.
  Loop,       ///< For each loop, before the vectoriser.
  Finish,     ///< After the last optimisation.
};
constexpr unsigned NumPoints = unsigned(Point::Finish) + 1;

llvm::StringRef pointName(Point At);
/// An error lists the names.
llvm::Expected<Point> parsePoint(llvm::StringRef Name);

using ChoiceValue = std::variant<bool, int64_t, std::string>;

std::optional<ChoiceValue> choiceValueFromJSON(const llvm::json::Value &V);

struct Choice {
  /// Returns why a value other than the proposed one is illegal, or nothing.
  using Check = std::function<std::string(const ChoiceValue &)>;

  Choice(llvm::StringRef Name, ChoiceValue Proposed, Check WhyNot = nullptr)
      : Name(Name), Proposed(Proposed), Value(std::move(Proposed)),
        WhyNot(std::move(WhyNot)) {}

  /// Refuses an illegal value with the reason.
  llvm::Error set(ChoiceValue Wanted);
  bool isOverruled() const { return Value != Proposed; }
  template <typename T> const T &as() const { return std::get<T>(Value); }

  llvm::StringRef Name;
  ChoiceValue Proposed, Value;
  Check WhyNot;
  /// Whether a plan holds the value among its decisions, and not elsewhere.
  bool IsDecision = true;
};

/// The choices that a pass is about to make.
struct DecisionPoint {
  Point At;
  /// Null if it concerns more than one function.
  llvm::Function *F = nullptr;
  /// The loop, callee or pass.
  std::string Subject = {};
  llvm::MutableArrayRef<Choice> Choices = {};
  /// The call, or the loop's header.
  llvm::Value *Where = nullptr;
  /// The numbers on which the pass based its proposal.
  llvm::ArrayRef<std::pair<llvm::StringRef, double>> Facts = {};
  /// The number of earlier decisions with this point, function and subject.
  /// Steering fills it in.
  unsigned Occurrence = 0;
};

/// Sees each decision of one module at a time, and may overrule it. A choice
/// refuses illegal values, so a hook cannot make the program wrong.
class Hook {
public:
  virtual ~Hook() = default;

  /// Null unless a driver or a plan's decisions steer this compile.
  static Hook *of(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// Gives a driver the options in force, and a way to read the plan so far.
  virtual void attach(const Options &, const std::function<ProgramPlan()> &) {}
  /// May set the choices of \p P.
  virtual void decide(llvm::Module &M, const DecisionPoint &P) = 0;
  /// Follows the last optimisation of the module.
  virtual void end(llvm::Module &) {}
};

/// Lets any pass find the hook. It is computed only if there is one.
struct HookAnalysis : llvm::AnalysisInfoMixin<HookAnalysis> {
  struct Result {
    Hook *Current = nullptr;
    bool invalidate(llvm::Module &, const llvm::PreservedAnalyses &,
                    llvm::ModuleAnalysisManager::Invalidator &) {
      return false;
    }
  };
  Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }

  static llvm::AnalysisKey Key;
};

/// In the order of their headers in \p F. They are named `loop1`, `loop2`...
llvm::SmallVector<llvm::Loop *> loopsInOrder(const llvm::Function &F,
                                             const llvm::LoopInfo &LI);
std::string loopName(size_t Index);
std::string loopName(const llvm::Loop &L, const llvm::LoopInfo &LI);

} // namespace rbc

#endif
