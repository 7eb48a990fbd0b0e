#include "Image.h"
#include "AddressSpace.h"
#include "LibraryMemory.h"
#include "Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace rbc::machine;

void Image::fail(const Twine &Why) {
  if (Failure.empty())
    Failure = Why.str();
}

uint64_t Image::allocate(Type *Ty, Align Alignment) {
  uint64_t Bytes = M->getDataLayout().getTypeAllocSize(Ty);
  uint64_t Address =
      space::take(std::max<uint64_t>(Bytes, 1), Alignment.value());
  if (!Address)
    fail("the globals do not fit the machine's memory");
  return Address;
}

static uint64_t findInLibraries(const std::string &Name) {
  return library::wrap(
      Name, reinterpret_cast<uintptr_t>(
                sys::DynamicLibrary::SearchForAddressOfSymbol(Name)));
}

uint64_t Image::resolve(const GlobalValue &Symbol) {
  std::string Name =
      GlobalValue::dropLLVMManglingEscape(Symbol.getName()).str();
  if (const char *Why = process::whyUnsupported(Name))
    fail("'" + demangle(Name) + "' is not supported: " + Why);
  uint64_t Address = process::replacementFor(Name);
  if (!Address)
    Address = findInLibraries(Name);
  if (!Address && !Symbol.hasExternalWeakLinkage())
    fail("undefined symbol '" + demangle(Name) +
         "'; add the file that defines it, or name its library with "
         "-library");
  LibraryNames.try_emplace(Address, Symbol.getName());
  return Address;
}

uint64_t Image::compute(const Constant &C) {
  const DataLayout &DL = M->getDataLayout();
  if (auto *Alias = dyn_cast<GlobalAlias>(&C))
    return evaluate(*Alias->getAliasee());
  // The host's compiler expands these.
  if (isa<Function>(C) && cast<Function>(C).isIntrinsic())
    return 0;
  if (auto *Symbol = dyn_cast<GlobalValue>(&C);
      Symbol && Symbol->isDeclarationForLinker())
    return resolve(*Symbol);
  if (auto *Label = dyn_cast<BlockAddress>(&C)) {
    Labels &Known = LabelsIn[Label->getFunction()];
    if (Known.empty())
      Known = labelsOf(*Label->getFunction());
    return Known.at(Label->getBasicBlock());
  }
  if (auto *Integer = dyn_cast<ConstantInt>(&C))
    return Integer->getValue().zextOrTrunc(64).getZExtValue();
  if (C.getType()->isArrayTy()) {
    uint64_t Address = allocate(C.getType(), Align(8));
    write(C, Address);
    return Address;
  }
  if (C.isNullValue() || isa<UndefValue>(C))
    return 0;

  auto Operand = [&](unsigned N) {
    return evaluate(*cast<Constant>(C.getOperand(N)));
  };
  if (isa<DSOLocalEquivalent, NoCFIValue>(C))
    return Operand(0);
  if (APInt Offset(64, 0);
      isa<GEPOperator>(C) &&
      cast<GEPOperator>(C).accumulateConstantOffset(DL, Offset))
    return Operand(0) + Offset.getZExtValue();
  if (auto *Expr = dyn_cast<ConstantExpr>(&C);
      Expr && C.getType()->isIntOrPtrTy() &&
      DL.getTypeSizeInBits(C.getType()) <= 64) {
    uint64_t Mask = maxUIntN(DL.getTypeSizeInBits(C.getType()));
    if (Expr->isCast())
      return Operand(0) & Mask;
    if (Expr->getOpcode() == Instruction::Add)
      return (Operand(0) + Operand(1)) & Mask;
    if (Expr->getOpcode() == Instruction::Sub)
      return (Operand(0) - Operand(1)) & Mask;
    if (Expr->getOpcode() == Instruction::Xor)
      return Operand(0) ^ Operand(1);
  }
  std::string Text;
  raw_string_ostream OS(Text);
  C.printAsOperand(OS);
  fail((isa<GlobalIFunc>(C) ? "the ifunc '" : "the constant '") + Text +
       "' is not supported");
  return 0;
}

uint64_t Image::evaluate(const Constant &C) {
  auto Found = Values.find(&C);
  if (Found != Values.end())
    return Found->second;
  uint64_t Value = compute(C);
  return Values[&C] = Value;
}

/// The memory at \p Address is still zero.
void Image::write(const Constant &C, uint64_t Address) {
  const DataLayout &DL = M->getDataLayout();
  Type *Ty = C.getType();
  if (C.isNullValue() || isa<UndefValue>(C) || !Failure.empty())
    return;
  auto Put = [&](const void *Bytes) {
    memcpy(space::at(Address), Bytes, DL.getTypeStoreSize(Ty));
  };
  if (auto *Data = dyn_cast<ConstantDataSequential>(&C))
    return Put(Data->getRawDataValues().data());
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [I, Offset] :
         enumerate(DL.getStructLayout(Struct)->getMemberOffsets()))
      write(*C.getAggregateElement(I), Address + Offset);
    return;
  }
  if (Ty->isArrayTy() ||
      (Ty->isVectorTy() && DL.typeSizeEqualsStoreSize(Ty->getScalarType()))) {
    for (unsigned I = 0; const Constant *Element = C.getAggregateElement(I);
         ++I)
      write(*Element, Address + I * DL.getTypeAllocSize(Element->getType()));
    return;
  }
  Type *Bits = IntegerType::get(C.getContext(), DL.getTypeSizeInBits(Ty));
  if (!Ty->isPtrOrPtrVectorTy())
    if (auto *Number = dyn_cast_or_null<ConstantInt>(ConstantFoldCastOperand(
            Instruction::BitCast, const_cast<Constant *>(&C), Bits, DL)))
      return Put(Number->getValue().getRawData());
  if (uint64_t Value = evaluate(C); Failure.empty())
    Put(&Value);
}

std::vector<uint64_t> Image::functionsIn(StringRef List) const {
  std::vector<std::pair<uint64_t, uint64_t>> ByPriority;
  if (const GlobalVariable *Array = M->getNamedGlobal(List))
    for (const Value *V : Array->getInitializer()->operand_values())
      if (auto *Entry = dyn_cast<ConstantStruct>(V))
        ByPriority.emplace_back(
            valueOf(*Entry->getOperand(1)),
            cast<ConstantInt>(Entry->getOperand(0))->getZExtValue());
  stable_sort(ByPriority, less_second());
  std::vector<uint64_t> Functions;
  append_range(Functions, make_first_range(ByPriority));
  return Functions;
}

Expected<Image> Image::load(const Module &M, ArrayRef<Routine> Routines) {
  if (Error E = space::reserve())
    return E;
  Image Loaded(M);
  // The C++ library's headers have this one line of assembly.
  if (StringRef Assembly = StringRef(M.getModuleInlineAsm()).trim();
      any_of(split(Assembly, "\n"), [](StringRef Line) {
        return !Line.empty() && Line != ".globl _ZSt21ios_base_library_initv";
      }))
    Loaded.fail("assembly outside functions is not supported");
  if (const Function *Own = M.getFunction("malloc");
      Own && Own->isStrongDefinitionForLinker() && !Own->hasLocalLinkage())
    Loaded.fail("a program's own 'malloc' is not supported");
  if (Routines.size() > (space::StubPointers - space::Stubs) / space::StubBytes)
    Loaded.fail("the program has too many functions");

  for (auto [Index, R] : enumerate(Routines))
    Loaded.Values[R.Source] = space::Stubs + Index * space::StubBytes;
  auto Defined = make_filter_range(M.globals(), [](const GlobalVariable &G) {
    return !G.isDeclarationForLinker() && G.getSection() != "llvm.metadata";
  });
  for (const GlobalVariable &G : Defined)
    Loaded.Values[&G] = Loaded.allocate(
        G.getValueType(), M.getDataLayout().getPreferredAlign(&G));
  for (const GlobalVariable &G : Defined)
    Loaded.write(*G.getInitializer(), Loaded.valueOf(G));

  for (const Routine &R : Routines) {
    for (const Block &B : R.Blocks)
      for (const Instr &I : B.Code) {
        if (I.isCall() && isa<MemIntrinsic>(I.Origin))
          Loaded.Values[I.Uses[0].symbol()] =
              findInLibraries(calleeName(I).str());
        for (Operand O : I.Uses)
          if (O.isSymbol())
            Loaded.evaluate(*O.symbol());
      }
    if (!R.Source->hasPersonalityFn())
      continue;
    Loaded.evaluate(*R.Source->getPersonalityFn());
    for (const BasicBlock &BB : *R.Source)
      if (const LandingPadInst *Pad = BB.getLandingPadInst())
        for (const Value *Clause : Pad->operand_values())
          Loaded.evaluate(*cast<Constant>(Clause));
  }
  // Or else one more constant would move every block of the heap within its
  // cache line, and change the misses of code that is otherwise the same.
  space::take(0, space::MiB);
  if (!Loaded.Failure.empty())
    return createStringError(Loaded.Failure);
  return Loaded;
}
