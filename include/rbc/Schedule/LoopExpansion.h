// Writes a modulo schedule out as code.

#ifndef RBC_SCHEDULE_LOOPEXPANSION_H
#define RBC_SCHEDULE_LOOPEXPANSION_H

#include "rbc/Schedule/ModuloScheduler.h"

namespace rbc::machine {

/// Where the code is in its routine. The prologue falls into the kernel, and
/// that into itself. Each exit of either leads to an epilogue of its own.
struct PipelinedLoop {
  unsigned Prologue;
  /// The iterations that start in one pass through the kernel.
  unsigned Copies;
  /// The Instr::Iteration of iteration 0, and the first that the loop does not
  /// use.
  unsigned FirstIteration, EndIteration;
};

class LoopExpansion {
public:
  LoopExpansion(const LoopBody &Body, const ModuloSchedule &Schedule,
                Speculation Model);

  /// About how many instructions there will be, without and with the epilogues.
  size_t sizeWithoutEpilogues() const {
    return Body.Code.size() * (Stages - 1 + Copies);
  }
  size_t size() const;

  /// Replaces the block \p Header, which is entered \p Entries times per call.
  PipelinedLoop write(Routine &R, unsigned Header, double Entries,
                      unsigned First);

private:
  /// One run of an instruction. They compare in the order of the source.
  struct Instance {
    int Iteration;
    unsigned Node;

    bool operator<(Instance Other) const {
      return std::tie(Iteration, Node) < std::tie(Other.Iteration, Other.Node);
    }
  };

  int timeOf(Instance X) const {
    return Schedule.Time[X.Node] + X.Iteration * Schedule.Interval;
  }
  bool issuesBefore(Instance A, Instance B) const;
  std::vector<Instance> issuedIn(int FirstCycle, int EndCycle) const;
  std::vector<Instance> epilogueInstances(Instance Exit) const;
  Reg registerFor(Reg Operand, int Iteration);
  Instr instantiate(Instance X);
  unsigned writeEpilogue(Instance Exit, double Frequency);
  void fill(Block &B, int FirstCycle, int EndCycle);

  const LoopBody &Body;
  const ModuloSchedule &Schedule;
  Speculation Model;
  int Copies = 1, Stages = 1;
  int KernelStart = 0;
  /// By node: whether it issues before an exit that it follows in the source.
  std::vector<bool> IsSpeculated;

  Routine *Out = nullptr;
  const llvm::BasicBlock *Origin = nullptr;
  unsigned FirstIteration = 0;
  llvm::DenseMap<std::pair<Reg, int>, Reg> Registers;
};

} // namespace rbc::machine

#endif
