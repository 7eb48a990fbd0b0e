// Half of the passes at -O0 return at once in ordinary code. To start and stop
// them still costs a small function a fifth of its time in the back end.

#include "IdlePasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

struct SpecialPasses {
  StringLiteral Names;
  /// They are needed if a trait of the module starts with one of these.
  StringLiteral Triggers;
};

} // namespace

/// A pass that one of LLVM's own flags can switch on is not listed.
static constexpr SpecialPasses Specials[] = {
    {"tilepreconfig x86-fast-pre-tile-config x86-fast-tile-config "
     "x86-lower-amx-intrinsics x86-lower-amx-type x86-lower-tile-copy "
     "x86-tile-config",
     "+amx llvm.x86."},
    {"x86-compress-evex x86-suppress-apx-for-relocation",
     "+avx512 +egpr +ndd +nf +zu"},
    {"expand-reductions scalarize-masked-mem-intrin", "vector-intrinsic"},
    {"fixup-statepoint-caller-saved gc-analysis gc-lowering "
     "shadow-stack-gc-lowering stackmap-liveness",
     "gc llvm.gc llvm.experimental."},
    {"livedebugvalues removeredundantdebugvalues", "debug-info"},
    {"remove-loads-into-fake-uses", "llvm.fake.use"},
    {"pseudo-probe-inserter", "llvm.pseudo"},
    {"post-inline-ee-instrument", "instrument-function"},
    {"fentry-insert", "fentry-call"},
    {"xray-instrumentation", "xray function-instrument"},
    {"patchable-function", "patchable-function"},
    {"machine-sanmd", "pcsections"},
    {"safe-stack", "safestack"},
    {"kcfi", "kcfi"},
    {"unpack-mi-bundles", "kcfi aarch64"},
    {"aarch64-stack-tagging aarch64-stack-tagging-pre-ra", "sanitize_memtag"},
    {"aarch64-sve-intrinsic-opts", "llvm.aarch64.sve"},
    {"machine-outliner", "minsize outliner-flag"},
    {"indirectbr-expand", "+retpoline +lvi"},
    {"x86-lvi-load x86-lvi-ret", "+lvi"},
    {"x86-return-thunks", "fn_ret_thunk"},
    {"stack-frame-layout", "frame-remarks"},
    {"funclet-layout", "personality"},
};

static void addAttributes(const Function &F, const TargetMachine &TM,
                          StringSet<> &Traits) {
  for (Attribute A : F.getAttributes().getFnAttrs())
    Traits.insert(A.isStringAttribute()
                      ? A.getKindAsString()
                      : Attribute::getNameFromAttrKind(A.getKindAsEnum()));
  // A processor implies features that no attribute names.
  for (const SubtargetFeatureKV &Feature :
       TM.getSubtargetImpl(F)->getEnabledProcessorFeatures())
    Traits.insert(std::string("+") + Feature.Key);
}

/// The names of the module's flags, intrinsics, attributes and `+features`, and
/// a few more.
static StringSet<> findTraits(const Module &M, const TargetMachine &TM) {
  StringSet<> Traits;
  auto AddIf = [&](bool Holds, StringRef Trait) {
    if (Holds)
      Traits.insert(Trait);
  };
  SmallVector<Module::ModuleFlagEntry> Flags;
  M.getModuleFlagsMetadata(Flags);
  for (const Module::ModuleFlagEntry &Flag : Flags)
    Traits.insert(Flag.Key->getString());
  AddIf(M.getContext().getDiagHandlerPtr()->isAnalysisRemarkEnabled(
            "stack-frame-layout"),
        "frame-remarks");
  Traits.insert(Triple::getArchTypeName(TM.getTargetTriple().getArch()));
  AddIf(cl::getRegisteredOptions()
            .lookup("enable-machine-outliner")
            ->getNumOccurrences(),
        "outliner-flag");

  DenseSet<AttributeSet> Seen;
  for (const Function &F : M) {
    AddIf(F.isIntrinsic(), F.getName());
    AddIf(F.isIntrinsic() &&
              any_of(F.getFunctionType()->subtypes(), IsaPred<VectorType>),
          "vector-intrinsic");
    if (F.isDeclarationForLinker())
      continue;
    AddIf(F.hasGC(), "gc");
    AddIf(F.hasPersonalityFn(), "personality");
    AddIf(F.getSubprogram(), "debug-info");
    AddIf(F.hasMetadata(LLVMContext::MD_pcsections), "pcsections");
    if (Seen.insert(F.getAttributes().getFnAttrs()).second)
      addAttributes(F, TM, Traits);
  }
  return Traits;
}

DenseSet<StringRef> rbc::findIdlePasses(const Module &M,
                                        const TargetMachine &TM) {
  StringSet<> Traits = findTraits(M, TM);
  auto IsPresent = [&](StringRef Trigger) {
    return any_of(Traits.keys(),
                  [&](StringRef Trait) { return Trait.starts_with(Trigger); });
  };
  DenseSet<StringRef> Idle;
  for (const SpecialPasses &Special : Specials)
    if (none_of(split(Special.Triggers, ' '), IsPresent))
      Idle.insert_range(split(Special.Names, ' '));
  return Idle;
}
