// Compiles unoptimised bitcode within a budget.

#include "Driver.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc;

static cl::OptionCategory Own("rbc-opt options");
static cl::opt<std::string> Input(cl::Positional, cl::init("-"),
                                  cl::desc("<IR or bitcode>"), cl::cat(Own));
static cl::opt<std::string> Output("o", cl::init("-"), cl::value_desc("file"),
                                   cl::desc("The output"), cl::cat(Own));
static cl::opt<OutputKind> FileType(
    "filetype", cl::desc("What to write (default: by the output's extension)"),
    cl::cat(Own),
    cl::values(clEnumValN(OutputKind::IR, "ll", "LLVM IR as text"),
               clEnumValN(OutputKind::Bitcode, "bc", "LLVM bitcode"),
               clEnumValN(OutputKind::Assembly, "asm", "Assembly"),
               clEnumValN(OutputKind::Object, "obj", "An object file")));
static cl::opt<bool> AsText("S", cl::desc("The same as -filetype=ll"),
                            cl::cat(Own));
static cl::opt<std::string>
    Passes("passes", cl::init("rbc"), cl::value_desc("pipeline"),
           cl::desc("The passes to run, as opt spells them (default: rbc)"),
           cl::cat(Own));

static OutputKind outputKind() {
  if (FileType.getNumOccurrences())
    return FileType;
  if (AsText || Output == "-")
    return OutputKind::IR;
  return StringSwitch<OutputKind>(sys::path::extension(Output))
      .Case(".ll", OutputKind::IR)
      .Case(".s", OutputKind::Assembly)
      .Case(".o", OutputKind::Object)
      .Default(OutputKind::Bitcode);
}

static Error compile() {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = readModule(Input, Context);
  if (!M)
    return M.takeError();
  Expected<std::unique_ptr<TargetMachine>> TM = createTargetMachine(**M);
  if (!TM)
    return TM.takeError();
  if (Error E = optimise(**M, **TM, Passes))
    return E;
  return writeModule(**M, **TM, outputKind(), Output);
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  startTool(Argc, Argv,
            "compiles unoptimised bitcode within a budget\n\n"
            "  clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c app.c\n"
            "  rbc-opt -rbc-budget=2s app.bc -o app.o\n",
            Own);
  if (Error E = compile())
    return fail(std::move(E));
  return 0;
}
