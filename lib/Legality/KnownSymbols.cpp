#include "KnownSymbols.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

bool rbc::isHosted(const Function &F) {
  // A program with an entry point of its own is linked with -nostdlib.
  const Function *Entry = F.getParent()->getFunction("_start");
  return !F.hasFnAttribute("no-builtins") && (!Entry || Entry->isDeclaration());
}

bool rbc::isFortified(StringRef Name) {
  return Name.consume_front("__") && Name.ends_with("_chk");
}

bool rbc::isDeallocator(StringRef Name) {
  return Name == "free" || Name.starts_with("_ZdlPv") ||
         Name.starts_with("_ZdaPv");
}

bool rbc::isInCLibrary(const GlobalValue &Symbol) {
  // From ISO C and the oldest of POSIX. LLVM's own list has functions that some
  // libraries lack.
  static const StringSet<> Names(
      from_range,
      split("_Exit abort abs atexit atof atoi atol atoll bsearch calloc "
            "clearerr clock ctime difftime exit fclose feof ferror fflush "
            "fgetc fgetpos fgets fopen fprintf fputc fputs fread free freopen "
            "fscanf fseek fsetpos ftell fwrite getc getchar getenv gmtime "
            "isalnum isalpha iscntrl isdigit isgraph islower isprint ispunct "
            "isspace isupper isxdigit labs localeconv localtime longjmp malloc "
            "memchr memcmp memcpy memmove memset mktime perror printf putc "
            "putchar puts qsort raise rand realloc remove rename rewind scanf "
            "setbuf setlocale setvbuf signal snprintf sprintf srand sscanf "
            "stderr stdin stdout strcat strchr strcmp strcoll strcpy strcspn "
            "strerror strftime strlen strncat strncmp strncpy strpbrk strrchr "
            "strspn strstr strtod strtof strtok strtol strtold strtoll strtoul "
            "strtoull system time tmpfile tolower toupper ungetc vfprintf "
            "vprintf vsnprintf vsprintf "
            "frexp ldexp modf _exit access bcmp chdir chmod close dup dup2 "
            "fcntl fdopen fileno fopen64 fstat getcwd getpid isatty lseek "
            "fchmod fchown fstat64 lstat lstat64 mkdir open open64 read stat "
            "stat64 strdup unlink utime write",
            ' '));
  // These come only from the library's own headers.
  static constexpr StringLiteral Prefixes[] = {"__assert_fail", "__ctype_",
                                               "__errno_location", "__isoc"};
  StringRef Name = Symbol.getName();
  return Names.contains(isFortified(Name) ? Name.drop_front(2).drop_back(4)
                                          : Name) ||
         any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

/// A program may declare further forms of operator new and delete.
static bool isStandardAllocator(StringRef Mangled) {
  if (!Mangled.consume_front("_Znw") && !Mangled.consume_front("_Zna") &&
      !Mangled.consume_front("_ZdlPv") && !Mangled.consume_front("_ZdaPv"))
    return false;
  for (StringRef Parameter : {"m", "j", "St11align_val_t", "RKSt9nothrow_t"})
    Mangled.consume_front(Parameter);
  return Mangled.empty();
}

/// A program may specialise or overload the library's functions for its own
/// types.
static bool mayNameProgramType(StringRef Mangled) {
  static constexpr StringLiteral Keywords[] = {
      "bool", "char",  "const",  "double",   "float", "int",
      "long", "short", "signed", "unsigned", "void",  "wchar_t"};
  std::string Name = demangle(Mangled);
  SmallVector<StringRef> Words;
  SplitString(StringRef(Name).substr(Name.find_first_of("<(")), Words,
              "<>(),*& ");
  return any_of(Words, [](StringRef Word) {
    return !Word.starts_with("std::") && !Word.starts_with("::") &&
           !Word.starts_with("__") && !is_contained(Keywords, Word);
  });
}

bool rbc::isInRuntimeLibrary(const GlobalValue &Symbol) {
  static constexpr StringLiteral Prefixes[] = {"_ZSt",
                                               "_ZNS",
                                               "_ZNKS",
                                               "_ZTVS",
                                               "_ZTIS",
                                               "_ZTTS",
                                               "_ZTVNS",
                                               "_ZTTNS",
                                               "_ZTINS",
                                               "_ZTVN10__cxxabiv1",
                                               "__cxa_",
                                               "__gxx_",
                                               "__gcc_personality_",
                                               "__dso_handle",
                                               "__dynamic_cast",
                                               "__ubsan_",
                                               "__kmpc_",
                                               "__llvm_profile",
                                               "__libc_single_threaded"};
  StringRef Name = Symbol.getName();
  return isStandardAllocator(Name) ||
         (any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); }) &&
          !mayNameProgramType(Name));
}

bool rbc::mayLowerToLibm(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return I.getOpcode() == Instruction::FRem;
  return Call->arg_size() &&
         Call->getArgOperand(0)->getType()->isFPOrFPVectorTy() &&
         !Call->getCalledFunction()->isTargetIntrinsic() &&
         !is_contained({Intrinsic::fabs, Intrinsic::fmuladd, Intrinsic::sqrt,
                        Intrinsic::copysign, Intrinsic::is_fpclass,
                        Intrinsic::fake_use},
                       Call->getIntrinsicID());
}

bool rbc::mayLowerToLibc(const Instruction &I) {
  auto *Call = dyn_cast<MemIntrinsic>(&I);
  auto *Length = Call ? dyn_cast<ConstantInt>(Call->getLength()) : nullptr;
  return Call &&
         (!Length || Length->getValue().ugt(tuning::MaxInlineCopyBytes));
}

static bool lacksFloatingPoint(const Function &F) {
  return F.getFnAttribute("use-soft-float").getValueAsBool() ||
         F.getFnAttribute("target-features")
             .getValueAsString()
             .contains("-x87");
}

bool rbc::mayLowerToSupportCall(const Instruction &I) {
  if (I.isIntDivRem())
    return I.getType()->getScalarSizeInBits() >
           I.getDataLayout().getPointerSizeInBits();
  auto IsEmulated = [&](const Type *Ty) {
    return Ty->isFloatingPointTy() && (Ty->is16bitFPTy() || Ty->isFP128Ty() ||
                                       lacksFloatingPoint(*I.getFunction()));
  };
  return isa<BinaryOperator, CastInst, FCmpInst>(I) &&
         (IsEmulated(I.getType()) || IsEmulated(I.getOperand(0)->getType()));
}
