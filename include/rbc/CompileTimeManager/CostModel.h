// Predicts compile time, in seconds on the machine that it was fitted on, and
// run time, in instructions.

#ifndef RBC_COMPILETIMEMANAGER_COSTMODEL_H
#define RBC_COMPILETIMEMANAGER_COSTMODEL_H

#include "rbc/Options/Levels.h"
#include "rbc/Plan/Plan.h"
#include "rbc/StaticProfile/Heat.h"

namespace rbc {

class CostModel {
public:
  /// \p IsPresimplified if the host has simplified \p M for a profile's sake.
  CostModel(const llvm::Module &M, bool IsPresimplified);

  /// Whether rbc-sim's back end will compile the module, and not the host's.
  bool targetsMachine() const { return ForMachine; }
  /// Whether level 3 gives \p Code its light loop passes. A described machine
  /// has no vectors.
  bool vectorisesAtJumpLevel(const WeightedCode &Code) const {
    return !ForMachine && Code.WeightOfKind[VectorisableCode] > 0;
  }
  /// The gain per second from which more compile time is worth its price.
  double autoPrice(bool HasCounts) const;
  /// The part of a stock job that is not start-up and front end, by the
  /// module's instructions before and after it is simplified. Where that is
  /// small, more optimisation is hardly felt.
  double optimiserShare(unsigned Before, unsigned After) const;

  // For a whole module, by its sizes at -O0 and at -O2.

  /// What the host's optimiser and back end would add to a build at -O0.
  double host(const CodeSize &AtO0, const CodeSize &AtO2) const;
  /// What the host has spent before rbc begins.
  double earlier(const CodeSize &AtO0) const;
  /// rbc's analyses and module passes.
  double overhead(const CodeSize &AtO0) const;

  // For one function or region.

  /// What each level from \p Least to \p Most would cost and buy. It is part of
  /// a function of \p Together instructions.
  LevelTable table(const WeightedCode &Code, Level Least, Level Most,
                   unsigned Together) const;
  /// Inlining into it and one round of passes, by its size after inlining.
  double simplification(Simplification S, const CodeSize &Size) const;
  /// The level's passes, once it is known what they have made of the code.
  double passes(Level L, const CodeSize &Before, const CodeSize &After) const;
  double backEnd(Level L, const CodeSize &Size) const;
  /// The level's passes and its back end, by the size that they are given.
  double level(Level L, const CodeSize &Size, unsigned Together = 0) const;

private:
  bool IsPresimplified;
  bool ForMachine = false, Predicates = false, Pipelines = false;
};

} // namespace rbc

#endif
