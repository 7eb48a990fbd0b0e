// A decision that a pass is about to take, put so that others can overrule it.
//
// To expose one, a pass makes a Choice, asks, and reads the choice's value:
//
//   Choice Hoist("hoist", Pays);
//   if (Hook *H = Hook::of(F, FAM))
//     H->ask({Point::Hoist, &F, loopName(L, LI), Hoist});
//   if (Hoist.as<bool>()) ...
//
// Drivers can then pause there, and plans record and replay the answer.

#ifndef RBC_PLAN_QUESTION_H
#define RBC_PLAN_QUESTION_H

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

/// Where questions are asked.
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

using Answer = std::variant<bool, int64_t, std::string>;

std::optional<Answer> answerFromJSON(const llvm::json::Value &V);

struct Choice {
  /// Returns why a value other than the proposed one is illegal, or nothing.
  using Check = std::function<std::string(const Answer &)>;

  Choice(llvm::StringRef Name, Answer Proposed, Check WhyNot = nullptr)
      : Name(Name), Proposed(Proposed), Value(std::move(Proposed)),
        WhyNot(std::move(WhyNot)) {}

  /// Refuses an illegal value with the reason.
  llvm::Error set(Answer Wanted);
  bool isOverruled() const { return Value != Proposed; }
  template <typename T> const T &as() const { return std::get<T>(Value); }

  llvm::StringRef Name;
  Answer Proposed, Value;
  Check WhyNot;
  /// Whether a plan holds the answer among its decisions, and not elsewhere.
  bool IsDecision = true;
};

struct Question {
  Point At;
  /// Null if it concerns more than one function.
  llvm::Function *F = nullptr;
  /// The loop, callee or pass.
  std::string Subject = {};
  llvm::MutableArrayRef<Choice> Choices = {};
  /// The call, or the loop's header.
  llvm::Value *Where = nullptr;
  /// What the pass went by.
  llvm::ArrayRef<std::pair<llvm::StringRef, double>> Facts = {};
  /// How often the same was asked before. The hook fills it in.
  unsigned Occurrence = 0;
};

/// Carries questions to the advisors.
class Hook {
public:
  virtual ~Hook() = default;

  /// Null unless a driver or a plan's decisions steer this compile.
  static Hook *of(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  virtual void ask(Question Q) = 0;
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
