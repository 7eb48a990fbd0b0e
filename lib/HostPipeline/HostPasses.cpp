#include "rbc/HostPipeline/HostPasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace rbc;

/// HostPassesTest fails if one of LLVM's default pipelines has another pass.
static constexpr std::pair<HostPassRole, StringLiteral> Table[] = {
    {HostPassRole::Kept,
     "AllocTokenPass AlwaysInlinerPass Annotation2MetadataPass "
     "AnnotationRemarksPass AssignmentTrackingPass "
     "CGProfilePass CanonicalizeAliasesPass ConstantMergePass CoroCleanupPass "
     "CoroEarlyPass EntryExitInstrumenterPass ForceFunctionAttrsPass "
     "InferFunctionAttrsPass MemProfRemoveInfo NameAnonGlobalPass "
     "RelLookupTableConverterPass"},
    {HostPassRole::Replaced,
     "CallSiteSplittingPass "
     "CalledValuePropagationPass DeadArgumentEliminationPass DivRemPairsPass "
     "EarlyCSEPass EliminateAvailableExternallyPass GlobalDCEPass "
     "GlobalOptPass IPSCCPPass InstCombinePass InstSimplifyPass LoopSinkPass "
     "LowerExpectIntrinsicPass ModuleInlinerWrapperPass OpenMPOptPass "
     "PromotePass RecomputeGlobalsAAPass ReversePostOrderFunctionAttrsPass "
     "SROAPass SimplifyCFGPass TailCallElimPass"},
    {HostPassRole::Adopted,
     "AlignmentFromAssumptionsPass ControlHeightReductionPass "
     "DropUnnecessaryAssumesPass Float2IntPass InferAlignmentPass "
     "InjectTLIMappings LCSSAPass LICMPass LoopDeletionPass LoopDistributePass "
     "LoopLoadEliminationPass LoopRotatePass LoopSimplifyPass LoopUnrollPass "
     "LoopVectorizePass LowerConstantIntrinsicsPass SLPVectorizerPass "
     "VectorCombinePass WarnMissedTransformationsPass"},
};

std::optional<HostPassRole> rbc::roleOf(StringRef PassClass) {
  static const StringMap<HostPassRole> Roles = [] {
    StringMap<HostPassRole> Result;
    for (auto [Role, Names] : Table)
      for (StringRef Name : split(Names, ' '))
        Result[Name] = Role;
    return Result;
  }();
  auto Found = Roles.find(PassClass);
  return Found == Roles.end() ? std::nullopt : std::optional(Found->second);
}

StringSet<> rbc::passClassesIn(ModulePassManager &MPM) {
  StringSet<> Classes;
  MPM.printPipeline(nulls(), [&](StringRef Class) {
    Classes.insert(Class);
    return Class;
  });
  return Classes;
}
