// Clang's own table of options is in a library that takes 20 ms to load, so the
// few options that matter are listed here.

#include "Job.h"
#include "Config.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc;

using Words = std::initializer_list<StringRef>;

static bool isOneOf(StringRef Text, Words All) {
  return is_contained(All, Text);
}

static bool startsWithOneOf(StringRef Text, Words All) {
  return any_of(All, [&](StringRef Start) { return Text.starts_with(Start); });
}

static bool takesNextArgument(StringRef Flag) {
  return isOneOf(Flag, {"-o",
                        "--output",
                        "-x",
                        "--language",
                        "-target",
                        "-arch",
                        "-D",
                        "-U",
                        "-I",
                        "-F",
                        "-L",
                        "-l",
                        "-B",
                        "-T",
                        "-e",
                        "-u",
                        "-z",
                        "-MF",
                        "-MT",
                        "-MQ",
                        "-MJ",
                        "-mllvm",
                        "-include",
                        "--include",
                        "-include-pch",
                        "-imacros",
                        "-isystem",
                        "-iquote",
                        "-idirafter",
                        "-isysroot",
                        "-iprefix",
                        "-iwithprefix",
                        "-iwithprefixbefore",
                        "-ivfsoverlay",
                        "-cxx-isystem",
                        "--sysroot",
                        "--config",
                        "--param",
                        "-rpath",
                        "-resource-dir",
                        "-working-directory",
                        "-dumpdir",
                        "--serialize-diagnostics",
                        "-serialize-diagnostics"}) ||
         (Flag.starts_with("-X") && !Flag.contains('='));
}

namespace {

class Scanner {
public:
  Job scan(ArrayRef<const char *> Arguments);

private:
  void input(StringRef Path);
  void flag(StringRef Flag, StringRef Value);
  void stage(StringRef Flag);
  void environment(StringRef Flag, StringRef Value);

  Job Result;
  StringRef Language = "none";
  bool DropsLibc = false, NamesLibc = false, EmitsIR = false;
};

} // namespace

void Scanner::input(StringRef Path) {
  StringRef Kind =
      Language == "none" ? sys::path::extension(Path).substr(1) : Language;
  if (Kind.contains("header") || isOneOf(Kind, {"h", "H", "hh", "hpp", "hxx"}))
    return;
  // What does not exist may be the value of an option that is not listed.
  Result.HasLinkInput =
      Result.HasLinkInput || Path == "-" || sys::fs::exists(Path);
  if (isOneOf(Kind, {"ll", "bc", "ir", "pcm"}))
    Result.HasIR = true;
  else if (Language == "none"
               ? isOneOf(Kind, {"c",   "i",   "C",    "cc",   "CC",   "cp",
                                "cpp", "CPP", "cxx",  "CXX",  "c++",  "C++",
                                "ii",  "ccm", "cppm", "cxxm", "c++m", "m",
                                "mi",  "M",   "mm",   "mii"})
               : isOneOf(Kind, {"c", "cpp-output"}) ||
                     startsWithOneOf(Kind, {"c++", "objective-c", "objc"}))
    Result.Sources.push_back(Path.str());
}

void Scanner::stage(StringRef Flag) {
  if (isOneOf(Flag, {"-E", "--preprocess", "-M", "-MM"}))
    Result.Stop = Job::Preprocess;
  else if (isOneOf(Flag, {"-fsyntax-only", "--analyze", "--precompile",
                          "-emit-ast", "-extract-api", "-verify-pch"}))
    Result.Stop = std::min(Result.Stop, Job::Check);
  else if (isOneOf(Flag, {"-c", "--compile", "-S", "--assemble"}))
    Result.Stop = std::min(Result.Stop, Job::Compile);
}

void Scanner::environment(StringRef Flag, StringRef Value) {
  if (Flag == "-target" || Flag.starts_with("--target="))
    Result.IsHosted &=
        Value.starts_with(config::Processor) && Value.ends_with("linux-gnu");
  else if (isOneOf(Flag,
                   {"-ffreestanding", "-nostartfiles", "-r", "-m16", "-m32",
                    "-mx32", "-mcmodel=kernel", "--emit-static-lib"}) ||
           startsWithOneOf(Flag,
                           {"--sysroot", "--offload", "-fopenmp-targets"}))
    Result.IsHosted = false;
  DropsLibc |= isOneOf(Flag, {"-nostdlib", "-nodefaultlibs", "-nolibc"});
  NamesLibc |= Flag == "-lc";
  EmitsIR |= Flag == "-emit-llvm";
}

void Scanner::flag(StringRef Flag, StringRef Value) {
  stage(Flag);
  environment(Flag, Value);
  if (Flag.starts_with("-x") || Flag.starts_with("--language"))
    Language = Value.empty() ? Flag.substr(2) : Value;
  else if (Flag.starts_with("-O") && !Flag.starts_with("-Obj"))
    Result.Optimizes = Flag != "-O0";
  else if (startsWithOneOf(Flag, {"--config", "--optimize"}))
    Result.Optimizes = true;
  else if (isOneOf(Flag, {"-M", "-MM", "-MD", "-MMD"}) ||
           startsWithOneOf(Flag, {"-Wp,-MD,", "-Wp,-MMD,"}))
    Result.WritesDependencies = true;
  else if (isOneOf(Flag, {"-flto", "-fno-lto"}) || Flag.starts_with("-flto="))
    Result.UsesLTO = Flag != "-fno-lto";
  else if (startsWithOneOf(Flag, {"-fuse-ld=", "--ld-path="}))
    Result.UsesLLD = isOneOf(sys::path::filename(Value),
                             {"lld", "lld-22", "ld.lld", "ld.lld-22"});
  else if (startsWithOneOf(Flag, {"-fprofile-generate", "-fprofile-instr-",
                                  "-fprofile-use", "-fprofile-sample-use",
                                  "-fauto-profile", "-fprofile-arcs",
                                  "-fcs-profile-generate", "-fcreate-profile",
                                  "--coverage", "-coverage"}))
    Result.HasOwnProfile = true;
  if (startsWithOneOf(Flag, {"-mllvm", "-Xclang"}) &&
      Value.consume_front("-rbc-")) {
    Result.HasPluginOption = true;
    Result.HasOwnProfile |=
        startsWithOneOf(Value, {"instrument", "profile-use", "plan", "only"});
  }
}

Job Scanner::scan(ArrayRef<const char *> Arguments) {
  bool HasFlags = true;
  while (!Arguments.empty()) {
    StringRef Word = Arguments.consume_front();
    if (!HasFlags || Word == "-" || !Word.starts_with("-"))
      input(Word);
    else if (Word == "--")
      HasFlags = false;
    else if (takesNextArgument(Word) && !Arguments.empty())
      flag(Word, Arguments.consume_front());
    else
      flag(Word, Word.split('=').second);
  }
  // libtool links C++ with -nostdlib, and names the libraries itself.
  Result.IsHosted &= !EmitsIR && (!DropsLibc || NamesLibc);
  return std::move(Result);
}

Job Job::of(ArrayRef<const char *> Arguments) {
  if (!Arguments.empty() && StringRef(Arguments[0]).starts_with("-cc1"))
    return {};
  BumpPtrAllocator Memory;
  SmallVector<const char *> Expanded(Arguments);
  // Clang will report a bad response file.
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Expanded));
  return Scanner().scan(Expanded);
}

bool rbc::isCompilerWrapper(StringRef Program) {
  return isOneOf(sys::path::filename(Program),
                 {"ccache", "distcc", "icecc", "sccache"});
}

bool rbc::isOurClang(StringRef Program) {
  StringRef Name = sys::path::filename(Program);
  if (Name.starts_with("clang-cl") || Name.starts_with("clang-cpp"))
    return false;
  if (isOneOf(Name, {"clang-22", "clang++-22"}))
    return true;
  static_assert(LLVM_VERSION_MAJOR == 22);

  // A link to a wrapper, as in /usr/lib/ccache, stands for the next program of
  // its name on the PATH.
  SmallVector<StringRef> Folders;
  if (Name != Program)
    Folders.push_back(sys::path::parent_path(Program));
  StringRef(getenv("PATH")).split(Folders, ':');
  for (StringRef Folder : Folders) {
    SmallString<256> Path(Folder), Real;
    sys::path::append(Path, Name);
    if (sys::fs::can_execute(Path) && !sys::fs::real_path(Path, Real) &&
        !isCompilerWrapper(Real))
      // A name such as aarch64-linux-gnu-clang chooses another target.
      return count(Name, '-') < 2 && sys::fs::equivalent(Real, config::Clang);
  }
  return false;
}
