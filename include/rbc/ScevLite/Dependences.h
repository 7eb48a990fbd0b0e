// In which iterations may two instructions touch the same memory?

#ifndef RBC_SCEVLITE_DEPENDENCES_H
#define RBC_SCEVLITE_DEPENDENCES_H

#include "rbc/ScevLite/ScevLite.h"

namespace llvm {
class AAResults;
} // namespace llvm

namespace rbc {

/// How the source's iteration of one loop may relate to the sink's.
struct Direction {
  enum : uint8_t { Before = 1, Same = 2, After = 4, Any = 7 };
  uint8_t Possible = Any;
  /// The sink's iteration minus the source's, if that is always the same.
  std::optional<int64_t> Distance;

  /// `<`, `=`, `<=` and so on, or `*` for any.
  llvm::StringRef sign() const;
};

/// One direction for each loop around both instructions, outermost first.
using DirectionVector = llvm::SmallVector<Direction, 4>;

struct Dependence {
  /// Every pair of executions that overlap matches one of these. An execution
  /// is not paired with itself.
  llvm::SmallVector<DirectionVector, 1> Vectors;
  /// The addresses could not be compared, so any direction is possible.
  bool Confused = false;

  bool isIndependent() const { return Vectors.empty(); }
  /// A lower bound on the iterations of the first loop from the source to a
  /// later sink. Nothing if that loop carries no such dependence.
  std::optional<uint64_t> carriedDistance() const;
  /// `none`, `confused`, `flow`, `anti`, `output` or `input`.
  llvm::StringRef kind(const llvm::Instruction &Source,
                       const llvm::Instruction &Sink) const;
};

class Dependences {
public:
  static constexpr uint64_t AnyWidth = UINT64_MAX;

  Dependences(llvm::Function &F, ScevLite &SL, llvm::AAResults &AA);

  /// Compares any two instructions that access memory, two reads included.
  /// With a loop \p Scope around both, only within one run of that loop, which
  /// is then the first in each vector, and only between iterations of it
  /// that are at most \p MaxDistance apart.
  Dependence depends(llvm::Instruction &Source, llvm::Instruction &Sink,
                     const llvm::Loop *Scope = nullptr,
                     std::optional<unsigned> MaxDistance = std::nullopt);

  /// Whether \p Test holds for the dependence of each pair in \p L that has a
  /// write. The source comes first in the loop's body, or is the sink. A loop
  /// with too many pairs to compare fails.
  bool
  allPairs(const llvm::Loop &L,
           llvm::function_ref<bool(llvm::Instruction &Source,
                                   llvm::Instruction &Sink, const Dependence &)>
               Test);

  /// Whether an iteration may depend on another through memory.
  bool carriesDependence(const llvm::Loop &L);
  /// Whether none does, through memory or through a phi with no closed form.
  bool isParallel(const llvm::Loop &L);
  /// How many iterations memory allows to run in lockstep.
  uint64_t getMaxVectorWidth(const llvm::Loop &L);
  /// Whether memory allows \p Outer to trade places with \p Inner, inside it.
  bool canInterchange(const llvm::Loop &Outer, const llvm::Loop &Inner);
  /// Such a cycle repeats code with no iteration number to show it.
  bool isInIrreducibleCycle(const llvm::Instruction &I) const {
    return Irreducible.contains(I.getParent());
  }

private:
  bool neverAlias(llvm::Instruction &A, llvm::Instruction &B);

  ScevLite &SL;
  llvm::AAResults &AA;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 1> Irreducible;
  /// Such a declaration limits alias scopes to one iteration.
  bool DeclaresScopesInLoop = false;
};

} // namespace rbc

#endif
